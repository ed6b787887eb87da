"""Finds the line of a file that a request is about, by the rare words that they share."""

import math
import re
from collections import Counter
from collections.abc import Sequence

_NAME = re.compile(r"\w+")
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_QUOTED = re.compile(r"""["“`]([^"“”`\n]+ [^"“”`\n]+)["”`]""")
HINT_WEIGHT = 0.4
# A word on a nearby line counts too, such as the name of the block that a value is in.
NEARBY = {0: 1.0, -1: 0.7, -2: 0.6, -3: 0.5, -4: 0.4, 1: 0.3}


def best_line(lines: Sequence[str], request: str, hint: str = "") -> int | None:
    wanted = dict.fromkeys(words_in(hint), HINT_WEIGHT) | dict.fromkeys(words_in(request), 1.0)
    hits = [words_in(line) & wanted.keys() for line in lines]
    frequency = Counter(word for found in hits for word in found)
    weight = {word: wanted[word] * math.log(1 + len(lines) / n) for word, n in frequency.items()}

    def score(number: int) -> float:
        closeness: dict[str, float] = {}
        for offset, share in NEARBY.items():
            if 0 <= number + offset < len(lines):
                for word in hits[number + offset]:
                    closeness.setdefault(word, share)
        return sum(weight[word] * share for word, share in closeness.items())

    candidates = [number for number, found in enumerate(hits) if found]
    # Of 'change "Old words" to "New words"', the first that the file has is the one to find.
    for phrase in _QUOTED.findall(request):
        if exact := [number for number in candidates if phrase in lines[number]]:
            return max(exact, key=score)
    return max(candidates, key=score, default=None)


def words_in(text: str) -> set[str]:
    """Whole names, and the pieces of those in snake or camel case, without a plural's ending."""
    return {word.lower().removesuffix("s") for word in _NAME.findall(text) + _PIECE.findall(text)}
