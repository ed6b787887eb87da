"""Gets a model ready in the background: picks it, fetches it, waits for the engine, loads it."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from threading import Condition, Event, Thread

from webide.core.backend import Backend
from webide.core.errors import Cancelled, WebideError
from webide.core.setup import ModelStatus, SetupStatus
from webide.engine.build import EngineBuild
from webide.engine.status_board import StatusBoard
from webide.models import catalog
from webide.models.child import POLL_SECONDS
from webide.models.gguf_file import check_gguf
from webide.models.install import EngineMissing, Installer
from webide.models.library import Library
from webide.settings import Settings

_FETCHING = ("downloading", "waiting_for_engine", "converting")
_NO_MODEL = "No model is loaded. Choose one, or run `webide models pull NAME`."


class ModelProvider:
    """Attempts run one after another, each known by the event that cancels it.

    Only the newest may change the status. The loaded model stays until its successor's file has
    been checked, so a cancelled or failed download leaves the user with the model they had.
    """

    def __init__(
        self, settings: Settings, load: Callable[[Path, str], Backend] | None = None
    ) -> None:
        self._settings = settings
        self._load = load or self._load_locally
        self._library = Library(settings)
        self._board = StatusBoard()
        self._engine = EngineBuild(settings, lambda status: self._board.update(engine=status))
        self._changed = Condition()
        self._attempt = Event()
        self._thread: Thread | None = None
        self._backend: Backend | None = None
        self._loaded: Path | None = None
        self._closed = False

    def start(self) -> None:
        """Begins with the configured model, or the default. A second call does nothing."""
        with self._changed:
            if self._thread is None:
                model = self._settings.model
                self._begin(partial(self._use, model) if model else self._use_default, model or "")

    def status(self) -> SetupStatus:
        self._board.update(choices=self._library.choices())  # Another process may have pulled one.
        return self._board.status

    def subscribe(self, listener: Callable[[SetupStatus], None]) -> Callable[[], None]:
        return self._board.subscribe(listener)

    def choose(self, model: str) -> None:
        path = self._library.locate(model)  # A mistyped name is refused here and disturbs nothing.
        with self._changed:
            current = self._board.status.model
            under_way = current.state in _FETCHING and not self._attempt.is_set()
            if not (under_way and current.name == model):  # Starting over would lose the download.
                self._begin(partial(self._use_and_remember, model), path.stem)

    def cancel(self) -> None:
        with self._changed:
            if self._board.status.model.state not in ("ready", "failed", "none"):
                self._attempt.set()

    def wait(self, cancel: Event) -> Backend:
        self.start()
        with self._changed:
            while not self._closed:
                model = self._board.status.model
                if model.state == "ready" and self._backend:
                    return self._backend
                if model.state in ("failed", "none"):
                    raise WebideError(model.detail)
                if cancel.is_set():
                    raise Cancelled("Stopped while waiting for the model.")
                self._changed.wait(POLL_SECONDS)
        raise Cancelled("webide is shutting down.")

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._attempt.set()
        self._board.close()
        self._engine.close()
        if self._thread:
            self._thread.join()
        self._unload()

    def _begin(self, work: Callable[[Event], object], name: str) -> None:
        if self._closed:
            return
        self._attempt.set()
        self._attempt = Event()
        self._engine.start()
        self._board.update(
            model=ModelStatus(state="loading", name=name), notes=(), choices=self._library.choices()
        )
        self._thread = Thread(
            target=self._run, args=(work, self._attempt, self._thread), name="setup", daemon=True
        )
        self._thread.start()

    def _run(self, work: Callable[[Event], object], attempt: Event, before: Thread | None) -> None:
        if before:
            before.join()
        failure = ""
        try:
            work(attempt)
        except Cancelled:
            pass
        except WebideError as error:
            failure = str(error)
        except Exception as error:
            logging.exception("Setting up the model failed.")
            failure = f"The model could not be set up: {error}"
        self._settle(attempt, failure)

    def _settle(self, attempt: Event, failure: str) -> None:
        if self._backend:
            info = self._backend.info
            status = ModelStatus(
                state="ready", name=info.name, window=info.window, location=str(self._loaded)
            )
            if failure:
                self._note(attempt, f"{failure} Still using {info.name}.")
        elif failure:
            status = ModelStatus(state="failed", name=self._board.status.model.name, detail=failure)
        else:
            status = ModelStatus(state="none", detail=_NO_MODEL)
        self._board.update(choices=self._library.choices())
        self._report(attempt, status)

    def _report(self, attempt: Event, status: ModelStatus) -> None:
        with self._changed:
            if attempt is self._attempt:
                self._board.update(model=status)
                self._changed.notify_all()

    def _note(self, attempt: Event, note: str) -> None:
        with self._changed:
            if attempt is self._attempt:
                self._board.update(notes=(*self._board.status.notes, note))

    def _use(self, model: str, attempt: Event) -> Path:
        path = self._pull(model, attempt) if model in catalog.BY_NAME else None
        return self._open(path or self._library.locate(model), attempt)

    def _use_and_remember(self, model: str, attempt: Event) -> None:
        self._library.remember(self._use(model, attempt))

    def _use_default(self, attempt: Event) -> None:
        present = [self._library.path(name) for name in self._library.installed()]
        if last := self._library.remembered():
            if last.is_file():
                present = [last, *(path for path in present if path != last)]
            else:
                self._note(attempt, f"The model that you chose last, {last}, is gone.")
        if present:
            self._first_that_works(present, lambda path: self._open(path, attempt), attempt)
            return
        wanted = [self._library.path(e.name) for e in catalog.defaults(self._library.memory)]
        fetched = self._first_that_works(wanted, lambda p: self._pull(p.stem, attempt), attempt)
        self._open(fetched, attempt)

    def _first_that_works(
        self, paths: list[Path], use: Callable[[Path], Path], attempt: Event
    ) -> Path:
        for path, following in pairwise(paths):
            try:
                return use(path)
            except (Cancelled, EngineMissing):
                raise  # The next model would fare no better.
            except WebideError as error:
                self._note(attempt, f"{error} Trying {following.stem} instead.")
        return use(paths[-1])

    def _pull(self, name: str, attempt: Event) -> Path:
        report = partial(self._report, attempt)
        return Installer(self._library, report, partial(self._await_engine, name), attempt).pull(
            name
        )

    def _await_engine(self, name: str, attempt: Event) -> None:
        if self._engine.status.state == "building":
            self._report(attempt, ModelStatus(state="waiting_for_engine", name=name))
        self._engine.wait(attempt)

    def _open(self, path: Path, attempt: Event) -> Path:
        if path == self._loaded:
            return path
        loading = ModelStatus(state="loading", name=path.stem)
        self._report(attempt, loading)
        check_gguf(path)
        self._await_engine(path.stem, attempt)
        if attempt.is_set():
            raise Cancelled("Cancelled.")
        self._report(attempt, loading)
        self._unload()  # First, because two models may not fit in memory together.
        self._backend, self._loaded = self._load(path, path.stem), path
        return path

    def _load_locally(self, path: Path, name: str) -> Backend:
        from webide.engine.llama_runtime import LlamaRuntime  # The engine may only just be built.
        from webide.engine.local_backend import LocalBackend

        return LocalBackend(LlamaRuntime(path, name, self._settings))

    def _unload(self) -> None:
        backend, self._backend, self._loaded = self._backend, None, None
        if backend:
            backend.close()
