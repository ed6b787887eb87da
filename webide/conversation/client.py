"""One browser tab's connection to a project: commands in, notices out."""

from collections.abc import Callable
from typing import Protocol, assert_never

from webide.conversation.runner import ELSEWHERE, Runner
from webide.core import commands
from webide.core.errors import Busy, WebideError
from webide.core.notices import CommandFailed, Notice
from webide.core.setup import BackendSource
from webide.processes.jobs import Jobs


class Host(Protocol):
    jobs: Jobs
    backends: BackendSource

    @property
    def busy(self) -> bool: ...

    def conversation(self, id: str | None = None) -> Runner: ...

    def new_conversation(self) -> Runner: ...


class Client:
    def __init__(
        self, host: Host, send: Callable[[Notice], None], disconnect: Callable[[], None]
    ) -> None:
        self._host = host
        self._send = send
        self._disconnect = disconnect
        self._runner: Runner | None = None
        self._unwatch: Callable[[], None] = lambda: None

    def handle(self, command: commands.Command) -> None:
        try:
            self._carry_out(command)
        except WebideError as error:
            self._send(CommandFailed(command=command.type, message=str(error)))

    def close(self) -> None:
        self._unwatch()
        self._disconnect()

    def _carry_out(self, command: commands.Command) -> None:
        match command:
            case commands.OpenConversation():
                self._open(self._host.conversation(command.conversation))
            case commands.NewConversation():
                self._open(self._host.new_conversation())
            case commands.SendMessage():
                runner, message = self._current(), (command.text, command.references, command.mode)
                if not runner.steer(*message):
                    runner.send(*message)
            case commands.WithdrawMessage():
                self._current().withdraw(command.id)
            case commands.ResumeRun():
                self._current().send(None, mode=command.mode)
            case commands.KeepAttempt():
                self._current().send(None, mode=command.mode, keeps=command.number)
            case commands.StopRun():
                self._stop(self._current())
            case commands.CompactHistory():
                self._current().compact()
            case commands.AnswerApproval():
                self._current().answer(command.id, command.answer)
            case commands.AnswerQuestion():
                self._current().answer_question(command.id, command.text)
            case commands.SetTodos():
                self._current().set_todos(command.todos)
            case commands.StopJob():
                self._host.jobs.stop(command.job)
            case commands.CancelDownload():
                self._host.backends.cancel()
            case _:
                assert_never(command)

    def _stop(self, runner: Runner) -> None:
        runner.stop()
        runner.refresh()
        with runner.conversation.lock:
            if runner.state.running and not runner.running:
                raise Busy(f"{ELSEWHERE} Stop it there.")

    def _current(self) -> Runner:
        return self._runner or self._open(self._host.conversation())

    def _open(self, runner: Runner) -> Runner:
        self._unwatch()
        self._runner = runner
        self._unwatch = runner.conversation.watch(self._send)
        if not self._host.busy:
            runner.warm()
        return runner
