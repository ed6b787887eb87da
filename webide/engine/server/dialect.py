"""What a kind of server must be able to do."""

import re
from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, ClassVar

from webide.core.backend import ModelInfo, Prompt, Request
from webide.core.grammar import literal
from webide.engine.server.connection import Connection, Stopped

UNKNOWN_SIZE = 10**11  # A served model counts as capable unless it is known to be small.
USUAL_WINDOW = 8192
MOST_LANES = 4
_ANY_TEXT = r"root ::= [^\x00]"


@dataclass(frozen=True)
class Served:
    kind: str
    info: ModelInfo
    family: str = ""
    limits: tuple[str, ...] = ()  # What is degraded, for the user.
    cloud: str = ""  # The host that the server passes prompts on to.
    shared_tokens: int | None = None  # The size of a cache that all its lanes may share.


@dataclass(frozen=True)
class Chunk:
    text: str = ""
    calls: tuple[Any, ...] = ()  # Structured tool calls, or fragments of them.
    is_indivisible: bool = False  # The listener gets it in one piece.
    is_thought: bool = False
    reading: tuple[int, int] | None = None
    generated: int | None = None  # All tokens so far, where the server says.
    evaluated: int | None = None
    cut: bool | None = None  # Set on the last chunk: whether a limit ended the turn.


Chunks = Generator[Chunk, None, None]


class Dialect(ABC):
    kind: ClassVar[str]

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.model = ""

    @abstractmethod
    def models(self) -> list[str] | None:
        """None if the server is of another kind."""

    @abstractmethod
    def open(self, model: str, window: int | None) -> Served:
        """`window` is the user's wish. The server's own is the most that it can be."""

    @abstractmethod
    def count_text(self, text: str) -> int: ...

    @abstractmethod
    def count_prompt(self, prompt: Prompt) -> int: ...

    @abstractmethod
    def stream(self, request: Request, stopped: Stopped) -> Chunks: ...

    def cloud_of(self, model: str) -> str:
        """The host that runs one of the listed models in the server's place, if any does."""
        return ""

    def behind(self, model: str) -> tuple["Dialect", str]:
        """Whom to speak to about a listed model, and the name that it has there."""
        return self, model


def sampling_of(request: Request, *more: str) -> dict[str, object]:
    names = ("temperature", "top_k", "top_p", "seed", *more)
    return {name: getattr(request.sampling, name) for name in names}


def grammar_after(again: str, request: Request) -> str:
    """The request's grammar, for an answer that first writes the prefill's end again."""
    if not again:
        return request.grammar or ""
    rest = request.grammar or _ANY_TEXT + ("+" if request.must_continue else "*")
    renamed = re.sub(r"(?m)^root(?= ::=)", "unhealed", rest)
    return f"root ::= {literal(again)} unhealed\n{renamed}"
