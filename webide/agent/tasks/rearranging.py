"""Removing and moving need no writing: the model names the pieces.

Each gives no task where the names fit nothing, and the change is then written like any other.
"""

import re
from itertools import combinations

from webide.agent import task_prompt
from webide.agent.tasks import locate, placing, ranking
from webide.agent.tasks.spreading import completed
from webide.agent.tasks.task import Candidate, Place, Source, Task, only
from webide.agent.tasks.writing import Brief, described
from webide.outlines.pieces import Piece

MOST_OFFERED = 3
_WHERE = re.compile(r" (?:from|in|inside|on|off|under) ")
_SORTS = ranking.stems("section part card line code element function button field link item row")
_MENUS = ("nav", "header", "footer")
_FRAMES = ("html", "head", "body", "main")


def remove(brief: Brief, chosen: Source, name: str) -> Task | None:
    pointed = [each for each in locate.pointed_at(brief.run) if not each.failure]
    place = _within(pointed[0], name) if pointed else _piece(brief, chosen, name)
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
    words = thing - _SORTS
    is_entry = place.piece.tag in ("li", "tr", "option")
    if is_entry and 3 * len(words & ranking.stems(place.text)) >= 2 * len(words) > 0:
        return True  # An entry goes by its words. The model may add one for its sort.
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


def reorder(brief: Brief, chosen: Source, hint: str) -> Task | None:
    """The model chooses among the new orders of the pieces that the request mentions."""
    orders: dict[str, Candidate] = {}
    things, links = map(_separate, _mentioned(brief, chosen, hint))
    # Both start with "the", or that word alone would commit the model to the links.
    for noun, pieces in (("the section " * (len(links) > 1), things), ("the link ", links)):
        for one, other in combinations(pieces, 2):
            orders |= _new_orders(one, other, noun)
    if len(orders) > 1:
        shown = {"titles": [*map(locate.title, things)], "links": [*map(locate.title, links)]}
        said = task_prompt.choose(brief.run, "order", [*orders], "Do:", task=brief.words, **shown)
        return _only(brief, orders[said]) if said in orders else None
    return next((_only(brief, each) for each in orders.values()), None)


def _mentioned(brief: Brief, chosen: Source, hint: str) -> tuple[list[Place], list[Place]]:
    """The things, and the links of one menu, which go by the names of what they lead to."""
    found = ranking.ranked(_movable(brief, chosen), locate.query(brief.run, brief.words, hint))
    called = [each for each in found if ranking.is_called(each, f"{brief.words} {hint}")]
    pieces = [each for each in called if each.piece.kind != "rule"] or called
    menus: dict[Piece, list[Place]] = {}
    for place in pieces:
        if menu := _menu_of(place.piece):
            menus.setdefault(menu, []).append(place)
    # A header and a footer often hold the same links, and the first menu is the main one.
    fullest = max(
        menus, key=lambda each: (len(_separate(menus[each])), -each.span.start), default=None
    )
    links = menus[fullest] if fullest else []
    things = [each for each in pieces if not _menu_of(each.piece)]
    if len(_separate(links)) > 1:  # Then a menu is named only as their place.
        things = [each for each in things if each.piece.tag not in (*_MENUS, "ul")]
    return things, links


def _menu_of(piece: Piece) -> Piece | None:
    """Of a link, or of the entry that holds one."""
    is_link = "a" in (piece.tag, *(each.tag for each in piece.children if piece.tag == "li"))
    menus = (each for each in piece.ancestors if each.tag in _MENUS)
    return next(menus, None) if is_link else None


def _separate(ranked: list[Place]) -> list[Place]:
    """The likeliest of one file that do not overlap, in the order of its text."""
    apart: list[Place] = []
    for place in (each for each in ranked if not _only_heads(each, ranked, set())):
        is_apart = not any(locate.overlap(place, each) for each in apart)
        is_likely = len(apart) < 2 or place.score >= locate.CLOSE * apart[1].score
        if is_apart and is_likely and place.path == ranked[0].path:
            apart.append(place)
    return sorted(apart[:MOST_OFFERED], key=lambda each: each.span.start)


def _new_orders(early: Place, late: Place, noun: str) -> dict[str, Candidate]:
    """Named by their headings or their words, two pieces move as the siblings that hold them."""
    lineage = {each.parent: each for each in [late.piece, *late.piece.ancestors]}
    first = next(each for each in [early.piece, *early.piece.ancestors] if each.parent in lineage)
    source, one, other = early.source, noun + locate.title(early), noun + locate.title(late)
    above, below = (placing.with_comment(source, p.span) for p in (first, lineage[first.parent]))
    texts = {f"swap {one} and {other}": placing.swapped(source, above, below)}
    if "".join(source.lines[above.stop : below.start]).strip():
        texts[f"move {other} before {one}"] = placing.moved(source, below, above, before=True)
        texts[f"move {one} after {other}"] = placing.moved(source, above, below, before=False)
    around = Place(source, first.parent) if first.parent else None
    return {
        how: Candidate({source: text}, f"Chose to {how}", place=around)
        for how, text in texts.items()
    }


def _piece(brief: Brief, chosen: Source, name: str) -> Place | None:
    query = ranking.query_of((name, 1.0), (brief.words, 0.5))
    found = ranking.ranked(_movable(brief, chosen), query)
    called = [each for each in found if _is_whole(each, name)]
    # A rule or a link is named after the thing that is meant far more often than it is meant.
    said = _thing(name)
    things = [each for each in called if not _only_refers(each, said)]
    wholes = [each for each in things if not _only_heads(each, things, said)]
    return next(iter(wholes or called), None)


def _movable(brief: Brief, chosen: Source) -> list[Place]:
    files = locate.sources(brief.run, chosen.path, brief.words)
    return locate.places(brief.run, files, chosen.path, lambda piece: piece.tag not in _FRAMES)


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
    return Task(brief.head, brief.words, 1, only(completed(brief, candidate)))
