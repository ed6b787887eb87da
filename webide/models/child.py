"""Runs long work in a process tree that ends on cancellation, and when webide itself is killed.

The command runs under a supervisor, this module as a program, which waits for the end of its
standard input. That comes when webide closes the pipe or dies, on every system.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import psutil

from webide.core.errors import Cancelled

POLL_SECONDS = 0.1


def python_module(module: str) -> list[str]:
    # -P keeps the user's project, our working folder, from shadowing installed packages.
    return [sys.executable, "-P", "-X", "utf8", "-m", module]


def run_child(
    command: list[str], scratch: Path, on_line: Callable[[str], None], cancel: Event
) -> int:
    """Returns the exit status. `scratch` is the command's temporary folder, removed on a kill."""
    with subprocess.Popen(
        [*python_module(__name__), str(scratch), *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)),
        encoding="utf-8",
        errors="replace",
        start_new_session=True,  # Ctrl-C is for webide, which then cancels in good order.
    ) as supervisor:
        assert supervisor.stdout
        Thread(target=_relay, args=(cancel, supervisor), daemon=True).start()
        try:
            for line in supervisor.stdout:
                on_line(line.rstrip())
        except BaseException:
            _abandon(supervisor)
            supervisor.wait()
            raise
        status = supervisor.wait()
    if cancel.is_set():
        raise Cancelled("Cancelled.")
    return status


@contextmanager
def exclusively(lock_file: Path, on_wait: Callable[[], None], cancel: Event) -> Iterator[None]:
    """Keeps two webide processes from doing the same work at once."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=POLL_SECONDS)
        except Timeout:
            if cancel.is_set():
                raise Cancelled("Cancelled.") from None
            on_wait()
    try:
        yield
    finally:
        lock.release()


def _relay(cancel: Event, supervisor: subprocess.Popen[str]) -> None:
    while supervisor.returncode is None:
        if cancel.wait(POLL_SECONDS):
            _abandon(supervisor)
            return


def _abandon(supervisor: subprocess.Popen[str]) -> None:
    assert supervisor.stdin
    supervisor.stdin.close()


def _kill_tree(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.suspend()  # So that it starts no child after they are listed.
        for child in process.children():
            _kill_tree(child)
        process.kill()


def _supervise(scratch: str, command: list[str]) -> int:
    child = psutil.Popen(command, stdin=subprocess.DEVNULL)
    abandoned = Event()

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        abandoned.set()
        _kill_tree(child)

    Thread(target=watch, daemon=True).start()
    status = child.wait()
    if abandoned.is_set():
        shutil.rmtree(scratch, ignore_errors=True)
    return 1 if status is None else int(status)


if __name__ == "__main__":
    sys.exit(_supervise(sys.argv[1], sys.argv[2:]))
