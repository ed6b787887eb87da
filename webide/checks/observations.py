"""Reads what a step put on a page, whatever the page's wording, markup and number format."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

_NUMBER = r"(?:(?<![\w.])[-−])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_BAD_VALUE = re.compile(r"NaN|\[object \w+\]|\b(?:undefined|null|Infinity|Invalid Date)\b")
_WORDS_ONLY = "(text)"
_NO_TEXT = "(change)"


def observation(before: Iterable[str], after: Iterable[str], samples: Collection[str]) -> str:
    """The numbers and samples that appeared, sorted. Without any, the kind of change."""
    old, new = Counter(before), Counter(after)
    appeared = set(
        _tokens((new - old).elements(), samples) - _tokens((old - new).elements(), samples)
    )
    # One page repeats its input beside the result, or pads it as 00:03, and another does not.
    typed = {_number(sample) for sample in samples if re.fullmatch(_NUMBER, sample)}
    telling = appeared - typed - {"0"} or appeared
    return " ".join(sorted(telling)) or (_WORDS_ONLY if new - old else _NO_TEXT)


def bad_value(text: str, sources: Collection[str]) -> str | None:
    """The mark of a failed calculation in a piece of text, unless the author wrote it so."""
    found = _BAD_VALUE.search(text)
    if found is None:
        return None
    # A compared string, as in `typeof x === "undefined"`, is not there to be shown.
    words = r"\s+".join(map(re.escape, text.split()))
    opening = r"""(?:>|(?<![=!]=)(?<![=!]= )["'`])\s*""" if text == found[0] else ""
    return None if any(re.search(opening + words, source) for source in sources) else found[0]


def _tokens(texts: Iterable[str], samples: Collection[str]) -> Counter[str]:
    words = [re.escape(sample) for sample in samples if not re.fullmatch(_NUMBER, sample)]
    known = "|".join([*sorted(words, key=len, reverse=True), f"(?-i:{_BAD_VALUE.pattern})"])
    pattern = re.compile(f"({known})|({_NUMBER})", re.IGNORECASE)
    return Counter(
        word or _number(number) for text in texts for word, number in pattern.findall(text)
    )


def _number(text: str) -> str:
    """Rounded, since 22.86 and 22.9 are the same answer."""
    value = float(text.replace(",", "").replace("−", "-")) + 0.0
    return f"{round(value, 1):.15g}" if abs(value) >= 1 else f"{value:.2g}"
