"""Finds the lines that a request wants gone.

Asked to leave something out, a small model copies it. It can name the thing, though, and the
file's structure shows how far that reaches. In doubt nothing is found, and a rewrite is tried.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from webide.agent import steps
from webide.agent.guided import briefs
from webide.agent.run import Run
from webide.context.passages import text_of
from webide.context.relevance import words_in
from webide.core.history import Step
from webide.workspace.blocks import block_from, parent_of
from webide.workspace.elements import find_elements
from webide.workspace.lines import split_lines
from webide.workspace.outline import Symbol, outline

TARGET_GRAMMAR = r"""
root ::= " " [a-z ]{1,20} "\nName: " [^\n]{1,60} "\nSize: " size
size ::= ("words" | "heading" | "line" | "block")
"""
CARD_LEVEL = 3  # A heading this deep names an item, which the model tends to size as a line.
_HEADING = re.compile(r"\s*<h([1-6])\b", re.IGNORECASE)
_LABEL_FOR = re.compile(r"""\s*<label\b[^>]*\bfor=("[^"]+"|'[^']+')""", re.IGNORECASE)
_GOES_ON = re.compile(r"[,;]\s*[^\s#/]")


def lines_to_remove(run: Run, path: str, text: str, task: str) -> range | None:
    if briefs.language(path) not in ("css", "html", "javascript", "python"):
        return None
    answer = briefs.ask(run, "removal", TARGET_GRAMMAR, "Sort:", task=task)
    name, _, size = answer.partition("\nName: ")[2].partition("\nSize: ")
    return lines_named(path, text, name, size)


def lines_named(path: str, text: str, name: str, size: str) -> range | None:
    """None unless one place has every word of the name, and its lines hold nothing else."""
    lines, is_page = split_lines(text), steps.is_page(path)
    spans: set[range | None] = set()
    if size == "block":
        symbols = outline(path, text)
        # In a page, rules and variables are often named after an element.
        able = [s for s in symbols if not (is_page and s.kind in ("selector", "variable"))]
        named = _closest(name, enumerate(each.name for each in able))
        spans = {_block_of(lines, able[each], symbols) for each in named}
    if not spans and size != "words":
        able_lines = (
            (number, line)
            for number, line in enumerate(lines)
            if (_level(line) if size == "heading" else not is_page or line.lstrip()[:1] == "<")
        )
        found = _closest(name, able_lines, lines)
        spans = {_from_line(lines, each, size, is_page) for each in found}
    return spans.pop() if len(spans) == 1 else None


def remove(run: Run, step: Step, old: str, span: range) -> None:
    """Ends a call that rewrites the file, with the file saved or left as it was."""
    lines = split_lines(old)
    above, below = lines[: span.start], lines[span.stop :]
    while below and not below[0].strip() and not (above and above[-1].strip()):
        del below[0]  # Or the gaps on its two sides would add up.
    steps.replace_text(run, step, old, "".join(above + below))


def _block_of(lines: Sequence[str], symbol: Symbol, symbols: Sequence[Symbol]) -> range | None:
    head = symbol.line - 1
    if symbol.kind == "heading":
        return _headed_by(lines, head)
    span = block_from(lines, head)
    if symbol.kind in ("section", "id"):
        return span if _is_one_element(text_of(lines, span)) else None
    is_shared = "," in symbol.name or sum(each.line == symbol.line for each in symbols) > 1
    return None if is_shared else span


def _from_line(lines: Sequence[str], number: int, size: str, is_page: bool) -> range | None:
    line, span = lines[number], range(number, number + 1)
    if not is_page:
        return None if _GOES_ON.search(line) else span
    if size != "heading" and _level(line) >= CARD_LEVEL:
        return _headed_by(lines, number)
    if (label := _LABEL_FOR.match(line)) and f"id={label[1]}" not in line:
        field = "".join(lines[number + 1 : number + 2])
        is_pair = f"id={label[1]}" in field and all(map(_is_one_element, (line, field)))
        return range(number, number + 2) if is_pair else None
    tags = Counter(each.tag for each in find_elements(line) if each.tag not in ("td", "span"))
    return span if _is_one_element(line) and set(tags.values()) == {1} else None


def _headed_by(lines: Sequence[str], heading: int) -> range | None:
    """The block around a heading, if all other headings there are later and lesser."""
    parent, level = parent_of(lines, heading), _level(lines[heading])
    if parent is None or lines[parent].lstrip().lower().startswith(("<body", "<main")):
        return None
    span = block_from(lines, parent)
    others = [each for each in span if each != heading and _level(lines[each])]
    is_head = level and all(each > heading and _level(lines[each]) > level for each in others)
    return span if is_head and _is_one_element(text_of(lines, span)) else None


def _level(line: str) -> int:
    return int(found[1]) if (found := _HEADING.match(line)) else 0


def _is_one_element(markup: str) -> bool:
    markup = markup.strip()
    return any((each.start, each.end) == (0, len(markup)) for each in find_elements(markup))


def _closest(name: str, texts: Iterable[tuple[int, str]], lines: Sequence[str] = ()) -> list[int]:
    """Those with all the name's words and the fewest others. Of `lines`, none opens a block."""
    wanted = words_in(name)
    sizes = {
        number: len(has)
        for number, text in texts
        if wanted and wanted <= (has := words_in(text))
        if not lines or len(block_from(lines, number)) == 1
    }
    fewest = min(sizes.values(), default=0)
    return [number for number, size in sizes.items() if size == fewest]
