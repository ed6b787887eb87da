"""Whether two subjects are about the same thing, by the words that they share."""

import re
from collections.abc import Iterable

from webide.followups.items import Item
from webide.followups.schedule import LEADS

_FILLER = set(
    re.findall(
        r"\w+",
        """a about again all am an and are as at be been by did do does don for from get got had
        has have i in is it its just later let ll m me my need now of on our out re remind s should
        so still t that the their them there these this those to up us ve was we were will with you
        your""",
    )
)


def words(text: str) -> frozenset[str]:
    """Without their endings, so that "releasing" meets "release"."""
    found = set(re.findall(r"[^\W_]+(?:\.\d+)*", text.casefold())) - _FILLER
    stems = (re.sub(r"(?<=[a-z]{3})(?:ing|ed|es|e|(?<!s)s)$", "", word) for word in found)
    return frozenset(re.sub(r"([a-z])\1$", r"\1", stem) for stem in stems)


def _topic(item: Item) -> frozenset[str]:
    """An event can also be called by its kind: "we ship on Friday" is "the release"."""
    return words(f"{item.subject} {item.kind if item.kind in LEADS else ''}")


def covers(topic: str, item: Item) -> bool:
    """Whether the item is about a muted topic. One with no word of its own covers only itself."""
    wanted = words(topic)
    return wanted <= _topic(item) if wanted else topic == item.subject


def restated(new: Item, items: Iterable[Item]) -> Item | None:
    """The item that `new` says again. Strict, as a wrong match would drop a loose end."""
    if not words(new.subject):
        return None
    alike = [item for item in items if item.kind == new.kind and words(item.subject)]
    if new.kind in LEADS:
        same = [i for i in alike if _topic(i) <= _topic(new) or _topic(new) <= _topic(i)]
    else:
        same = [item for item in alike if _topic(item) == _topic(new)]
    return same[0] if len(same) == 1 else None


def meant(subject: str, items: Iterable[Item]) -> Item | None:
    """The one item that news of `subject` is about: half the shorter one's words are shared."""
    said = words(subject)
    scores = [
        (len(said & _topic(item)), item)
        for item in items
        if 2 * len(said & _topic(item)) >= max(1, min(len(said), len(words(item.subject))))
    ]
    most = max((score for score, _ in scores), default=0)
    best = [item for score, item in scores if score == most]
    return best[0] if len(best) == 1 else None
