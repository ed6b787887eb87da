"""What a candidate does to a module's definitions: whether it drops, doubles or copies one."""

import re
from collections import Counter

from rapidfuzz.distance import LCSseq

from webide.agent.tasks.task import Place, Source
from webide.agent.verify.verdict import Fault, Level, Verdict, fault
from webide.outlines.pieces import pieces_of

_COMMENT = re.compile(r"(?<!\S)(?:#|//) .*\S")


def lost(source: Source, text: str) -> Verdict:
    """For an addition, which may rework a function. Comments stay, and the rest may only grow."""
    old, new = (
        [Place(side, each) for each in pieces_of(side.path, side.text)]
        for side in (source, Source(source.path, text))
    )
    names, grown = {each.piece.name for each in new}, [_tokens(each.text) for each in new]

    def stays(place: Place) -> bool:
        if place.piece.kind in ("function", "class"):
            return place.piece.name in names
        if any(each.kind == "function" for each in place.piece.ancestors):
            return True
        tokens = _tokens(place.text)
        return any(LCSseq.similarity(tokens, each) == len(tokens) for each in grown)

    gone = [each.piece.name or each.text[:80] for each in old if not stays(each)]
    gone += [each for each in _COMMENT.findall(source.text) if each not in text]
    faults = (fault(Level.BREAKS, source.path, "dropped", f"Do not drop {n}.") for n in gone[:1])
    return Verdict(faults=tuple(faults))


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|\S", text.replace("'", '"'))


def _names(path: str, text: str) -> Counter[str]:
    return Counter(each.name for each in pieces_of(path, text) if each.name and not each.parent)


def only_repeats(source: Source, text: str) -> bool:
    """Whether the text has more functions than the source, and none of a new name."""
    before, after = (
        [each.name for each in pieces_of(source.path, side) if each.kind == "function"]
        for side in (source.text, text)
    )
    return len(after) > len(before) and set(after) == set(before)


def doubled_or_dropped(source: Source, text: str) -> list[Fault]:
    """In a module, a second definition silently takes the place of the first."""
    before, after = (_names(source.path, side) for side in (source.text, text))
    twice = [name for name, count in after.items() if count > before[name] > 0]
    twice += sorted(_hidden(source.path, text) - _hidden(source.path, source.text))
    gone = [name for name in before if name not in after] if len(after) < len(before) else []
    return [
        *(
            fault(Level.BREAKS, source.path, "redefined", f"It defines {n} twice.")
            for n in twice[:1]
        ),
        *(fault(Level.BREAKS, source.path, "dropped", f"Do not drop {n}.") for n in gone[:1]),
    ]


def copies(source: Source, text: str) -> list[Fault]:
    """A function that is there twice under two names is a rename that stopped halfway."""

    def bodies(file: Source) -> list[tuple[str, str]]:
        """With its class and its decorators, since those make it another function."""
        pieces = (each for each in pieces_of(file.path, file.text) if each.kind == "function")
        return [
            (p.name, f"{p.parent and p.parent.name} {Place(file, p).text.replace(p.name, '', 1)}")
            for p in pieces
            if len(p.span) > 2
        ]

    before, after = bodies(source), bodies(Source(source.path, text))
    kept = {body: name for name, body in before if (name, body) in after}
    return [
        fault(Level.BREAKS, source.path, "copied", f"{name} is only a copy of {kept[body]}.")
        for name, body in after
        if body in kept and name not in dict(before)
    ][:1]


def _hidden(path: str, text: str) -> set[str]:
    """The imported names that a function has too."""
    own = {p.name for p in pieces_of(path, text) if p.kind == "function" and not p.parent}
    lists = re.findall(r"(?m)^from \S+ import ([\w, ]+)", text)
    return own & {name.split()[-1] for each in lists for name in each.split(",") if name.strip()}
