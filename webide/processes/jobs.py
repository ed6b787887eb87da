"""Runs commands. One that does not end goes on as a background job, which the user can see."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Literal

from webide.core.errors import NotFound, WebideError
from webide.core.notices import JobInfo
from webide.processes import shell
from webide.processes.addresses import served_addresses
from webide.processes.output import MAX_LIVE_CHARACTERS, Output
from webide.processes.process_tree import ProcessTree

_TAIL_CHARACTERS = 6_000
_MAX_FINISHED_JOBS = 10
_TICK_SECONDS = 0.05
_LOOK_SECONDS = 0.25
# A test may open a port for a moment, and a child may outlive its shell for a moment.
_SERVER_SECONDS = 1.5
_ORPHAN_SECONDS = 0.5

# Every ending but "exited" and "cancelled" leaves a background job.
Ending = Literal["exited", "cancelled", "timeout", "listening", "detached"]


@dataclass(frozen=True)
class CommandResult:
    ending: Ending
    output: Output
    exit_code: int | None = None
    job: int | None = None
    ports: tuple[int, ...] = ()


class _Command:
    def __init__(self, text: str, root: Path) -> None:
        try:
            self.process = shell.start(text, root)
        except (OSError, ValueError) as error:
            raise WebideError(f"Could not start the command: {error}.") from error
        self.text = text
        self.tree = ProcessTree(self.process.pid)
        self.output = Output(root)
        self.stopped = False
        self.finished = False
        self.reader = Thread(target=self._read, name="command-output", daemon=True)
        self.reader.start()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while data := pipe.read(65_536):
                started = time.monotonic()
                self.output.add(data)
                # A flood would otherwise hold the interpreter lock, and starve Stop and the server.
                time.sleep(min(3 * (time.monotonic() - started), _TICK_SECONDS))
        self.output.add(b"")

    def has_ended(self) -> bool:
        if not self.finished and self.process.poll() is not None and not self.tree.living():
            self.reader.join(_LOOK_SECONDS)  # A daemon that left the tree may hold the pipe open.
            self.finished = True
        return self.finished

    def info(self, id: int) -> JobInfo:
        finished = self.finished
        return JobInfo(
            id=id,
            command=self.text,
            running=not finished,
            exit_code=self.process.returncode if finished else None,
            output_tail=self.output.end(_TAIL_CHARACTERS),
        )

    def addresses(self) -> list[str]:
        printed = f"{self.output.live}\n{self.output.end(_TAIL_CHARACTERS)}"
        return served_addresses(printed, self.tree)

    def stop(self) -> None:
        self.stopped = True
        self.tree.end()
        self.has_ended()


class _LiveOutput:
    """Passes new output on, up to a limit, since every piece is logged and sent to browsers."""

    def __init__(self, output: Output, listener: Callable[[str], None]) -> None:
        self._output = output
        self._listener = listener
        self._sent = 0

    def flush(self) -> None:
        if text := self._output.live[self._sent :]:
            self._sent += len(text)
            full = self._sent == MAX_LIVE_CHARACTERS
            self._listener(text + "\n[The rest is not shown live.]\n" if full else text)


class Jobs:
    def __init__(self, root: Path, on_change: Callable[[], None] = lambda: None) -> None:
        self._root = root.resolve()
        self._on_change = on_change
        self._lock = Lock()
        self._ids = count(1)
        self._started = 0
        self._foreground: set[_Command] = set()
        self._background: dict[int, _Command] = {}

    def run(
        self, text: str, timeout: float, cancel: Event, on_output: Callable[[str], None]
    ) -> CommandResult:
        """Waits until the command ends or becomes a job. `on_output` runs on this thread."""
        command = _Command(text, self._root)
        with self._lock:
            self._foreground.add(command)
            self._started += 1
        try:
            live = _LiveOutput(command.output, on_output)
            ending = _wait(command, timeout, cancel, live)
            live.flush()
            if ending in ("exited", "cancelled"):
                return CommandResult(ending, command.output, command.process.returncode)
            ports = tuple(sorted(command.tree.listening_ports()))
            return CommandResult(ending, command.output, job=self._adopt(command), ports=ports)
        except BaseException:  # Ctrl-C too: in a session of its own, the command does not get it.
            command.stop()
            raise
        finally:
            with self._lock:
                self._foreground.discard(command)

    def infos(self) -> tuple[JobInfo, ...]:
        with self._lock:
            return tuple(command.info(id) for id, command in self._background.items())

    def addresses(self) -> dict[str, int]:
        """Each address at which a job serves, with that job's id."""
        with self._lock:
            running = [(id, each) for id, each in self._background.items() if not each.finished]
        return {address: id for id, command in running for address in command.addresses()}

    def watch_others(self) -> Callable[[], bool]:
        """Later says whether a job, or any command but the next, may have written since now."""
        started, before = self._started, {each: each.tree.writes() for each in self._running()}
        return lambda: (
            self._started > started + 1
            or any(
                writes is None or each.tree.writes() != writes for each, writes in before.items()
            )
        )

    def open_files(self) -> set[Path]:
        return {place for command in self._running() for place in command.tree.open_files()}

    def _running(self) -> list[_Command]:
        with self._lock:
            return [e for e in {*self._foreground, *self._background.values()} if not e.finished]

    def loopback_ports(self) -> dict[int, str]:
        return {p: host for job in self._running() for p, host in job.tree.loopback_ports().items()}

    def info(self, id: int) -> JobInfo:
        return self._job(id).info(id)

    def output(self, id: int) -> Output:
        return self._job(id).output

    def stop(self, id: int) -> None:
        self._job(id).stop()

    def _job(self, id: int) -> _Command:
        with self._lock:
            if id in self._background:
                return self._background[id]
            known = ", ".join(map(str, self._background))
        raise NotFound(f"There is no job {id}." + f" The jobs are: {known}." * bool(known))

    def stop_all(self) -> None:
        """Ends every job, and any command that is still being waited for."""
        with self._lock:
            commands = {*self._foreground, *self._background.values()}
        for command in commands:
            command.stop()

    def _adopt(self, command: _Command) -> int:
        with self._lock:
            finished = [id for id, each in self._background.items() if each.finished]
            for id in finished[:-_MAX_FINISHED_JOBS]:
                del self._background[id]
            id = next(self._ids)
            self._background[id] = command
        self._on_change()
        Thread(target=self._follow, args=(command,), name=f"job-{id}", daemon=True).start()
        return id

    def _follow(self, command: _Command) -> None:
        reported = 0
        while not command.has_ended():
            if reported != command.output.characters:
                reported = command.output.characters
                self._on_change()
            time.sleep(_LOOK_SECONDS)
        with suppress(WebideError):  # The project that ended the job may be closed by now.
            self._on_change()


def _wait(command: _Command, timeout: float, cancel: Event, live: _LiveOutput) -> Ending:
    looked = without_port = with_shell = started = time.monotonic()
    while not (command.has_ended() or command.stopped):
        live.flush()
        if cancel.wait(_TICK_SECONDS):
            command.stop()
            break
        now = time.monotonic()
        if now - looked >= _LOOK_SECONDS:
            looked = now
            if not command.tree.listening_ports():
                without_port = now
        if command.process.poll() is None:
            with_shell = now
        waits: dict[Ending, bool] = {
            "listening": now - without_port >= _SERVER_SECONDS,
            "detached": now - with_shell >= _ORPHAN_SECONDS,
            "timeout": now - started >= timeout,
        }
        for ending, over in waits.items():
            if over and not command.has_ended():
                return ending
    return "cancelled" if command.stopped else "exited"
