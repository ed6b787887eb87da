"""What a candidate's effect on its place gives reason to doubt, before anything is run."""

import re
from collections import Counter

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from webide.agent import steps
from webide.agent.run import Run
from webide.agent.tasks import conventions, wording
from webide.agent.tasks.task import Place, Source
from webide.agent.verify.verdict import Fault, Level, Verdict, fault
from webide.files.lines import diff, split_lines
from webide.outlines.elements import find_elements
from webide.outlines.pieces import is_page, is_program, language, pieces_of

REWORDED = 55  # A line this much like one that is gone, in percent, is its new version.
_COMMENT = re.compile(r"(?<!\S)(?:#|//) .*\S")
_ID = re.compile(r"""\sid=["']([^"']+)""")


def doubts(run: Run, source: Source, text: str, words: str, *, only_adds: bool = False) -> Verdict:
    path = source.path
    found = [
        *(_definitions(source, text) if is_program(path) else []),
        *(_copies(source, text) if language(path) == "python" else []),
        *(conventions.broken(run.guidance, source, text, words) if is_program(path) else []),
        *_dropped_lines(run, source, text, only_adds),
        *([] if language(path) == "python" else wording.missing(run, source, text, words)),
        *(_doubled_ids(source, text) if is_page(path) else []),
    ]
    return Verdict(faults=tuple(found))


def lost_markup(place: Place, answer: str) -> Verdict:
    """Bare text is sound HTML, whatever it says, so no other check would object."""
    if len(find_elements(place.text)) < 3 or not place.piece.tag or not answer.strip():
        return Verdict()
    message = f"Do not drop the markup of {place.piece.name}."
    lost = fault(Level.BREAKS, place.path, "dropped", message)
    return Verdict(faults=() if find_elements(answer) else (lost,))


def lost_definitions(source: Source, text: str) -> Verdict:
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

    lost = [each.piece.name or each.text[:80] for each in old if not stays(each)]
    lost += [each for each in _COMMENT.findall(source.text) if each not in text]
    faults = (fault(Level.BREAKS, source.path, "dropped", f"Do not drop {n}.") for n in lost[:1])
    return Verdict(faults=tuple(faults))


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|\S", text.replace("'", '"'))


def _names(path: str, text: str) -> Counter[str]:
    return Counter(each.name for each in pieces_of(path, text) if each.name and not each.parent)


def _definitions(source: Source, text: str) -> list[Fault]:
    """In a module, a second definition silently takes the place of the first."""
    before, after = (_names(source.path, side) for side in (source.text, text))
    twice = [name for name, count in after.items() if count > before[name] > 0]
    twice += sorted(_hidden(source.path, text) - _hidden(source.path, source.text))
    lost = [name for name in before if name not in after] if len(after) < len(before) else []
    return [
        *(
            fault(Level.BREAKS, source.path, "redefined", f"It defines {n} twice.")
            for n in twice[:1]
        ),
        *(fault(Level.BREAKS, source.path, "dropped", f"Do not drop {n}.") for n in lost[:1]),
    ]


def _copies(source: Source, text: str) -> list[Fault]:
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


def _dropped_lines(run: Run, source: Source, text: str, only_adds: bool) -> list[Fault]:
    """Code may be rewritten freely, but for the lines that the user has just written."""
    lines = split_lines(text)
    fresh = [line.strip() for h in diff(source.lines, lines) for line in lines[h[2] : h[3]]]
    gone = steps.hand_edits_missing(run, source.path, source.text, text)
    if only_adds or (not is_program(source.path) and len(lines) < len(source.lines)):
        gone = list(Counter(map(str.strip, source.lines)) - Counter(map(str.strip, lines)))
    likeness = 90 if only_adds else REWORDED

    def lives_on(line: str, new: str) -> bool:
        is_extended = LCSseq.similarity(line, new) == len(line)
        return is_extended or fuzz.partial_ratio(line, new) >= likeness

    return [
        fault(
            Level.DOUBTFUL, source.path, "dropped", f"Do not drop this line: {line.strip()[:160]}"
        )
        for line in gone
        if line.strip() and not any(lives_on(line.strip(), new) for new in fresh)
    ][:3]


def _doubled_ids(source: Source, text: str) -> list[Fault]:
    before, after = (Counter(_ID.findall(side)) for side in (source.text, text))
    return [
        fault(Level.DOUBTFUL, source.path, "doubled", f'There is an id="{name}" already.')
        for name in before
        if after[name] > before[name]
    ][:1]
