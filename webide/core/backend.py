"""What the agent needs from a model. Text goes in and text comes out; tokens stay inside."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from typing import Literal, Protocol

Role = Literal["system", "user", "assistant"]
# ended: the model ended its turn. complete: the grammar or the listener saw the syntax close.
StopReason = Literal["ended", "complete", "limit", "window", "cancelled"]


@dataclass(frozen=True)
class Message:
    role: Role
    content: str


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    prefill: str = ""  # The start of the assistant's turn, which generation continues.
    # With a suffix there are no messages: the model fills in between the prefill and the suffix.
    suffix: str | None = None


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.2
    min_p: float = 0.05
    repetition_penalty: float = 0.0  # Strength of the DRY sampler; 0 turns it off.
    seed: int = 0


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    max_tokens: int
    sampling: Sampling = field(default_factory=Sampling)
    grammar: str | None = None  # GBNF with a `root` rule, for the text after the prefill.
    must_continue: bool = False  # The first token may not end the turn.
    aside: bool = False  # Not the conversation's own prompt, whose cache should survive this.
    background: bool = False  # It ends as `cancelled` as soon as any other pass wants the model.
    thinking_tokens: int = 0  # How long a thinking model may think first. 0 turns thinking off.


@dataclass(frozen=True)
class Completion:
    reason: StopReason
    prompt_tokens: int
    evaluated_tokens: int  # The part of the prompt that was not in the cache.
    generated_tokens: int
    seconds: float


@dataclass(frozen=True)
class Listener:
    on_text: Callable[[str], bool]  # Gets whole characters; returns True to end the pass.
    on_reading: Callable[[int, int], None] = lambda done, total: None
    on_thinking: Callable[[str], None] = lambda text: None


@dataclass(frozen=True)
class ModelInfo:
    name: str
    window: int
    parameters: int
    fills_in_middle: bool = False
    thinks: bool = False


class Backend(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    def count_text(self, text: str) -> int: ...

    def count_prompt(self, prompt: Prompt) -> int:
        """Tokens in the prompt, once rendered with the model's chat template."""

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        """Runs one pass. It never passes the window, and returns soon after `cancel` is set."""

    def close(self) -> None: ...
