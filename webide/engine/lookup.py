"""Guesses the next tokens by finding where the latest ones occurred before.

Checking a batch of guesses costs a few single tokens, so it pays only while the model is copying.
The longer it has copied, the more is guessed.
"""

KEY_LENGTH = 4
# Tokens that must match, and how many are then guessed.
GUESS_LENGTHS = ((16, 15), (6, 3))


class Lookup:
    def __init__(self, tokens: list[int]) -> None:
        """`tokens` is the live sequence, which only grows."""
        self._tokens = tokens
        self._ends: dict[tuple[int, ...], list[int]] = {}
        self._indexed = KEY_LENGTH

    def guess(self) -> list[int]:
        tokens = self._tokens
        for end in range(self._indexed, len(tokens)):
            self._ends.setdefault(tuple(tokens[end - KEY_LENGTH : end]), []).append(end)
        self._indexed = max(self._indexed, len(tokens))
        earlier = self._ends.get(tuple(tokens[-KEY_LENGTH:]), [])[-8:]
        matched, end = max(((self._match(end), end) for end in earlier), default=(0, 0))
        length = next((guessed for least, guessed in GUESS_LENGTHS if matched >= least), 0)
        return tokens[end : end + length]

    def _match(self, end: int) -> int:
        length = KEY_LENGTH
        while length < min(end, 32) and self._tokens[end - length - 1] == self._tokens[-length - 1]:
            length += 1
        return length
