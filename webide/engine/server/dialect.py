"""What a kind of server must be able to do, and what serves where it cannot count tokens."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from webide.core.backend import ModelInfo, Prompt, Request
from webide.engine.server.connection import Connection

UNKNOWN_SIZE = 10**11  # A served model counts as capable unless it is known to be small.
BYTES_A_TOKEN = 2.5  # Low even for code, so that an estimate errs towards a prompt that fits.
TURN_TOKENS = 8

NO_COUNTING = "Tokens are estimated, not counted, so about a third of the window goes unused."
NO_GRAMMAR = "No grammars: the model must follow the format unaided, and is not led part by part."
NO_THINKING = "Thinking is turned off, and no ghost text is offered."
SERVERS_TEMPLATE = (
    "The server applies the chat template, so a control token in a file may be read as one, "
    "and white space at a seam may be trimmed."
)


@dataclass(frozen=True)
class Served:
    kind: str
    info: ModelInfo
    family: str = ""
    limits: tuple[str, ...] = ()  # What is degraded, for the user.
    cloud: str = ""  # The host that the server passes prompts on to.


@dataclass(frozen=True)
class Chunk:
    text: str = ""
    reading: tuple[int, int] | None = None
    generated: int | None = None  # All tokens so far, where the server says.
    evaluated: int | None = None
    cut: bool | None = None  # Set on the last chunk: whether a limit ended the turn.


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
    def stream(self, request: Request, stopped: Callable[[], bool]) -> Iterator[Chunk]: ...

    def cloud_of(self, model: str) -> str:
        """The host that runs one of the listed models in the server's place, if any does."""
        return ""

    def count_text(self, text: str) -> int:
        return int(len(text.encode(errors="replace")) / BYTES_A_TOKEN + 0.99)

    def count_prompt(self, prompt: Prompt) -> int:
        turns = [each["content"] for each in chat_messages(prompt)]
        return sum(map(self.count_text, turns)) + TURN_TOKENS * (len(turns) + 1)


def chat_messages(prompt: Prompt) -> list[dict[str, str]]:
    """Roles alternate, as many templates demand. A prefill is a last turn that is left open."""
    messages: list[dict[str, str]] = []
    for each in prompt.messages:
        if messages and messages[-1]["role"] == each.role:
            messages[-1]["content"] += f"\n\n{each.content}"
        else:
            messages.append({"role": each.role, "content": each.content})
    return messages + [{"role": "assistant", "content": prompt.prefill}] * bool(prompt.prefill)


def sampling_of(request: Request, *more: str) -> dict[str, object]:
    names = ("temperature", "top_k", "top_p", "seed", *more)
    return {name: getattr(request.sampling, name) for name in names}


def openai_chunks(events: Iterator[Any]) -> Iterator[Chunk]:
    for event in events:
        choice = (event.get("choices") or [{}])[0]
        finish = choice.get("finish_reason")
        yield Chunk(
            choice.get("delta", {}).get("content") or "",
            generated=(event.get("usage") or {}).get("completion_tokens"),
            cut=finish == "length" if finish else None,
        )
