"""What a candidate's effect on its place gives reason to doubt, before anything is run."""

import re
from collections import Counter

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from webide.agent import steps
from webide.agent.run import Run
from webide.agent.tasks import conventions, definitions, wording
from webide.agent.tasks.task import Place, Source
from webide.agent.verify.verdict import Fault, Level, Verdict, fault
from webide.files.lines import diff, split_lines
from webide.outlines.elements import find_elements
from webide.outlines.pieces import is_page, is_program, language, pieces_of, visible_text

REWORDED = 55  # A line this much like one that is gone, in percent, is its new version.
_ID = re.compile(r"""\sid=["']([^"']+)""")


def doubts(run: Run, source: Source, text: str, words: str, *, only_adds: bool = False) -> Verdict:
    path = source.path
    found = [
        *(definitions.doubled_or_dropped(source, text) if is_program(path) else []),
        *(definitions.copies(source, text) if language(path) == "python" else []),
        *(conventions.broken(run.guidance, source, text, words) if is_program(path) else []),
        *_dropped_lines(run, source, text, only_adds),
        *([] if language(path) == "python" else wording.missing(run, source, text, words)),
        *(_doubled_ids(source, text) if is_page(path) else []),
        *(_doubled_headings(source, text) if language(path) == "markdown" else []),
    ]
    return Verdict(faults=tuple(found))


def lost_markup(place: Place, answer: str) -> Verdict:
    """Bare text is sound HTML, whatever it says, so no other check would object."""
    if len(find_elements(place.text)) < 3 or not place.piece.tag or not answer.strip():
        return Verdict()
    message = f"Do not drop the markup of {place.piece.name}."
    lost = fault(Level.BREAKS, place.path, "dropped", message)
    return Verdict(faults=() if find_elements(answer) else (lost,))


def repeated_item(box: Place, text: str) -> Verdict:
    """Shown the last item of a box, a small model may write it again before the new one."""
    before, after = (" ".join(side.split()) for side in (box.source.text, text))
    items = (" ".join(Place(box.source, each).text.split()) for each in box.piece.children)
    twice = (visible_text(each) for each in items if after.count(each) > before.count(each))
    said = [f'"{words[:80]}" is there already.' for words in twice if re.search(r"\w", words)]
    return Verdict(faults=tuple(fault(Level.DOUBTFUL, box.path, "doubled", m) for m in said[:1]))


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


def _doubled_headings(source: Source, text: str) -> list[Fault]:
    """Under different sections a heading may come again, as in a changelog."""

    def headings(side: str) -> Counter[tuple[str, str]]:
        sections = [each for each in pieces_of(source.path, side) if each.kind == "section"]
        return Counter(
            (
                each.parent.label if each.parent and each.parent is not sections[0] else "",
                each.label,
            )
            for each in sections
        )

    before = headings(source.text)
    return [
        fault(Level.DOUBTFUL, source.path, "doubled", f'It has the heading "{key[1]}" twice.')
        for key, count in headings(text).items()
        if count > max(1, before[key])
    ][:1]
