"""Plays a case's turns through the same objects that the browser and `webide run` drive."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any, cast

from webide.conversation.runner import Runner
from webide.core import events
from webide.core.backend import Backend, Completion, Listener, Request
from webide.core.errors import WebideError
from webide.core.state import State
from webide.engine.fixed_source import FixedSource
from webide.evals.fixture import Case, HandEdit
from webide.evals.trial import Exchange, Files, Pass, Trial
from webide.files.workspace import Workspace
from webide.settings import Settings
from webide.wiring import open_project

PREFILL_CHARACTERS = 200
_BY_PRODUCTS = {".webide", "__pycache__", ".pytest_cache"}

RUNNING = ("command", "checks")  # The questions that `--yes` answers.


class _Recorder:
    """Lends a backend to one project, which may not close it, and notes every pass."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.passes: list[Pass] = []
        self.shown: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._backend, name)

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        pieces: list[str] = []
        self.shown.update(message.content for message in request.prompt.messages)

        def on_text(text: str) -> bool:
            pieces.append(text)
            return listener.on_text(text)

        completion = self._backend.generate(request, replace(listener, on_text=on_text), cancel)
        prefill_end = request.prompt.prefill[-PREFILL_CHARACTERS:]
        said = {"prefill_end": prefill_end, "text": "".join(pieces)}
        self.passes.append(Pass(completion=completion, thinking=request.prompt.thinking, **said))
        return completion

    def close(self) -> None:
        """The next case needs the model too."""


def play(
    case: Case,
    backend: Backend,
    settings: Settings,
    scratch: Path,
    yes: bool,
    script: Callable[[Trial], Iterable[str]] | None = None,
) -> Trial:
    """The project and its history are made in `scratch`. `yes` approves commands.

    A `script` stands in for the case's turns, and may choose each by what has happened so far.
    """
    trial = Trial(scratch / "project", backend.info.window)
    plant(case, trial.root)
    settings = settings.model_copy(update={"home": scratch / "home"})
    recorder = _Recorder(backend)
    source = FixedSource(cast(Backend, recorder))
    may_run = yes and not case.only_first_action
    with closing(open_project(trial.root, settings, source)) as project:
        project.trust.grant_for_process()
        runner = project.new_conversation()
        runner.approver = lambda asked: "once" if may_run and asked.kind in RUNNING else "deny"
        runner.conversation.follow(lambda event: trial.last.log.append(event))
        for number, turn in enumerate(script(trial) if script else case.turns, start=1):
            if isinstance(turn, str):
                if case.only_first_action and number == len(case.turns):
                    _stop_at_first_action(runner)
                _exchange(runner, turn, trial, recorder)
            elif fault := _edit_by_hand(project.workspace, turn):
                trial.interruption = f"turn {number}: {fault}"
                break
    with closing(open_project(trial.root, settings, source)) as reopened:
        replayed = reopened.conversation(runner.conversation.id).state
        trial.replay_differences = differences(runner.state, replayed)
    return trial


def differences(live: State, replayed: State) -> list[str]:
    """The names of the parts that differ."""

    def contents(part: object) -> object:
        return getattr(part, "__dict__", part)

    theirs = vars(replayed)
    return [name for name, part in vars(live).items() if contents(part) != contents(theirs[name])]


def plant(case: Case, root: Path) -> None:
    root.mkdir()
    for path, text in case.seed_texts().items():
        try:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(text.encode())
        except OSError as error:
            raise WebideError(f"{case.name}: cannot create {path}: {error.strerror}.") from error


def _stop_at_first_action(runner: Runner) -> None:
    def follow(event: events.Event) -> None:
        if isinstance(event, events.CallStarted | events.ReplyStarted):
            runner.stop()

    runner.conversation.follow(follow)


def _exchange(runner: Runner, request: str, trial: Trial, recorder: _Recorder) -> None:
    exchange = Exchange(before=read_files(trial.root))
    trial.exchanges.append(exchange)
    recorder.passes, recorder.shown = exchange.passes, exchange.shown
    runner.send(request)
    while not runner.wait(1):  # Without a time-out, Windows would not deliver Ctrl-C.
        pass
    if runner.state.running:
        raise WebideError("The run could not be logged to its end. Is the disk full?")
    exchange.after = read_files(trial.root)
    exchange.todos = runner.state.history.todos


def _edit_by_hand(workspace: Workspace, edit: HandEdit) -> str:
    """Returns why it cannot be done, if it cannot."""
    try:
        file = workspace.read(edit.edit)
        if (count := file.text.count(edit.old)) != 1:
            return f"{edit.edit} holds {edit.old!r} {count} times, not once."
        text = file.text.replace(edit.old, edit.new)
        workspace.write(edit.edit, text, base=file.hash, author="user")
    except WebideError as error:
        return str(error)
    return ""


def read_files(root: Path) -> Files:
    paths = (path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file())
    return {
        p.as_posix(): (root / p).read_bytes() for p in paths if _BY_PRODUCTS.isdisjoint(p.parts)
    }
