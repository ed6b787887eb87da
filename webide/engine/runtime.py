"""The token-level operations that `LocalBackend` drives: llama.cpp's, or a script's."""

from collections.abc import Callable, Sequence
from typing import Protocol

from webide.core.backend import ModelInfo, Request
from webide.engine.chat_template import ChatTemplate


class Sampler(Protocol):
    def next_token(self) -> int | None:
        """Samples from the last evaluated position. None is the end of the turn."""

    def close(self) -> None: ...


class Runtime(Protocol):
    info: ModelInfo
    template: ChatTemplate

    def tokenize(self, text: str) -> list[int]:
        """Control tokens spelled out in `text` become those tokens."""

    def piece(self, token: int) -> bytes:
        """The token's bytes. A control token's piece is unlike any text."""

    def evaluate(self, tokens: Sequence[int], interrupted: Callable[[], bool] | None) -> bool:
        """Adds tokens to the cache. False if interrupted, with some of them perhaps added."""

    def truncate(self, length: int) -> int:
        """Keeps at most `length` cached tokens, and says how many it could keep."""

    def sampler(self, request: Request, first_bytes: bytes) -> Sampler:
        """The first token that it samples starts with `first_bytes`."""

    def close(self) -> None: ...
