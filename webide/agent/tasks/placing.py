"""Sets what the model wrote into the old text, by the file's structure."""

import re
from collections.abc import Collection, Iterator
from textwrap import indent

from webide.agent.tasks.task import Place, Source
from webide.context.passages import text_of
from webide.files.lines import split_lines
from webide.outlines.elements import find_elements
from webide.outlines.pieces import Piece, language, pieces_of

_REGION = re.compile(r"\s*<(header|aside|section|footer|script|style)\b", re.IGNORECASE)
LONGEST_IMPORT = 79
_FROM = re.compile(r"from ([\w.]+) import (\w[\w, ]*)\n")
_STRING = re.compile(r"""["']([^"']*)["']""")
_BLOCK_END = re.compile(r"\{%-?\s*end")
_FRAMES = ("html", "body", "main")
_HOLDS_ITEMS = ("ul", "ol", "nav", "table", "tbody", "select", "form", "dl")


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def merged(
    source: Source, answer: str, place: Place | None, margin: str = "", meant: Collection[str] = ()
) -> str:
    """A definition takes the place of its namesake if that is `meant` or loses no line by it,
    and an import joins the others.

    The rest goes where `place` was, or at the module's end.
    """
    lines = split_lines(answer)
    known = [each for each in pieces_of(source.path, source.text) if not each.parent]
    elsewhere = [each for each in known if not place or set(each.span).isdisjoint(place.span)]
    named = {each.name: each.span for each in elsewhere if each.name}
    edits: list[tuple[range, str]] = []
    moved: set[int] = set()
    for piece in (each for each in pieces_of(source.path, answer) if not each.parent):
        text = text_of(lines, piece.span) + "\n"
        if piece.kind == "import" and not (place and place.piece.kind in ("import", "statement")):
            edits += [] if text in source.lines else [_import(source, known, text, edits)]
        elif (
            piece.name in named
            and not margin
            and (piece.name in meant or _extends(text, text_of(source.lines, named[piece.name])))
        ):
            edits.append((named.pop(piece.name), text))
        else:
            continue
        moved.update(piece.span)
    rest = "".join(line for number, line in enumerate(lines) if number not in moved).strip("\n")
    if place:
        edits.append((place.span, indent(rest, margin) + "\n" if rest else ""))
    elif rest.strip():
        edits.append(_at_the_end(source, known, rest + "\n"))
    text = source.text
    for _, (span, new) in sorted(
        enumerate(edits), key=lambda e: (e[1][0].start, e[1][0].stop, e[0]), reverse=True
    ):
        text = Source(source.path, text).spliced(span, new)
    return text


def _extends(new: str, old: str) -> bool:
    """All the old lines are there, in their order. Of a decorator, its strings are enough."""

    def essence(text: str) -> Iterator[str]:
        for line in filter(str.strip, text.split("\n")):
            strings = _STRING.findall(line) if line.startswith("@") else []
            yield from strings or [line.rstrip()]

    lines = essence(new)
    return all(line in lines for line in essence(old))


def _import(
    source: Source, known: list[Piece], text: str, edits: list[tuple[range, str]]
) -> tuple[range, str]:
    """Names from a module that a plain line imports from already join that line."""
    for piece in known if (new := _FROM.fullmatch(text)) else ():
        old = _FROM.fullmatch(source.lines[piece.span.start])
        if new and old and old[1] == new[1] and piece.span not in dict(edits):
            names = dict.fromkeys(map(str.strip, f"{old[2]},{new[2]}".split(",")))
            if len(line := f"from {old[1]} import {', '.join(names)}") <= LONGEST_IMPORT:
                return piece.span, line + "\n"
    leading = 0
    for piece in known:
        is_docstring = piece is known[0] and source.lines[piece.span.start][:1] in "\"'"
        if piece.kind != "import" and not is_docstring:
            break
        leading = piece.span.stop
    at = leading or sum(1 for _ in re.findall(r"\A#!", source.text))
    follows_code = "".join(source.lines[at : at + 1]).strip() or not source.text
    return range(at, at), text + ("\n\n" if follows_code and source.text else "")


def _at_the_end(source: Source, known: list[Piece], text: str) -> tuple[range, str]:
    gap = "\n\n" if language(source.path) == "python" else "\n"
    main = (p.span.start for p in known if source.lines[p.span.start].startswith("if __name__"))
    if (at := next(main, None)) is not None:
        return range(at, at), text + gap
    end = len(source.lines)
    while end and not source.lines[end - 1].strip():
        end -= 1
    return range(end, len(source.lines)), (gap if end else "") + text


def appended(source: Source, answer: str) -> str:
    return source.spliced(*_at_the_end(source, [], answer))


def inside(place: Place, markup: str) -> str:
    """After the element's last child, or in a form before its button. A region goes beside it."""
    source, box = place.source, place.piece
    if _REGION.match(markup) and box.tag not in _FRAMES:
        region = next(p for p in [box, *box.ancestors] if not p.parent or p.parent.tag in _FRAMES)
        is_item = any(markup.lstrip().startswith(f"<{each.tag}") for each in box.children)
        if region.parent and not is_item:
            at = region.span.start if region.tag == "footer" else region.span.stop
            margin = margin_of(source.lines[region.span.start])
            return source.spliced(range(at, at), indent(markup, margin))
    children = [each for each in box.children if each.span.stop < box.span.stop]
    if children != box.children:  # Its end tag shares a line with its content.
        return _before_its_end(Place(source, box), markup)
    last = [each for each in children if each.tag in ("footer", "script") and box.tag == "body"]
    last += [each for each in children if each.tag == "button" and box.tag == "form"][-1:]
    if last:
        at, margin = last[0].span.start, margin_of(source.lines[last[0].span.start])
    elif children:
        at, margin = children[-1].span.stop, margin_of(source.lines[children[-1].span.start])
        # In a template the last child may stand in a loop or a condition.
        for number in range(at, box.span.stop - 1):
            if _BLOCK_END.search(source.lines[number]):
                at, margin = number + 1, margin_of(source.lines[number])
    else:
        return _before_its_end(Place(source, box), markup)
    return source.spliced(range(at, at), indent(markup, margin))


def suits(box: Place, markup: str) -> bool:
    """Whether it starts as something in the box does, or is a field for a form."""
    first = next((each.tag for each in find_elements(markup)), "")
    is_field = box.piece.tag == "form" and not _REGION.match(markup)
    return is_field or any(each.tag == first for each in box.piece.children)


def _before_its_end(place: Place, markup: str) -> str:
    text, tag = place.text, place.piece.tag or "body"
    if not (boxes := [each for each in find_elements(text) if each.tag == tag]):
        at = place.span.stop
        return place.source.spliced(range(at, at), indent(markup, margin_of(text)))
    end = boxes[0].content_end
    return place.source.spliced(place.span, f"{text[:end]}{markup.strip()}{text[end:]}\n")


def is_box(piece: Piece) -> bool:
    """Whether new content can go into this element."""
    boxes = (*_HOLDS_ITEMS, "body", "main", "header", "footer", "aside", "section", "article")
    return piece.tag in boxes or (piece.tag == "div" and bool(piece.children))


def without(source: Source, spans: list[range]) -> str:
    """The blank lines after each piece go too, unless they are all that parts its neighbours."""
    text = source.text
    for span in sorted(spans, key=lambda each: -each.start):
        now, start, stop = Source(source.path, text), span.start, span.stop
        if not start or not now.lines[start - 1].strip():
            while stop < len(now.lines) and not now.lines[stop].strip():
                stop += 1
        while stop == len(now.lines) and start and not now.lines[start - 1].strip():
            start -= 1
        text = now.spliced(range(start, stop), "")
    return text


def with_comment(source: Source, span: range) -> range:
    """A comment straight above a piece belongs to it."""
    start = span.start
    while start and re.match(r"\s*(<!--.*-->|/\*.*\*/|//.*|# .*)\s*$", source.lines[start - 1]):
        if language(source.path) == "markdown":
            break
        start -= 1
    return range(start, span.stop)


def swapped(source: Source, one: range, other: range) -> str:
    first, second = sorted((one, other), key=lambda span: span.start)
    texts = [text_of(source.lines, span) + "\n" for span in (second, first)]
    between = "".join(source.lines[first.stop : second.start])
    return source.spliced(range(first.start, second.stop), between.join(texts))


def moved(source: Source, span: range, target: range, before: bool) -> str:
    text, is_spaced = text_of(source.lines, span) + "\n", not source.lines[span.start - 1].strip()
    rest = Source(source.path, without(source, [span]))
    at = target.start if before else target.stop
    at -= len(source.lines) - len(rest.lines) if span.start < target.start else 0
    gap = "\n" * is_spaced
    return rest.spliced(range(at, at), text + gap if before else gap + text)
