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
MOST_REPLY_COPIES = 5  # A reply gets no second chance, and may well show variants of some code.
MOST_DEPTH = 10
# In bytes: what is remembered, the stretch that is judged, and its least size once compressed.
STALE_MEMORY, STALE_STRETCH, LEAST_NEWS = 6000, 400, 16
PAGE_RUT = 5  # From this rut on, the page itself is closed.
LINE_BREAK = "\n"


def stutters(text: str) -> bool:
    """Its last line says the same few characters again and again."""
    line = text[-LONG_PASSAGE:].rpartition("\n")[2]
    return len(line) > STUTTER and line.count(line[-STUTTER:]) > MOST_STUTTERS


def copies_a_passage(text: str, most: int = MOST_COPIES) -> bool:
    return len(text) > LONG_PASSAGE and text.count(text[-LONG_PASSAGE:]) > most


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
    return copies_a_passage(text) or (is_page(path) and (restyles(path, text) or sinks(path, text)))


def sinks(path: str, text: str) -> bool:
    """It says almost nothing new, in styles or deep in boxes. A real grid is not that deep."""
    recent = " ".join(text[-STALE_MEMORY:].split()).encode()
    news = len(zlib.compress(recent)) - len(zlib.compress(recent[:-STALE_STRETCH]))
    if len(recent) <= STALE_STRETCH or news >= LEAST_NEWS:
        return False
    still_open = open_constructs(path, text)
    is_in_nothing = still_open[-1:] == ["<body>"]  # As in a run of end tags that close nothing.
    return "<style>" in still_open or len(still_open) > MOST_DEPTH or is_in_nothing


def way_out(path: str, text: str, ruts: int = 1) -> str:
    """Markup that closes what the model is stuck in. Left free, it only varies its spelling."""
    still_open = open_constructs(path, text)
    if not is_page(path) or "<script>" in still_open:
        return ""
    if "<style>" in still_open:
        closing = _end_of_styles(text[text.rfind("<style") :])
    elif still_open[-1:] == ["<!--"]:
        closing = " -->\n"
    elif text.rfind("<") > text.rfind(">"):
        closing = _open_quote(text[text.rfind("<") :]) + ">\n"
    else:
        closing = LINE_BREAK * stutters(text)
    text += closing
    inside = "body" if ruts < PAGE_RUT else None
    return closing + (body_opening(path, text) or end_tags(path, text, inside))


def _end_of_styles(styles: str) -> str:
    line, depth = styles.rpartition(LINE_BREAK)[2], styles.count("{") - styles.count("}")
    if styles.rfind("/*") > styles.rfind("*/"):
        closing = " */"
    else:
        closing = _open_quote(line) + ")" * (line.count("(") - line.count(")"))
        is_in_selector = not depth and not styles.rstrip().endswith(("}", ";", "*/"))
        closing += " {}" * is_in_selector
    return closing + "}" * depth + "\n</style>\n"


def _open_quote(text: str) -> str:
    strings = [found[0] for found in re.finditer(r"""(["']).*?(\1|\Z)""", text, re.DOTALL)]
    last = strings[-1] if strings else ""
    return last[:1] if len(last) == 1 or last[:1] != last[-1:] else ""
