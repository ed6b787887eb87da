"""Orders the pieces of some files by the rare words that they share with a query."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from webide.agent.tasks.task import Place
from webide.memory.fulltext import terms

Query = Mapping[str, float]  # Each stem, and how much it counts.

IN_NAME, IN_TEXT, AROUND = 1.6, 1.0, 0.4
USUAL_WORDS = 40  # A piece with many more matches by chance.
_WORD = re.compile(r"\d+(?:[.,:-]\d+)*|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
_NAME = re.compile(r"\w*(?:_|[a-z][A-Z]|[a-z]\d)\w*")
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ed|es|e|(?<!s)s)$")
_KNOWN_BY_TAG = ("header", "footer", "nav", "form", "table", "img", "ul", "ol", "select")
# What people call HTML's elements.
_SPOKEN = {
    **dict.fromkeys(("h2", "h3", "h4", "h5", "h6"), "heading subheading"),
    **dict.fromkeys(("ul", "ol"), "list"),
    **dict.fromkeys(("input", "textarea"), "field box"),
    **{"a": "link", "body": "page background", "h1": "main heading title headline"},
    **{"img": "image picture photo"},
    **{"li": "item", "nav": "navigation menu", "p": "paragraph", "select": "dropdown"},
    **{"tr": "row", "td": "cell", "th": "column", "blockquote": "quote", "title": "browser tab"},
}
# And what they call values, which a request to change one seldom quotes.
_VALUES = {
    "year": re.compile(r"\b(?:19|20)\d\d\b"),
    "copyright": re.compile(r"©|&copy;"),
    "price cost": re.compile(r"[$£€¥]\s?\d|\d\s?[€£]"),
    "time hours": re.compile(r"\d\s?[ap]m\b|\b\d\d?:\d\d\b", re.IGNORECASE),
    "day": re.compile(r"\b[A-Z][a-z]{2,5}day\b"),
    "email address": re.compile(r"\w@\w+\.\w"),
    "phone number": re.compile(r"\b\d{3,5}[ -]\d{4,6}\b"),
}


def with_sorts(text: str) -> str:
    """The text, and the names of the sorts of value in it."""
    return " ".join([text, *(name for name, value in _VALUES.items() if value.search(text))])


def stems(text: str) -> set[str]:
    """Whole names, the words inside them, and whole numbers."""
    return {_ENDING.sub("", word.lower()) for word in _WORD.findall(text) + _NAME.findall(text)}


def query_of(*weighted: tuple[str, float]) -> dict[str, float]:
    query: Counter[str] = Counter()
    for text, weight in weighted:
        telling = stems(" ".join(terms(text)))
        query.update({s: weight for s in stems(text) if s in telling or not s.isalpha()})
    return dict(query)


def spoken(selector: str) -> str:
    tags = re.findall(r"(?<![\w.#:-])[a-z]\w*", selector)
    return " ".join([selector, *(_SPOKEN.get(tag, "") for tag in tags)])


def name_of(place: Place) -> str:
    piece = place.piece
    name = spoken(piece.name) if piece.kind in ("element", "rule") else piece.name
    return f"{name} {piece.label}"


def ranked(places: Sequence[Place], query: Query, names: Iterable[str] = ()) -> list[Place]:
    """Those that match at all, best first. A place's own `score` is its prior.

    `names` says what each place is called, where that is more than its piece knows.
    """
    called = [stems(name) for name in names or map(name_of, places)]
    texts = (with_sorts(place.text[:20_000]) for place in places)
    holds = [name | stems(text) for text, name in zip(texts, called, strict=True)]
    smallest = [words for place, words in zip(places, holds, strict=True) if _is_leaf(place)]
    counts = Counter(word for words in smallest for word in words & query.keys())
    rarity = {word: math.log(1 + len(holds) / (counts[word] or 1)) for word in query}

    def score(place: Place, name: set[str], words: set[str]) -> float:
        above = (f"{each.name} {each.label}" for each in place.piece.ancestors)
        around = stems(" ".join([PurePosixPath(place.path).stem, *above]))
        own = words & query.keys()
        found = dict.fromkeys(around & query.keys(), AROUND) if own else {}
        found |= {word: IN_NAME if word in name else IN_TEXT for word in own}
        total = sum(query[word] * rarity[word] * weight for word, weight in found.items())
        return place.score * total / math.sqrt(1 + len(words) / USUAL_WORDS)

    scored = (
        replace(each[0], score=score(*each)) for each in zip(places, called, holds, strict=True)
    )
    return sorted((place for place in scored if place.score), key=lambda place: -place.score)


def _is_leaf(place: Place) -> bool:
    return not place.piece.children


def is_called(place: Place, words: str) -> bool:
    """Whether the words name the piece as a whole, rather than something in it."""
    said, piece = stems(words), place.piece
    own_name = piece.name.removeprefix(piece.tag) if piece.kind == "element" else piece.name
    label = stems(" ".join(terms(piece.label)))
    if label and 2 * len(label & said) >= len(label):
        return True
    if piece.kind in ("function", "class", "statement"):
        return bool(own_name) and stems(own_name) <= said
    if piece.kind == "element" and piece.tag in _KNOWN_BY_TAG:
        own_name = spoken(piece.name)
    return bool(stems(own_name) & said)
