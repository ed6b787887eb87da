"""Three-way merge, by the node-diff3 that the browser also uses.

diff3 gives up on changes that touch. Those are tried again line by line, and then word by word.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import quickjs
from rapidfuzz import fuzz

from webide.assets import STATIC
from webide.core.errors import Conflict
from webide.core.project_events import RivalVersions
from webide.workspace.lines import diff, split_lines

MAX_SECONDS = 2  # For one call of diff3, which is quadratic in lines that repeat.
_MIN_LIKENESS = 50  # Below this percentage a line was replaced, not edited.
_WORD = re.compile(r"[\w.#-]+|\s+|.")  # 1.5em, #fff and font-size are one word each.
_GLUE = """
globalThis.regions = (sides) => JSON.stringify(
  %s(...JSON.parse(sides)).map(({ ok, conflict: c }) => ok ? [ok] : [c.o, c.a, c.b]),
);
"""


class Overlap(Conflict):
    """Both versions are kept, so that the user can choose."""

    def __init__(self, message: str, versions: RivalVersions) -> None:
        super().__init__(message)
        self.versions = versions


class Clash(NamedTuple):
    base: str
    ours: str
    theirs: str


class Merge(NamedTuple):
    """Settled text and clashes in turn. An extra "\\n" at the end makes the last line whole."""

    pieces: Sequence[str | Clash]

    @property
    def clashes(self) -> list[Clash]:
        return [piece for piece in self.pieces if isinstance(piece, Clash)]

    @property
    def clash_lines(self) -> list[int]:
        """Where each clash starts in their text, with our other changes applied."""
        line, found = 1, []
        for piece in self.pieces:
            if isinstance(piece, Clash):
                found.append(line)
            line += (piece.theirs if isinstance(piece, Clash) else piece).count("\n")
        return found

    def text(self, choices: Iterable[str] = ()) -> str:
        """`choices` holds what stands in for each clash."""
        chosen = iter(choices)
        whole = "".join(next(chosen) if isinstance(p, Clash) else p for p in self.pieces)
        return whole.removesuffix("\n")


class _Edit(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]

    @property
    def in_place(self) -> bool:
        return self.end - self.start == len(self.lines) == 1


def merge(base: str, ours: str, theirs: str) -> Merge:
    if base in (ours, theirs) or ours == theirs:
        return Merge([(theirs if base == ours else ours) + "\n"])
    pieces: list[str | Clash] = []
    for region in _diff3(*(split_lines(text + "\n") for text in (base, ours, theirs))):
        settled = "".join(region[0]) if len(region) == 1 else _side_by_side(*region)
        pieces.append(Clash(*map("".join, region)) if settled is None else settled)
    return Merge(pieces)


def _side_by_side(base: list[str], ours: list[str], theirs: list[str]) -> str | None:
    """Joins changes that touch, unless both add or remove lines: their order would be a guess."""
    edits: dict[tuple[int, int], _Edit] = {}
    for edit in (*_edits(base, ours), *_edits(base, theirs)):
        rival = edits.setdefault((edit.start, edit.end), edit)
        if rival != edit:
            both_in_place = edit.in_place and rival.in_place
            line = both_in_place and _by_words(base[edit.start], *edit.lines, *rival.lines)
            if not line:
                return None
            edits[edit.start, edit.end] = edit._replace(lines=(line,))
    ordered = sorted(edits.values())
    for first, second in pairwise(ordered):
        touching = second.start == first.end and not (first.in_place or second.in_place)
        if touching or second.start < first.end:
            return None
    lines = list(base)
    for edit in reversed(ordered):
        lines[edit.start : edit.end] = edit.lines
    return "".join(lines)


def _edits(base: list[str], side: list[str]) -> Iterator[_Edit]:
    for start, end, new_start, new_end in diff(base, side):
        old, new = base[start:end], side[new_start:new_end]
        if len(old) == len(new) and all(map(_alike, old, new)):
            yield from (_Edit(at, at + 1, (line,)) for at, line in enumerate(new, start))
        else:
            yield _Edit(start, end, tuple(new))


def _alike(old: str, new: str) -> bool:
    return fuzz.ratio(old[:2_000].strip(), new[:2_000].strip()) >= _MIN_LIKENESS


def _by_words(base: str, *sides: str) -> str | None:
    if not all(_alike(base, side) for side in sides):
        return None
    regions = _diff3(*(_WORD.findall(line) for line in (base, *sides)))
    if any(len(region) > 1 for region in regions):
        return None
    return "".join(word for (words,) in regions for word in words)


def _diff3(base: list[str], ours: list[str], theirs: list[str]) -> list[list[list[str]]]:
    """Each region is one settled list, or the three that clash."""
    numbers: dict[str, int] = {}
    sides = [
        [numbers.setdefault(item, len(numbers)) for item in side] for side in (ours, base, theirs)
    ]
    context = quickjs.Context()  # A context belongs to the thread that made it.
    context.eval(_script())
    context.set_time_limit(MAX_SECONDS)
    try:
        regions = json.loads(context.get("regions")(json.dumps(sides)))
    except quickjs.JSException:  # Out of time.
        return [[base, ours, theirs]]
    items = list(numbers)
    return [[[items[number] for number in side] for side in region] for region in regions]


@cache
def _script() -> str:
    """The vendored module as a script, since QuickJS's binding cannot import."""
    source = (STATIC / "vendor/node-diff3.js").read_text("utf-8")
    code, _, exports = source.rpartition("export{")
    return code + _GLUE % str(re.findall(r"([\w$]+) as diff3Merge\b", exports)[0])
