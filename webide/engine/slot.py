"""One sequence of a cache: the tokens that it holds, and how a new prompt reuses them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from webide.engine.prefix import align, align_ends
from webide.engine.runtime import Cache, Restore

Piece = Callable[[int], bytes]

FEWEST_TO_SLIDE = 32  # Moving the cache costs about as much as reading this many.


@dataclass(frozen=True, eq=False)
class Copy:
    tokens: list[int]
    restore: Restore


@dataclass(frozen=True)
class Gap:
    """The cache has the prompt's start, and holds `lifted` tokens that belong at `end`."""

    end: int
    lifted: int


class Slot:
    def __init__(self, cache: Cache, number: int, piece: Piece) -> None:
        self.cache = cache
        self.number = number
        self.tokens: list[int] = []  # The last prompt and its reply.
        self.cached = 0  # How many of those have been evaluated.
        self.checkpoint: Copy | None = None  # For a model that cannot drop its latest tokens.
        self._piece = piece

    def shared_with(self, wanted: Sequence[int]) -> int:
        return min(self.cached, self.overlap(self.tokens, wanted))

    def overlap(self, held: Sequence[int], wanted: Sequence[int]) -> int:
        return align(held, wanted, self._piece)[1]

    def copy(self) -> Copy:
        self.keep(self.cached)
        return Copy(list(self.tokens), self.cache.save(self.number))

    def restore(self, copy: Copy) -> None:
        self.tokens, self.cached = list(copy.tokens), copy.restore(self.number)

    def keep(self, length: int) -> None:
        self.cached = self.cache.truncate(self.number, length)

    def load(self, wanted: list[int], heal: bool) -> bytes:
        """Makes the prompt this sequence. Returns the bytes that healing took off its end."""
        tokens, shared = align(self.tokens, wanted, self._piece)
        if not self._leaves_room(tokens, wanted):
            tokens, shared = align(self.tokens, wanted, lambda token: b"%d," % token)
        healed = b""
        if heal and tokens != self.tokens:
            # The prefill may end inside what is usually one token, which misleads the model.
            last = self._piece(tokens[-1])
            if last.decode(errors="ignore").encode() == last:
                healed = last
                tokens.pop()
        # The last token is always evaluated, because sampling needs its logits.
        self.keep(min(shared, self.cached, len(tokens) - 1))
        if (earlier := self.checkpoint) and not self.cached:
            count = len(earlier.tokens)
            if count < len(tokens) and tokens[:count] == earlier.tokens:
                self.cached = earlier.restore(self.number)
        self.tokens = tokens
        return healed

    def slide(self, wanted: list[int]) -> Gap | None:
        """Loads a prompt that ends as this sequence does, keeping both ends of the cache."""
        tokens, start = align(self.tokens, wanted, self._piece)
        rest, tail = align_ends(self.tokens[start:], tokens[start:], self._piece)
        tokens = tokens[:start] + rest
        self.keep(min(self.cached, len(self.tokens) - 1))
        was_at, end = len(self.tokens) - tail, len(tokens) - tail
        lifted = self.cached - was_at
        worth_it = lifted >= FEWEST_TO_SLIDE and self._leaves_room(tokens, wanted)
        if not (worth_it and self.cache.lift(was_at, end)):
            return None
        self.keep(start)
        self.tokens = tokens
        return Gap(end, lifted)

    def _leaves_room(self, tokens: list[int], wanted: list[int]) -> bool:
        """The model's own spelling may be so much longer that the room measured for it is gone."""
        return len(tokens) - len(wanted) <= (self.cache.window - len(wanted)) // 2
