"""Tells when a model has fallen into repeating itself, which a small one seldom stops alone."""

import re
import zlib

from webide.agent.open_tags import body_opening, end_tags
from webide.agent.steps import is_page
from webide.core.call_syntax import has_divider
from webide.workspace.outline import open_constructs, outline

LONG_PASSAGE, MOST_COPIES = 300, 2
STUTTER, MOST_STUTTERS = 40, 3
MOST_RESTYLED, MOST_RULES = 3, 40
# One would do, but a short edit that only lacks its divider should be told just that.
MOST_MISQUOTED_LINES = 4
# In bytes. A stretch of a real page compresses to 50 or more after what came before it.
STALE_MEMORY, STALE_STRETCH, LEAST_NEWS = 6000, 400, 16
PAGE_RUT = 5  # From this rut on, the page itself is closed.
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


def is_in_rut(path: str, text: str, ends_line: bool) -> bool:
    if not ends_line:
        return stutters(text)
    return copies_a_passage(text) or (is_page(path) and (restyles(path, text) or is_stale(text)))


def is_stale(text: str) -> bool:
    """Its end says almost nothing new, like boxes that are nested deeper and deeper."""
    recent = " ".join(text[-STALE_MEMORY:].split()).encode()
    news = len(zlib.compress(recent)) - len(zlib.compress(recent[:-STALE_STRETCH]))
    return len(recent) > STALE_STRETCH and news < LEAST_NEWS


def way_out(path: str, text: str, ruts: int = 1) -> str:
    """Markup that closes what the model is stuck in. Left free, it only varies its spelling."""
    if not is_page(path):
        return ""
    if "<style>" in open_constructs(path, text):
        closing = _end_of_styles(text)
    else:
        closing = _end_of_line(path, text) if stutters(text) else ""
    text += closing
    inside = "body" if ruts < PAGE_RUT else None
    return closing + (body_opening(path, text) or end_tags(path, text, inside))


def _end_of_line(path: str, text: str) -> str:
    if open_constructs(path, text)[-1:] == ["<!--"]:
        return " -->\n"
    line = text.rpartition(LINE_BREAK)[2]
    return '"' * (line.count('"') % 2) + ">" * (line.rfind("<") > line.rfind(">")) + LINE_BREAK


def _end_of_styles(text: str) -> str:
    styles, line = text[text.rfind("<style") :], text.rpartition(LINE_BREAK)[2]
    closing = '"' * (line.count('"') % 2) + ")" * (line.count("(") - line.count(")"))
    if not styles.rstrip().endswith(("}", ";", "{")) and styles.count("{") == styles.count("}"):
        closing += " {}"  # It is in a selector.
    return closing + "}" * (styles.count("{") - styles.count("}")) + "\n</style>\n"
