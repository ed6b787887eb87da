"""One run's surroundings, and the single way in which it calls the model."""

import random
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from threading import Event
from typing import Protocol

from webide.agent.instructions import instructions_for, is_guided
from webide.agent.page_checks import PageChecks
from webide.context.budget import Budget
from webide.core import events
from webide.core.backend import Backend, Completion, Listener, Message, Prompt, Request, Sampling
from webide.core.errors import Cancelled, WebideError
from webide.core.history import History
from webide.core.notices import Activity, Progress
from webide.core.outcome import Approval
from webide.core.state import State
from webide.settings import Settings
from webide.workspace.files import Workspace
from webide.workspace.jobs import Jobs

PROGRESS_SECONDS = 0.5
MAX_KNOWN_PATHS = 2_000


class Unfinishable(WebideError):
    """The run must end before its work does. It can be resumed."""


class Journal(Protocol):
    state: State

    def commit(self, event: events.Event) -> None: ...

    def show(self, progress: Progress) -> None: ...

    def approve(self, approval: Approval) -> bool:
        """Blocks until the user answers, or stops the run."""


@dataclass(frozen=True)
class Doing:
    activity: Activity
    text: str


@dataclass
class Run:
    journal: Journal
    backend: Backend
    workspace: Workspace
    jobs: Jobs
    settings: Settings
    cancel: Event
    pages: PageChecks
    answers: dict[str, str] = field(init=False, default_factory=dict)  # To questions asked once.
    _seeds: random.Random = field(init=False)
    _paths: list[str] | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self._seeds = random.Random(self.settings.seed)

    @property
    def history(self) -> History:
        return self.journal.state.history

    @property
    def generated_tokens(self) -> int:
        return self.journal.state.tally.counts["generated_tokens"]

    @cached_property
    def budget(self) -> Budget:
        return Budget(self.backend.info.window, self.backend)

    @cached_property
    def guided(self) -> bool:
        return is_guided(self.backend.info, self.settings)

    @cached_property
    def instructions(self) -> tuple[Message, ...]:
        return instructions_for(self.backend, self.settings)

    @property
    def paths(self) -> list[str]:
        """The files nearest the root. The tree is walked again only after a command."""
        if self._paths is None:
            self._paths = self.workspace.walk(MAX_KNOWN_PATHS)
        return self._paths

    def commit(self, event: events.Event) -> None:
        self.journal.commit(event)
        match event:
            case events.CallStarted(tool="run_command"):
                self._paths = None
            case events.CallFinished() if (
                change := event.outcome.change
            ) and self._paths is not None:
                self._paths += [] if change.path in self._paths else [change.path]

    def show(self, doing: Doing) -> None:
        tokens = self.journal.state.context_tokens
        self.journal.show(Progress(activity=doing.activity, text=doing.text, context_tokens=tokens))

    def generate(
        self,
        prompt: Prompt,
        doing: Doing,
        on_text: Callable[[str], bool],
        *,
        max_tokens: int,
        temperature: float,
        repetition_penalty: float = 0.0,
        grammar: str | None = None,
        must_continue: bool = False,
        aside: bool = False,
    ) -> Completion:
        """One logged pass. Raises `Cancelled` on Stop."""
        left = self.settings.run_tokens - self.generated_tokens
        if left <= 0:
            raise Unfinishable(
                f"The run's budget of {self.settings.run_tokens:,} tokens is spent. "
                "Resume, or raise WEBIDE_RUN_TOKENS."
            )
        sampling = Sampling(
            temperature=temperature,
            repetition_penalty=repetition_penalty,
            seed=self._seeds.getrandbits(31),
        )
        request = Request(prompt, min(max_tokens, left), sampling, grammar, must_continue, aside)
        meter = _Meter(self.journal, doing, self.backend.count_prompt(prompt), on_text)
        completion = self.backend.generate(
            request, Listener(meter.on_text, meter.on_reading), self.cancel
        )
        self.commit(events.PassFinished(**asdict(completion)))
        if completion.reason == "cancelled":
            raise Cancelled
        return completion


class _Meter:
    """Turns a pass's callbacks into a few reports of progress a second."""

    def __init__(
        self, journal: Journal, doing: Doing, prompt_tokens: int, on_text: Callable[[str], bool]
    ) -> None:
        self._journal = journal
        self._doing = doing
        self._prompt_tokens = prompt_tokens
        self._on_text = on_text
        self._tokens = 0
        self._first = self._shown = 0.0

    def on_reading(self, done: int, total: int) -> None:
        if total > 2:  # A seam reads a token or two, which is not worth a change of line.
            self._show(Doing("reading_prompt", "Reading the prompt"), fraction=done / total)

    def on_text(self, text: str) -> bool:
        now = time.monotonic()
        self._first = self._first or now
        if now - self._shown >= PROGRESS_SECONDS:
            self._shown = now
            rate = self._tokens / (now - self._first) if now > self._first else None
            self._show(self._doing, tokens_per_second=rate)
        self._tokens += 1
        return self._on_text(text)

    def _show(self, doing: Doing, **figures: float | None) -> None:
        tokens = self._prompt_tokens + self._tokens
        self._journal.show(
            Progress(activity=doing.activity, text=doing.text, context_tokens=tokens, **figures)
        )
