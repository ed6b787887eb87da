"""Tells when a model has fallen into repeating itself, which a small one seldom stops alone."""

import re

from webide.agent.open_tags import end_tags
from webide.core.call_syntax import has_divider
from webide.core.grammar import literal
from webide.workspace.outline import open_constructs, outline

LONG_PASSAGE, MOST_COPIES = 300, 2
STUTTER, MOST_STUTTERS = 40, 3
MOST_RESTYLED, MOST_RULES = 3, 40
# One would do, but a short edit that only lacks its divider should be told just that.
MOST_MISQUOTED_LINES = 4
# From these ruts on, a page's section is closed, and then the page itself.
SECTION_RUT, PAGE_RUT = 3, 7
LINE_BREAK = "\n"


def stutters(text: str) -> bool:
    """Its last line says the same few characters again and again."""
    line = text[-LONG_PASSAGE:].rpartition("\n")[2]
    return len(line) > STUTTER and line.count(line[-STUTTER:]) > MOST_STUTTERS


def copies_a_passage(text: str) -> bool:
    return len(text) > LONG_PASSAGE and text.count(text[-LONG_PASSAGE:]) > MOST_COPIES


def outruns(old: str, text: str) -> bool:
    """It copies a passage more often than quoting `old` and writing it anew would explain."""
    passage = text[-LONG_PASSAGE:]
    return copies_a_passage(text) and text.count(passage) > 2 * old.count(passage) + MOST_COPIES


def misquotes(old: str, edit: str) -> bool:
    """The edit is still quoting, and what it has quoted is not in `old`, so it cannot apply."""
    lines = {line.strip() for line in edit.split(LINE_BREAK)[:-1]}
    return not has_divider(edit) and sum(line not in old for line in lines) > MOST_MISQUOTED_LINES


def restyles(path: str, text: str) -> bool:
    """A rule has just ended, in a style element that repeats its selectors or has no end."""
    if not (text.rstrip().endswith("}") and open_constructs(path, text)[-1:] == ["<style>"]):
        return False
    rules = [symbol.name for symbol in outline(path, text[text.rfind("<style") :])]
    distinct = {re.sub(r"\(\d+\)", "", rule) for rule in rules}  # It counts up in :nth-child().
    return len(rules) > min(len(distinct) + MOST_RESTYLED, MOST_RULES)


def way_out(path: str, text: str, ruts: int = 1) -> str | None:
    """A grammar that closes what the model is stuck in. Left free, it only varies its spelling."""
    if restyles(path, text):
        return rf"root ::= [ \t\n]{{0,8}} {literal('</style>')}"
    closing = _end_of_stutter(path, text) if stutters(text) else ""
    if ruts >= SECTION_RUT:
        closing += end_tags(path, text + closing, inside="body" if ruts < PAGE_RUT else None)
    return f"root ::= {literal(closing)}" if closing else None


def _end_of_stutter(path: str, text: str) -> str:
    line, still_open = text.rpartition(LINE_BREAK)[2], open_constructs(path, text)
    if still_open[-1:] == ["<!--"]:
        return " -->\n"
    quote = '"' * (line.count('"') % 2)
    if "<style>" not in still_open:
        return quote + ">" * (line.rfind("<") > line.rfind(">")) + LINE_BREAK
    # A line break ends nothing in CSS, so the model would go on with the same selector or value.
    styles = text[text.rfind("<style") :]
    brackets = ")" * (line.count("(") - line.count(")"))
    braces = "}" * (styles.count("{") - styles.count("}")) or " {}"
    return f"{quote}{brackets}{braces}\n</style>"
