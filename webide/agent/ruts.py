"""Tells when a model has fallen into repeating itself, which a small one seldom stops alone."""

from collections import Counter

from webide.core.grammar import literal
from webide.workspace.outline import open_constructs, outline

LONG_PASSAGE, MOST_COPIES = 300, 2
STUTTER, MOST_STUTTERS = 40, 3
MOST_RESTYLED = 3
LINE_BREAK = "\n"


def stutters(text: str) -> bool:
    """Its last line says the same few characters again and again."""
    line = text[-LONG_PASSAGE:].rpartition("\n")[2]
    return len(line) > STUTTER and line.count(line[-STUTTER:]) > MOST_STUTTERS


def copies_a_passage(text: str) -> bool:
    return len(text) > LONG_PASSAGE and text.count(text[-LONG_PASSAGE:]) > MOST_COPIES


def restyles(path: str, text: str) -> bool:
    """A rule has just ended, in a style element that keeps coming back to the same selectors."""
    if not (text.rstrip().endswith("}") and open_constructs(path, text)[-1:] == ["<style>"]):
        return False
    counts = Counter(symbol.name for symbol in outline(path, text[text.rfind("<style") :]))
    return counts.total() - len(counts) > MOST_RESTYLED


def way_out(path: str, text: str) -> str | None:
    """A grammar that closes what the model is stuck in. Left free, it only varies its spelling."""
    if restyles(path, text):
        return rf"root ::= [ \t\n]{{0,8}} {literal('</style>')}"
    if not stutters(text):
        return None
    line = text.rpartition("\n")[2]
    closing = '"' * (line.count('"') % 2) + ">" * (line.rfind("<") > line.rfind(">"))
    if open_constructs(path, text)[-1:] == ["<!--"]:
        closing = " -->"
    return f"root ::= {literal(closing + LINE_BREAK)}"
