"""Guesses the next tokens by finding where the latest ones occurred before.

Checking a batch of guesses costs more than one token, so it pays only while the model is copying.
Every guess is scored against the token that comes, also when it was not worth checking, and the
length is chosen from those odds and this machine's costs.
"""

from collections.abc import Mapping

KEY_LENGTH = 2
LONGEST_MATCH = 16
PLACES_COMPARED = 12
PRIOR_WEIGHT = 6
MEMORY = 0.98
LEAST_GAIN = 1.1


class Odds:
    """How often the token after a match of each length was the one that came."""

    def __init__(self, batch_costs: Mapping[int, float]) -> None:
        self._costs = batch_costs
        self._hits = [0.0] * (LONGEST_MATCH + 1)
        self._trials = [0.0] * (LONGEST_MATCH + 1)

    def note(self, matched: int, hit: bool) -> None:
        self._hits[matched] = self._hits[matched] * MEMORY + hit
        self._trials[matched] = self._trials[matched] * MEMORY + 1

    def best_length(self, matched: int, available: int) -> int:
        """The number of guesses that gives the most tokens for its time, which may be none."""
        best, best_rate = 0, LEAST_GAIN
        expected = all_right = 1.0
        for length in range(1, min(available + 1, max(self._costs))):
            all_right *= self._chance(min(matched + length - 1, LONGEST_MATCH))
            expected += all_right
            if (cost := self._costs.get(length + 1)) and expected / cost > best_rate:
                best, best_rate = length, expected / cost
        return best

    def _chance(self, matched: int) -> float:
        prior = (matched - 1) / (matched + 0.5)
        return (self._hits[matched] + prior * PRIOR_WEIGHT) / (self._trials[matched] + PRIOR_WEIGHT)


class Lookup:
    def __init__(self, tokens: list[int], odds: Odds) -> None:
        """`tokens` is the live sequence, which only grows."""
        self._tokens = tokens
        self._odds = odds
        self._ends: dict[tuple[int, ...], list[int]] = {}
        self._indexed = KEY_LENGTH
        self._matched = self._end = 0

    def follow(self) -> None:
        """Call it after each new token."""
        tokens = self._tokens
        if self._matched:
            hit = tokens[self._end] == tokens[-1]
            self._odds.note(self._matched, hit)
            if hit and self._matched == LONGEST_MATCH:
                self._end += 1  # A copy goes on from its own source, though others look alike.
                return
        for end in range(self._indexed, len(tokens)):
            self._ends.setdefault(tuple(tokens[end - KEY_LENGTH : end]), []).append(end)
        self._indexed = max(self._indexed, len(tokens))
        earlier = self._ends.get(tuple(tokens[-KEY_LENGTH:]), [])[-PLACES_COMPARED:]
        self._matched, self._end = max(((self._match(end), end) for end in earlier), default=(0, 0))

    def guess(self) -> list[int]:
        if not self._matched:
            return []
        length = self._odds.best_length(self._matched, len(self._tokens) - self._end)
        return self._tokens[self._end : self._end + length]

    def _match(self, end: int) -> int:
        tokens, length = self._tokens, KEY_LENGTH
        while length < min(end, LONGEST_MATCH) and tokens[end - length - 1] == tokens[-length - 1]:
            length += 1
        return length
