"""One run's surroundings, and the single way in which it calls the model."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from hashlib import sha256
from math import inf
from threading import Event, Lock
from typing import Protocol

from webide.agent.instructions import instructions_for
from webide.agent.page_checks import PageChecks
from webide.agent.policy import Policy, policy_for
from webide.agent.silence import Silence
from webide.agent.verify.verdict import Change
from webide.checks.tests.bench import TestBench
from webide.checks.tests.results import TestRun
from webide.code.servers import LanguageServers
from webide.context.budget import Budget
from webide.core import events
from webide.core.backend import (
    Backend,
    Completion,
    Doubt,
    Listener,
    Message,
    Prompt,
    Request,
    Sampling,
)
from webide.core.errors import Cancelled, WebideError
from webide.core.history import FILE_TOOLS, History
from webide.core.notices import Activity, Progress
from webide.core.outcome import Approval, Question
from webide.core.project_events import FilesRevised
from webide.core.state import State
from webide.files.trash import Trash
from webide.files.workspace import Workspace
from webide.memory.project_memory import Memory
from webide.processes.jobs import Jobs
from webide.settings import Settings
from webide.tools.mcp.servers import McpTools
from webide.tools.registry import READ_ONLY

PROGRESS_SECONDS = 0.5
MAX_KNOWN_PATHS = 2_000


class Unfinishable(WebideError):
    """The run must end before its work does. It can be resumed."""


class Journal(Protocol):
    state: State
    trash: Trash

    def commit(self, event: events.Event) -> None: ...

    def show(self, progress: Progress) -> None: ...

    def approve(self, approval: Approval) -> bool:
        """Blocks until the user answers, or stops the run."""

    def ask(self, question: Question) -> str:
        """Blocks until the user answers. Raises `Cancelled` on Stop."""

    def may_run_checks(self) -> bool:
        """Whether the project's code may be run in the sandbox. It may ask the user."""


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
    memory: Memory
    mcp: McpTools
    language_servers: LanguageServers
    guidance: str = field(init=False, default="")  # For the file being written: see `recall`.
    answers: dict[object, str] = field(init=False, default_factory=dict)  # To questions asked once.
    asking: Lock = field(init=False, default_factory=Lock)  # Parts are written side by side.
    thought: str = field(init=False, default="")  # Of the turn in progress. History never has it.
    test_runs: dict[object, TestRun] = field(init=False, default_factory=dict)  # Before a change.
    checked_change: Change | None = field(init=False, default=None)  # The latest, as a whole.
    may_check: bool | None = field(init=False, default=None)  # None until that has been asked.
    unrun: str = field(init=False, default="")  # Why the model's last call was not run.
    left_out: str = field(init=False, default="")  # A small model's second change to one file.
    _allowed: tuple[float, float] = field(init=False, default=(inf, inf))  # Tokens, and a time.
    _noted: set[events.NoteAdded] = field(init=False, default_factory=set)
    _asked: Counter[bytes] = field(init=False, default_factory=Counter)
    _paths: list[str] | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        seed = self.settings.seed
        self._seed = random.getrandbits(31) if seed is None else seed
        self._silence = Silence(self.cancel, self.settings.silence_seconds)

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
    def policy(self) -> Policy:
        return policy_for(self.backend.info, self.settings)

    @cached_property
    def bench(self) -> TestBench:
        """It makes its scratch copy at its first use."""
        return TestBench(self.workspace.root, self.cancel)

    @cached_property
    def instructions(self) -> tuple[Message, ...]:
        return instructions_for(self.backend, self.settings)

    @property
    def paths(self) -> list[str]:
        """The files nearest the root. The tree is walked again only after commands and the like."""
        if self._paths is None:
            self._paths = self.workspace.walk(MAX_KNOWN_PATHS)
        return self._paths

    def commit(self, event: events.Event) -> None:
        self.journal.commit(event)
        match event:
            case events.CallStarted() if event.tool not in (*FILE_TOOLS, *READ_ONLY):
                self._paths, self.test_runs = None, {}
            case FilesRevised():
                self._paths, self.test_runs = None, {} if event.relocations else self.test_runs
            case events.CallFinished() if (
                change := event.outcome.change
            ) and self._paths is not None:
                self._paths += [] if change.path in self._paths else [change.path]

    def peek(self, path: str) -> str:
        """Empty for a file that is gone, or is no text."""
        try:
            return self.workspace.peek(path)
        except WebideError:
            return ""

    def version(self, hash: str | None) -> str | None:
        return self.workspace.version_text(hash) if hash else None

    def may_run_checks(self) -> bool:
        if self.may_check is None:
            self.may_check = self.journal.may_run_checks()
        return self.may_check

    @contextmanager
    def allowance(self, tokens: int, seconds: float) -> Iterator[None]:
        """What one task may spend."""
        self._allowed = self.generated_tokens + tokens, time.monotonic() + seconds
        try:
            yield
        finally:
            self._allowed = inf, inf

    def affordable(self, tokens: int) -> int:
        return int(min(tokens, self._allowed[0] - self.generated_tokens))

    def can_afford(self, tokens: int, seconds: float = 0.0) -> bool:
        most, deadline = self._allowed
        return self.generated_tokens + tokens <= most and time.monotonic() + seconds <= deadline

    def note_once(self, title: str, text: str = "") -> None:
        if (note := events.NoteAdded(title=title, text=text)) not in self._noted:
            self._noted.add(note)
            self.commit(note)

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
        side_call: bool = False,
        parallel: bool = False,
        slides: bool = False,
        variant: int = 0,
    ) -> Completion:
        """One logged pass. Raises `Cancelled` on Stop. Each `variant` has seeds of its own."""
        left = self.settings.run_tokens - self.generated_tokens
        if left <= 0:
            raise Unfinishable(
                f"The run's budget of {self.settings.run_tokens:,} tokens is spent. "
                "Resume, or raise WEBIDE_RUN_TOKENS."
            )
        sampling = Sampling(
            temperature=temperature,
            repetition_penalty=repetition_penalty,
            seed=self._seed_for(prompt, variant),
        )
        request = Request(
            prompt,
            min(max_tokens, left),
            sampling,
            grammar,
            must_continue,
            side_call,
            parallel=parallel,
            slides=slides,
        )
        meter = _Meter(self.journal, doing, self.backend.count_prompt(prompt), on_text)
        listener = self._silence.hearing(Listener(meter.on_text, meter.on_reading))
        completion = self.backend.generate(request, listener, self._silence)
        self.commit(events.PassFinished(**asdict(completion)))
        if completion.reason == "cancelled" and self._silence.timed_out:
            raise Unfinishable(
                f"The model was silent for {self.settings.silence_seconds} s. "
                "Resume, or raise the time-out in the settings."
            )
        if completion.reason == "cancelled":
            raise Cancelled
        return completion

    def doubts(self, prompt: Prompt, text: str, doing: Doing) -> list[Doubt]:
        """Where the model would have written `text` otherwise, the strongest first."""
        self.show(doing)
        found: list[Doubt] = []
        listener = Listener(lambda text: True, on_doubt=found.append)
        request = Request(prompt, 0, side_call=True, review=text)
        completion = self.backend.generate(request, listener, self.cancel)
        self.commit(events.PassFinished(**asdict(completion)))
        if completion.reason == "cancelled":
            raise Cancelled
        return sorted(found, key=lambda doubt: -doubt.chance)

    def _seed_for(self, prompt: Prompt, variant: int) -> int:
        """It does not depend on the order in which parts that run side by side ask for theirs."""
        key = sha256(ascii(prompt).encode() + bytes(variant)).digest()
        self._asked[key] += 1
        return random.Random(f"{self._seed} {self._asked[key]} {key.hex()}").getrandbits(31)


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
