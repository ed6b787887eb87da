"""The protocol's positions, which count UTF-16 units, and its edits."""

import os
from collections.abc import Iterable, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

Position = Mapping[str, int]  # `line` and `character`, both from 0.


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def position_at(text: str, offset: int) -> Position:
    before = text[text.rfind("\n", 0, offset) + 1 : offset]
    units = len(before.encode("utf-16-le", "surrogatepass")) // 2
    return {"line": text.count("\n", 0, offset), "character": units}


def offsets_of(text: str, positions: Iterable[Position]) -> list[int]:
    """A position past the end of its line, or of the text, means that end."""
    lines = [*text.split("\n"), ""]
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(position: Position) -> int:
        number = min(position["line"], len(lines) - 1)
        units = lines[number].encode("utf-16-le", "surrogatepass")[: 2 * position["character"]]
        return min(starts[number] + len(units.decode("utf-16-le", "surrogatepass")), len(text))

    return [offset(each) for each in positions]


def edits_of(text: str, text_edits: list[Any]) -> list[Edit]:
    starts = offsets_of(text, (each["range"]["start"] for each in text_edits))
    ends = offsets_of(text, (each["range"]["end"] for each in text_edits))
    return list(map(Edit, starts, ends, (each["newText"] for each in text_edits)))


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda each: each[:2]):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join(pieces) + text[done:]


def path_of(root: Path, uri: str) -> str:
    """From the project's root, or absolute for a file outside it."""
    place = Path(os.path.normpath(url2pathname(urlsplit(uri).path)))
    return place.relative_to(root).as_posix() if place.is_relative_to(root) else str(place)
