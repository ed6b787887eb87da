"""Removing and moving need no writing: the model names the pieces.

Each gives no task where the names fit nothing, and the change is then written like any other.
"""

import re
from collections.abc import Iterator
from itertools import permutations

from webide.agent import asking
from webide.agent.tasks import locate, placing, ranking
from webide.agent.tasks.spreading import spread
from webide.agent.tasks.task import Candidate, Place, Source, Task
from webide.agent.tasks.writing import Brief, described
from webide.workspace.pieces import Piece

MOST_OFFERED = 5
_WHERE = re.compile(r" (?:from|in|inside|on|off|under) ")
_SORTS = ranking.stems("section part card line code element function button field link item row")
_FRAMES = ("html", "head", "body", "main")


def remove(brief: Brief, chosen: Source, name: str) -> Task | None:
    pointed = [each for each in locate.pointed_at(brief.run) if not each.failure]
    place = _within(pointed[0], name) if pointed else _piece(brief, chosen, name, brief.words)
    if not place:
        return None
    spans = [placing.with_comment(place.source, place.span), *_labels(place)]
    text = placing.without(place.source, spans)
    return _only(brief, Candidate({place.source: text}, f"Removed {described(place)}", place=place))


def _within(place: Place, name: str) -> Place | None:
    """What was pointed at, if the name is "this" or its own; else the piece of it so called."""
    if not _thing(name) - _SORTS:
        return place
    inner = (Place(place.source, each) for each in place.piece.children)
    return next((each for each in [place, *inner] if _is_whole(each, name)), None)


def _thing(name: str) -> set[str]:
    """Of "the number in the footer", the number."""
    return set(ranking.query_of((_WHERE.split(name)[0], 1.0)))


def _is_whole(place: Place, name: str) -> bool:
    own, thing = ranking.stems(ranking.name_of(place)), _thing(name)
    is_explained = len(thing & own) >= len(thing - own - _SORTS)
    return is_explained and ranking.is_called(place, _WHERE.split(name)[0])


def _labels(place: Place) -> list[range]:
    """A field and its label go together."""
    piece = place.piece
    said = re.search(r"""\bfor=["']?([\w-]+)""", place.text) if piece.tag == "label" else None
    own = re.search(r"#([\w-]+)", piece.name)

    def belongs(other: Piece) -> bool:
        text = Place(place.source, other).text
        if said:
            return f"#{said[1]}" in re.findall(r"#[\w-]+", other.name)
        return bool(
            own and other.tag == "label" and re.search(rf"""for=["']?{own[1]}(?![\w-])""", text)
        )

    siblings = piece.parent.children if piece.parent else []
    return [each.span for each in siblings if each is not piece and belongs(each)]


def move(brief: Brief, chosen: Source, name: str, relation: str, other_name: str) -> Task | None:
    one = _piece(brief, chosen, name)
    other = one and _piece(brief, one.source, other_name, beside=one)
    if not (one and other):
        one, other = _from_the_outline(brief, chosen)
    if not (one and other):
        return None
    # Named by their headings or their words, two pieces move as the siblings that hold them.
    lineage = {each.parent: each for each in [other.piece, *other.piece.ancestors]}
    first = next(each for each in [one.piece, *one.piece.ancestors] if each.parent in lineage)
    if (second := lineage[first.parent]) is first:
        return None
    source = one.source
    span, target = (placing.with_comment(source, each.span) for each in (first, second))
    if relation not in ("before", "after"):
        text = placing.swapped(source, span, target)
    else:
        text = placing.moved(source, span, target, before=relation == "before")
    return _only(brief, Candidate({source: text}, f"Moved {described(Place(source, first))}"))


def _from_the_outline(brief: Brief, chosen: Source) -> tuple[Place | None, Place | None]:
    """Where the model's own words fit nothing, it chooses among real pieces."""
    run = brief.run
    files = locate.sources(run, chosen.path, brief.words)
    places = locate.places(run, files, chosen.path, lambda piece: piece.tag not in _FRAMES)
    found = ranking.ranked(places, locate.query(run, brief.words, ""))
    called = [each for each in found if ranking.is_called(each, brief.words)]
    things = [each for each in called if not _only_refers(each, set())]
    offered: dict[str, Place] = {}
    for place in things:
        if place.path == things[0].path and not _only_heads(place, things, set()):
            offered.setdefault(locate.title(place), place)
    if len(titles := list(offered)[:MOST_OFFERED]) < 2:
        return None, None
    pairs = {f"{a} | {b}": (offered[a], offered[b]) for a, b in permutations(titles, 2)}
    said = asking.choose(run, "order", list(pairs), "Pieces:", titles=titles, task=brief.words)
    return pairs.get(said, (None, None))


def _piece(
    brief: Brief, chosen: Source, name: str, words: str = "", beside: Place | None = None
) -> Place | None:
    run = brief.run
    files = [chosen] if beside else locate.sources(run, chosen.path, brief.words)
    places = locate.places(run, files, chosen.path, lambda piece: piece.tag not in _FRAMES)
    if beside:  # The pieces of one parse, so that they have the same parents.
        root = [beside.piece, *beside.piece.ancestors]
        tops = [p.piece for p in places if not p.piece.parent and p.span != root[-1].span]
        places = [Place(chosen, each, 1.0) for each in _descendants([root[-1], *tops])]
        places = [each for each in places if not locate.overlap(each, beside)]
    found = ranking.ranked(places, ranking.query_of((name, 1.0), (words, 0.5)))
    called = [each for each in found if _is_whole(each, name)]
    # A rule or a link is named after the thing that is meant far more often than it is meant.
    said = _thing(name)
    things = [each for each in called if not _only_refers(each, said)]
    wholes = [each for each in things if not _only_heads(each, things, said)]
    return next(iter(wholes or called), None)


def _descendants(pieces: list[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        yield piece
        yield from _descendants(piece.children)


def _only_refers(place: Place, said: set[str]) -> bool:
    is_link = place.piece.tag == "a" and said.isdisjoint(
        ranking.stems("link button navigation menu")
    )
    return is_link or place.piece.kind == "rule"


def _only_heads(place: Place, others: list[Place], said: set[str]) -> bool:
    """Whether it is just the heading of another piece that goes by the same words."""
    piece = place.piece
    shares = any(each.piece is piece.parent and each.piece.label == piece.label for each in others)
    is_meant = piece.tag[:1] == "h" and not said.isdisjoint(ranking.stems("heading title"))
    return shares and bool(piece.label) and not is_meant


def _only(brief: Brief, candidate: Candidate) -> Task:
    return Task(brief.head, brief.words, 1, lambda tried: iter([spread(brief, candidate)]))
