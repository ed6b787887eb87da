"""One budget for every prompt. Reserves are shares of the window, never fixed numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from webide.core.backend import Prompt

LONGEST_TOKEN = 20  # In characters, as a text's mean.


class TokenCounter(Protocol):
    def count_text(self, text: str) -> int: ...

    def count_prompt(self, prompt: Prompt) -> int: ...


@dataclass(frozen=True)
class Budget:
    window: int
    counter: TokenCounter

    @property
    def least_room(self) -> int:
        """A pass does not start with less room than this to generate in."""
        return self.window // 16

    @property
    def working_room(self) -> int:
        """History is compacted when it leaves less room than this."""
        return self.window // 8

    def room_after(self, prompt: Prompt) -> int:
        return self.window - self.counter.count_prompt(prompt)

    def fits(self, text: str, tokens: int) -> bool:
        return self.counter.count_text(text) <= tokens

    def within(self, tokens: int) -> Callable[[str], bool]:
        """Like `fits`, for texts of any size: one that is far too long is not counted."""
        return lambda text: len(text) <= LONGEST_TOKEN * tokens and self.fits(text, tokens)


def most(limit: int, acceptable: Callable[[int], bool]) -> int:
    """The largest count up to `limit` that is acceptable, or 0. Fewer must never be worse."""
    if acceptable(limit):
        return limit
    low, high = 0, limit
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if acceptable(middle) else (low, middle)
    return low
