"""The pieces of a file that can be shown, rewritten, removed or moved by themselves.

A piece is made of whole lines, and lies inside its parent.
"""

import ast
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Literal

from webide.core.python_trees import parse_module
from webide.files.lines import split_lines
from webide.outlines.blocks import block_from
from webide.outlines.elements import Element, find_elements
from webide.outlines.languages.css import find_blocks
from webide.outlines.outline import outline

Kind = Literal["function", "class", "import", "statement", "rule", "element", "section"]

MAX_CHARACTERS = 1_000_000
MAX_NESTING = 12
LABEL_CHARACTERS = 60

_LANGUAGES = {
    **dict.fromkeys(("js", "mjs", "cjs"), "javascript"),
    **{"htm": "html", "md": "markdown", "py": "python", "sh": "bash", "ts": "typescript"},
}
_NAMING = {"h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption", "summary", "td", "dt"}
_TAG = re.compile(r"<[^>]*>")


@dataclass(eq=False)
class Piece:
    span: range  # Line indices.
    kind: Kind
    name: str = ""  # A definition's name, a rule's selector, or `tag#id.class`.
    label: str = ""  # What a reader calls it: its heading, or its text if that is short.
    parent: "Piece | None" = None
    children: list["Piece"] = field(default_factory=list)

    @property
    def tag(self) -> str:
        return re.split(r"[#.]", self.name)[0] if self.kind == "element" else ""

    @property
    def ancestors(self) -> Iterator["Piece"]:
        piece = self.parent
        while piece:
            yield piece
            piece = piece.parent


def is_prose(path: str) -> bool:
    return language(path) in ("markdown", "rst", "txt")


def language(path: str) -> str:
    """As a code fence names it."""
    suffix = PurePosixPath(path).suffix.lower().lstrip(".")
    return _LANGUAGES.get(suffix, suffix if suffix.isalnum() else "")


def is_program(path: str) -> bool:
    return language(path) in ("python", "javascript", "typescript", "jsx", "tsx")


def is_page(path: str) -> bool:
    return language(path) == "html"


def pieces_of(path: str, text: str) -> list[Piece]:
    """In the order of the text, a parent before its children."""
    if len(text) > MAX_CHARACTERS:
        lines = split_lines(text)
        return [Piece(range(n, n + 1), "statement") for n, line in enumerate(lines) if line.strip()]
    finder = {"python": _python, "html": _html, "css": _css, "markdown": _markdown}
    return _nested(list(finder.get(language(path), _indented)(path, text)))


def _nested(pieces: list[Piece]) -> list[Piece]:
    pieces.sort(key=lambda piece: (piece.span.start, -len(piece.span)))
    around: list[Piece] = []
    for piece in pieces:
        while around and around[-1].span.stop < piece.span.stop:
            around.pop()
        if around:
            piece.parent = around[-1]
            around[-1].children.append(piece)
        around.append(piece)
    return pieces


def _python(path: str, text: str) -> Iterator[Piece]:
    try:
        return _statements(parse_module(text).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _indented(path, text)


def _statements(body: list[ast.stmt]) -> Iterator[Piece]:
    done = 0
    for node in body:
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        span = range(first - 1, node.end_lineno or first)
        if span.start < done:  # It shares a line with the statement before it.
            continue
        done = span.stop
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield Piece(span, "function", node.name)
            case ast.ClassDef():
                yield Piece(span, "class", node.name)
                yield from _statements([each for each in node.body if each.lineno > node.lineno])
            case ast.Import() | ast.ImportFrom():
                yield Piece(span, "import")
            case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                yield Piece(span, "statement", name)
            case _:
                yield Piece(span, "statement")


def _indented(path: str, text: str, first: int = 0) -> Iterator[Piece]:
    """Blocks as the indentation shows them. A function is not divided."""
    lines = split_lines(text)
    symbols = {symbol.line - 1: symbol for symbol in reversed(outline(path, text))}

    def within(span: range, depth: int) -> Iterator[Piece]:
        number = span.start
        while number < span.stop:
            if not lines[number].strip(" \t\n,;)]}") or lines[number].lstrip().startswith("//"):
                number += 1
                continue
            block, symbol = block_from(lines, number), symbols.get(number)
            stop = min(block.stop, span.stop)
            kind: Kind = "statement"
            if symbol and symbol.kind in ("function", "method", "class"):
                kind = "class" if symbol.kind == "class" else "function"
            elif re.match(r"(import|from)\s", lines[number]):
                kind = "import"
            yield Piece(range(first + number, first + stop), kind, symbol.name if symbol else "")
            if kind != "function" and depth < MAX_NESTING:
                yield from within(range(number + 1, stop), depth + 1)
            number = stop

    return within(range(len(lines)), 0)


def _css(path: str, text: str, first: int = 0) -> Iterator[Piece]:
    """Rules that share a line are one piece with no name."""
    blocks = find_blocks(text, first + 1)
    edges = Counter(line for each in blocks for line in {each.first_line, each.last_line})
    spans = dict.fromkeys(range(each.first_line - 1, each.last_line) for each in blocks)
    for block in blocks:
        span = range(block.first_line - 1, block.last_line)
        if edges[block.first_line] == edges[block.last_line] == 1:
            yield Piece(span, "rule", " ".join(block.prelude.split()))
        elif span in spans:
            del spans[span]
            yield Piece(span, "statement")


def _markdown(path: str, text: str) -> Iterator[Piece]:
    lines = split_lines(text)
    heads = [(each.line - 1, each.name) for each in outline(path, text)]
    levels = [len(lines[line]) - len(lines[line].lstrip("#")) or 1 for line, _ in heads]
    for index, (line, name) in enumerate(heads):
        later = (heads[n][0] for n in range(index + 1, len(heads)) if levels[n] <= levels[index])
        stop = next(later, len(lines))
        while not lines[stop - 1].strip():
            stop -= 1
        yield Piece(range(line, stop), "section", label=name)
    for found in re.finditer(r"(?:^.*\S.*(?:\n|\Z))+", text, re.MULTILINE):
        start = text.count("\n", 0, found.start())
        yield Piece(range(start, start + len(split_lines(found[0]))), "statement")


def _html(path: str, text: str) -> Iterator[Piece]:
    starts = [0, *accumulate(map(len, split_lines(text)))]
    elements, covered = find_elements(text), set[int]()
    for index, element in enumerate(elements):
        first, last = (bisect_right(starts, at) - 1 for at in (element.start, element.end - 1))
        inner = text[element.content_start : element.content_end]
        if element.tag in ("style", "script"):
            above = bisect_right(starts, element.content_start) - 1
            embedded = _css if element.tag == "style" else _indented
            yield from (each for each in embedded("a.js", inner, above) if first < each.span.start)
        if not (text[starts[first] : element.start] + text[element.end : starts[last + 1]]).strip():
            label = _label(text, element, elements[index + 1 : index + 4])
            yield Piece(range(first, last + 1), "element", selector_of(element), label)
            covered.add(first)
        elif first not in covered:  # It shares its line, which stands for all that is on it.
            covered.add(first)
            yield Piece(range(first, first + 1), "statement")


def selector_of(element: Element) -> str:
    id, classes = element.attributes.get("id"), (element.attributes.get("class") or "").split()
    return element.tag + (f"#{id}" if id else "") + "".join(f".{name}" for name in classes)


def visible_text(markup: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", markup)).split())


def _label(text: str, element: Element, following: list[Element]) -> str:
    inside = [each for each in following if each.end <= element.end]
    is_box = element.tag not in ("html", "body", "main", "table", "tbody")
    named = next((each for each in inside if each.tag in _NAMING and is_box), element)
    size = named.content_end - named.content_start
    if inside and named is element and "\n" in text[element.start : element.start + min(size, 400)]:
        return ""  # A box is not called after what is in it.
    words = visible_text(text[named.content_start : named.content_end]) if size < 400 else ""
    words = words or element.attributes.get("placeholder") or element.attributes.get("alt") or ""
    return words if len(words) <= LABEL_CHARACTERS else ""
