"""Shells on pseudo-terminals. They belong to the project, so they outlive a browser's tab.

A shell never waits for a viewer: its output goes into bounded scrollback, which each viewer reads
at its own pace. One that falls behind skips what has scrolled away.
"""

import codecs
import os
import queue
import secrets
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Condition, Event, Lock, Thread
from typing import Any, NamedTuple

import psutil

from webide.core.errors import Busy, NotFound, WebideError
from webide.processes import shell
from webide.processes.addresses import served_addresses
from webide.processes.process_tree import ProcessTree

MAX_TERMINALS = 16
SCROLLBACK_CHARACTERS = 300_000
_PIECE_CHARACTERS = 32_000
_MAX_WAITING_INPUTS = 1_000
_FLOOD_CHARACTERS = 1_000
_FLOOD_PAUSE_SECONDS = 0.001
_CLEAR_LINE = "\x1b" if sys.platform == "win32" else "\x05\x15"  # Escape; Ctrl-E and Ctrl-U.
_TERMINAL_VARIABLES = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}


class Piece(NamedTuple):
    text: str
    end: int  # Where to read on from.
    # A viewer has had it before, and has answered whatever it asks of a terminal.
    replay: bool


class Terminal:
    def __init__(self, root: Path, number: int, on_end: Callable[["Terminal"], None]) -> None:
        try:
            self._process = _spawn(root)
        except OSError as error:
            raise WebideError(f"Could not start {shell.interactive()[0]}: {error}") from error
        self.id = secrets.token_hex(8)
        self.number = number
        self.name = f"{Path(shell.interactive()[0]).stem} {number}"
        self.command = ""  # What Run last typed here.
        self._tree = ProcessTree(self._process.pid)
        self._changed = Condition()
        self._scrollback = ""
        self._printed = self._shown = 0  # Characters since the start.
        self._ended = False
        self._inputs: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        Thread(target=self._run, args=(on_end,), name="terminal", daemon=True).start()

    def type(self, text: str) -> None:
        """Never waits, though a program may not be reading."""
        if self._inputs.qsize() >= _MAX_WAITING_INPUTS:
            raise Busy("The program in this terminal is not reading what is typed.")
        self._inputs.put(text)

    def resize(self, rows: int, columns: int) -> None:
        with self._changed:
            if not self._ended:
                self._process.setwinsize(rows, columns)

    def read(self, start: int, cancel: Event) -> Piece | None:
        """Waits for output past `start`. None once the shell has ended, or after `stop_reading`."""
        with self._changed:
            self._changed.wait_for(lambda: self._printed > start or self._ended or cancel.is_set())
            if self._printed <= start or cancel.is_set():
                return None
            first = self._printed - len(self._scrollback)
            if start < first:  # A line's start is not in the middle of an escape sequence.
                start = first + self._scrollback.find("\n", 0, _PIECE_CHARACTERS) + 1
            replay = start < self._shown
            end = min(start + _PIECE_CHARACTERS, self._shown if replay else self._printed)
            self._shown = max(self._shown, end)
            return Piece(self._scrollback[start - first : end - first], end, replay)

    def stop_reading(self, cancel: Event) -> None:
        with self._changed:
            cancel.set()
            self._changed.notify_all()

    def addresses(self) -> list[str]:
        return served_addresses(self._scrollback, self._tree)

    def loopback_ports(self) -> dict[int, str]:
        return self._tree.loopback_ports()

    def is_busy(self) -> bool:
        """Whether a program other than the shell has the keys."""
        if sys.platform != "win32":
            with suppress(OSError):
                return os.tcgetpgrp(self._process.fd) != int(self._process.pid)
        return len(self._tree.living()) > 1

    def is_in(self, folder: Path) -> bool:
        with suppress(psutil.Error, OSError):
            return folder.samefile(psutil.Process(self._process.pid).cwd())
        return False

    def close(self) -> None:
        """Ends the shell and everything that it started."""
        self._tree.hang_up()

    def _run(self, on_end: Callable[["Terminal"], None]) -> None:
        reader = Thread(target=self._read, name="terminal-output", daemon=True)
        reader.start()
        Thread(target=self._write, name="terminal-input", daemon=True).start()
        self._process.wait()
        self.close()
        self._inputs.put(None)
        with self._changed:
            self._ended = True
            self._changed.notify_all()
        on_end(self)
        reader.join()
        with suppress(OSError):
            self._process.close()

    def _read(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                text = self._process.read(_PIECE_CHARACTERS)
                with self._changed:
                    self._scrollback = (self._scrollback + text)[-SCROLLBACK_CHARACTERS:]
                    self._printed += len(text)
                    self._changed.notify_all()
                if len(text) > _FLOOD_CHARACTERS:  # Leaves the interpreter to the server.
                    time.sleep(_FLOOD_PAUSE_SECONDS)

    def _write(self) -> None:
        with suppress(EOFError, OSError, ValueError):  # Each says that the terminal has closed.
            while (text := self._inputs.get()) is not None:
                self._process.write(text)


class Terminals:
    def __init__(self, root: Path, on_change: Callable[[], None]) -> None:
        self._root = root
        self._on_change = on_change
        self._lock = Lock()
        self._open: dict[str, Terminal] = {}

    def all(self) -> list[Terminal]:
        with self._lock:
            return list(self._open.values())

    def loopback_ports(self) -> dict[int, str]:
        return {port: host for each in self.all() for port, host in each.loopback_ports().items()}

    def get(self, id: str) -> Terminal:
        if terminal := self._open.get(id):
            return terminal
        raise NotFound("That terminal has closed.")

    def open(self) -> Terminal:
        with self._lock:
            if len(self._open) >= MAX_TERMINALS:
                raise Busy(f"{MAX_TERMINALS} terminals are open. Close one first.")
            taken = {terminal.number for terminal in self._open.values()}
            number = next(number for number in count(1) if number not in taken)
            terminal = Terminal(self._root, number, self._forget)
            self._open[terminal.id] = terminal
        self._on_change()
        return terminal

    def run(self, command: str) -> tuple[Terminal, bool]:
        """Types it at a prompt of Run's own. If it is still running: False, and no typing."""
        own = [(each, each.is_busy()) for each in self.all() if each.command]
        for each, busy in own:
            if busy and each.command.endswith(command):  # It may have had to install first.
                return each, False
        idle = next((each for each, busy in own if not busy and each.is_in(self._root)), None)
        terminal = idle or self.open()
        terminal.command = command
        terminal.type(f"{_CLEAR_LINE if idle else ''}{command}\r")
        return terminal, True

    def close(self) -> None:
        for terminal in self.all():
            terminal.close()

    def _forget(self, terminal: Terminal) -> None:
        with self._lock:
            del self._open[terminal.id]
        self._on_change()


def _spawn(root: Path) -> Any:
    """The two libraries have the same methods, in text."""
    variables = shell.environment(root) | _TERMINAL_VARIABLES
    if sys.platform == "win32":
        from winpty import PtyProcess

        return PtyProcess.spawn(shell.interactive(), cwd=str(root), env=variables)

    from ptyprocess import PtyProcessUnicode

    def heed_signals() -> None:
        # What Python or `nohup` ignores would stay ignored: Ctrl-C, or the end of a pipe.
        for name in ("SIGPIPE", "SIGINT", "SIGQUIT", "SIGHUP", "SIGXFSZ"):
            signal.signal(signal.Signals[name], signal.SIG_DFL)

    process = PtyProcessUnicode.spawn(shell.interactive(), root, variables, preexec_fn=heed_signals)
    process.decoder = codecs.getincrementaldecoder("utf-8")("replace")
    return process
