"""Finds the lines that a request wants gone.

Asked to leave something out, a small model copies it. It can name the thing, though, and the
file's structure shows how far that reaches.
"""

from collections.abc import Iterable, Sequence

from webide.agent import steps
from webide.agent.guided import briefs
from webide.agent.run import Run
from webide.context.relevance import words_in
from webide.core.history import Step
from webide.workspace.blocks import block_from, parent_of
from webide.workspace.elements import find_elements
from webide.workspace.lines import line_at, split_lines
from webide.workspace.outline import outline

TARGET_GRAMMAR = r"""
root ::= " " [a-z ]{1,20} "\nName: " [^\n]{1,60} "\nSize: " size
size ::= ("words" | "heading" | "line" | "block")
"""


def lines_to_remove(run: Run, path: str, text: str, task: str) -> range | None:
    """None unless whole lines are meant, and the file has every word of their name."""
    if briefs.language(path) not in ("css", "html", "javascript", "python"):
        return None
    answer = briefs.ask(run, "removal", TARGET_GRAMMAR, "Sort:", task=task)
    name, _, size = answer.partition("\nName: ")[2].partition("\nSize: ")
    lines = split_lines(text)
    symbols = outline(path, text)
    found = None
    if size == "block":
        # In a page, rules and variables are often named after an element.
        kinds = ("selector", "variable") if steps.is_page(path) else ()
        found = _closest(name, ((s.line - 1, s.name) for s in symbols if s.kind not in kinds))
    if found is None and size != "words":
        places = _markup_lines(text) if steps.is_page(path) else range(len(lines))
        found = _closest(name, ((number, lines[number]) for number in places))
    headings = [each.line - 1 for each in symbols if each.kind == "heading"]
    if found is not None and found in headings and size != "heading":
        found = _block_headed_by(lines, found, headings)
    return None if found is None else block_from(lines, found)


def remove(run: Run, step: Step, old: str, span: range) -> None:
    """Ends a call that rewrites the file, with the file saved or left as it was."""
    lines = split_lines(old)
    above, below = lines[: span.start], lines[span.stop :]
    while below and not below[0].strip() and not (above and above[-1].strip()):
        del below[0]  # Or the gaps on its two sides would add up.
    steps.replace_text(run, step, old, "".join(above + below))


def _block_headed_by(lines: Sequence[str], heading: int, headings: Sequence[int]) -> int | None:
    """A heading names the block around it only if it is the first there, and that is no page."""
    parent = parent_of(lines, heading)
    if parent is None or any(parent < each < heading for each in headings):
        return None
    return None if lines[parent].lstrip().lower().startswith(("<body", "<main")) else parent


def _markup_lines(text: str) -> list[int]:
    starts = (each.start for each in find_elements(text))
    return sorted({line_at(text, start) - 1 for start in starts})


def _closest(name: str, texts: Iterable[tuple[int, str]]) -> int | None:
    """The number of the text that has all the name's words and the fewest others."""
    wanted = words_in(name)
    sizes = {number: len(has) for number, text in texts if wanted <= (has := words_in(text))}
    return min(sizes, key=sizes.__getitem__, default=None) if wanted else None
