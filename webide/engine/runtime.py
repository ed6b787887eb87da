"""The token-level operations that `LocalBackend` drives: llama.cpp's, or a script's."""

from collections.abc import Callable, Sequence
from typing import Protocol

from webide.core.backend import ModelInfo, Request
from webide.engine.chat_template import ChatTemplate


class Sampler(Protocol):
    def next_token(self, row: int) -> int | None:
        """Samples after the `row`th of the tokens last evaluated. None is the end of the turn."""

    def close(self) -> None: ...


class Runtime(Protocol):
    info: ModelInfo
    template: ChatTemplate
    can_speculate: bool  # Whether tokens that were evaluated on a guess can be dropped cheaply.

    def tokenize(self, text: str) -> list[int]:
        """Control tokens spelled out in `text` become those tokens."""

    def piece(self, token: int) -> bytes:
        """The token's bytes. A control token's piece is unlike any text."""

    def read(self, tokens: Sequence[int], interrupted: Callable[[], bool]) -> bool:
        """Adds prompt tokens to the cache. False if interrupted, with some perhaps added."""

    def advance(self, tokens: Sequence[int]) -> None:
        """Adds a few tokens to the cache, with logits for each."""

    def save(self) -> Callable[[], int]:
        """Copies the cache. The function puts the copy back, and says how many tokens it has."""

    def truncate(self, length: int) -> int:
        """Keeps at most `length` cached tokens, and says how many it could keep."""

    def sampler(self, request: Request, prompt: Sequence[int], first_bytes: bytes) -> Sampler:
        """The first token that it samples starts with `first_bytes`."""

    def close(self) -> None: ...
