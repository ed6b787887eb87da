"""A project's language servers. Each starts on first need, and only in a trusted folder."""

import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock, Thread
from typing import Literal

from webide.code import catalog
from webide.code.catalog import Kind
from webide.code.connection import NoAnswer, TooSlow
from webide.code.server import LanguageServer
from webide.core.errors import WebideError
from webide.core.record import Record
from webide.files.workspace import Workspace
from webide.processes import shell
from webide.processes.listing import is_environment
from webide.settings import Settings

SECONDS = 60.0  # For one question. The first waits while the server reads the project.
MOST_STARTS = 3  # A server that has ended this often is left alone until the user restarts it.
MOST_FRESH = 8
MAX_CHARACTERS = 1_000_000
PACKAGES_SECONDS = 2.0  # Between looks at what is installed. The file watcher leaves that out.

State = Literal["available", "untrusted", "installable", "missing", "failed"]
Packages = tuple[tuple[Path, int], ...]  # Folders, and when each last gained or lost something.


class Status(Record):
    name: str
    extensions: tuple[str, ...]
    state: State
    reason: str = ""


class LanguageServers:
    def __init__(
        self,
        workspace: Workspace,
        settings: Callable[[], Settings],
        is_trusted: Callable[[], bool],
        on_change: Callable[[], None],
    ) -> None:
        self.workspace = workspace
        self.settings = settings
        self.is_trusted = is_trusted
        self._on_change = on_change
        self._lock = Lock()
        self._started: dict[Kind, tuple[LanguageServer, Future[None]]] = {}
        self._starts: Counter[Kind] = Counter()
        self._fresh: list[str] = []
        self._packages: Packages = ()
        self._is_closed = False

    def kind_for(self, path: str) -> Kind | None:
        found = catalog.kinds(self.settings())
        return next((each for each in found if catalog.extension(path) in each.extensions), None)

    def statuses(self) -> list[Status]:
        is_trusted = self.is_trusted()
        return [self._status(kind, is_trusted) for kind in catalog.kinds(self.settings())]

    @contextmanager
    def seeing(
        self, path: str, texts: Mapping[str, str], seconds: float = SECONDS
    ) -> Iterator[LanguageServer]:
        """The server for `path`, with `texts` laid over the disk. Raises `NoAnswer`."""
        deadline = time.monotonic() + seconds
        if not (kind := self.kind_for(path)):
            raise NoAnswer(f"No language server reads {path}. Add one in the settings.")
        if len(texts.get(path, "")) > MAX_CHARACTERS:
            raise NoAnswer(f"{path} is too large for a language server.")
        server, initialized = self._running(kind)
        try:
            initialized.result(seconds)
        except TimeoutError:
            raise TooSlow("The language server is still starting.") from None
        # Some servers watch the disk themselves, and would learn of a save only a moment later.
        fresh = [each for each in self._fresh if each not in texts]
        own = {
            each: text
            for each, text in (self.read(kind, fresh) | dict(texts)).items()
            if catalog.extension(each) in kind.extensions and len(text) <= MAX_CHARACTERS
        }
        with server.seeing(own, deadline - time.monotonic()):
            yield server

    def read(self, kind: Kind, paths: Iterable[str]) -> dict[str, str]:
        """The saved text of those files that are of this kind."""
        texts = {}
        for path in paths:
            if catalog.extension(path) in kind.extensions:
                with suppress(WebideError):
                    texts[path] = self.workspace.peek(path)
        return texts

    def disk_changed(self, paths: Iterable[str]) -> None:
        """It does not block."""
        changed, started = list(paths), list(self._started.values())
        if started:
            self._fresh = list(dict.fromkeys([*changed, *self._fresh]))[:MOST_FRESH]
        for server, initialized in started:
            if initialized.done():
                server.disk_changed(changed)

    def restart(self) -> None:
        """Ends every server. Each starts again when it is next needed."""
        with self._lock:
            started, self._started = self._started, {}
            self._starts.clear()
        for server, _ in started.values():
            server.connection.close()
        if not self._is_closed:
            self._on_change()

    def close(self) -> None:
        self._is_closed = True
        self.restart()

    def python_environment(self) -> Path | None:
        root = self.workspace.root
        folders = [root / ".venv", root / "venv", *sorted(root.glob("*/"))]
        return next(filter(is_environment, folders), None)

    def _status(self, kind: Kind, is_trusted: bool) -> Status:
        def status(state: State, reason: str = "") -> Status:
            return Status(name=kind.name, extensions=kind.extensions, state=state, reason=reason)

        if not is_trusted:
            return status("untrusted", "Language servers run only in a trusted folder.")
        if not catalog.find_program(kind.command[0], self.settings().home):
            if not kind.needs_node:
                return status("missing", f"The language server {kind.command[0]} was not found.")
            if not shutil.which("npm"):
                return status("missing", f"The language server for {kind.name} needs Node.js.")
            return status("installable", f"The language server for {kind.name} is not installed.")
        if self._starts[kind] >= MOST_STARTS and not self._is_alive(kind):
            return status("failed", f"The language server for {kind.name} keeps ending.")
        return status("available")

    def _is_alive(self, kind: Kind) -> bool:
        started = self._started.get(kind)
        return started is not None and not started[0].connection.ended.is_set()

    def _running(self, kind: Kind) -> tuple[LanguageServer, Future[None]]:
        status = self._status(kind, self.is_trusted())
        if status.state == "untrusted" and self._started:  # Taken back by another webide.
            self.restart()
        if status.state != "available":
            raise NoAnswer(status.reason)
        if kind.name == "Python":
            self._follow_packages(kind)
        with self._lock:
            if self._is_closed:
                raise NoAnswer("The project is closed.")
            if not self._is_alive(kind):
                self._starts[kind] += 1
                self._started[kind] = self._start(kind)
            return self._started[kind]

    def _follow_packages(self, kind: Kind) -> None:
        """The server reads the environment once, and would call a new package missing."""
        with suppress(OSError):  # It is being removed.
            folder = self.python_environment()
            places = ("lib/*/site-packages", "Lib/site-packages")
            folders = [folder, *(f for each in places for f in folder.glob(each))] if folder else []
            had, self._packages = self._packages, tuple((f, f.stat().st_mtime_ns) for f in folders)
            if had != self._packages and kind in self._started:
                self.restart()

    def _start(self, kind: Kind) -> tuple[LanguageServer, Future[None]]:
        root = self.workspace.root
        program = catalog.find_program(kind.command[0], self.settings().home) or kind.command[0]
        environment = shell.environment(root)
        if folder := self.python_environment():
            is_virtual = (folder / "pyvenv.cfg").exists()
            environment.pop("VIRTUAL_ENV", None)
            environment["VIRTUAL_ENV" if is_virtual else "CONDA_PREFIX"] = str(folder)
        server = LanguageServer([program, *kind.command[1:]], root, environment, self._on_change)
        initialized: Future[None] = Future()

        def run() -> None:
            try:
                server.initialize(catalog.options_for(kind, program), SECONDS)
                initialized.set_result(None)
            except (NoAnswer, LookupError, TypeError) as error:
                server.connection.close()
                why = f"The language server for {kind.name} did not start. {error}"
                initialized.set_exception(NoAnswer(why))
            while not server.connection.ended.wait(PACKAGES_SECONDS):
                if kind.name == "Python":
                    self._follow_packages(kind)
            if self._starts[kind] >= MOST_STARTS:
                self._on_change()

        Thread(target=run, daemon=True).start()
        return server, initialized
