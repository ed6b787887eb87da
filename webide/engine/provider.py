"""Gets a model ready in the background: picks it, fetches it, waits for the engine, loads it."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from threading import Condition, Event, Thread

from webide.core.backend import Backend
from webide.core.errors import Busy, Cancelled, Unreachable, WebideError
from webide.core.setup import ModelStatus, ServerChoice, SetupStatus
from webide.engine.build import EngineBuild
from webide.engine.loading import Loaded, Loader
from webide.engine.status_board import StatusBoard
from webide.engine.transfers import Transfers
from webide.models import catalog
from webide.models.child import POLL_SECONDS
from webide.models.choice import LastChoice, named_server
from webide.models.gguf_file import model_name, read_model
from webide.models.install import EngineMissing, Installer
from webide.models.library import Library
from webide.models.profiles import read_profiles
from webide.settings import Settings

_FETCHING = ("downloading", "waiting_for_engine", "converting")
RETRY_SECONDS = 2.0
_NO_MODEL = "No model is loaded. Choose one, or run `webide models pull NAME`."


class ModelProvider:
    """Attempts run one after another, each known by the event that cancels it.

    Only the newest may change the status. The loaded model stays until its successor's file has
    been checked, so a cancelled or failed download leaves the user with the model they had.
    """

    def __init__(self, settings: Settings, loader: Loader | None = None) -> None:
        self.settings = settings  # Replaced when they change. The next load reads them.
        self.library = Library(settings)
        self._loader = loader or Loader()
        self._last = LastChoice(settings)
        self._board = StatusBoard()
        self._engine = EngineBuild(settings, lambda status: self._board.update(engine=status))
        self.transfers = Transfers(self.library, self._engine, self._board)
        self._changed = Condition()
        self._attempt = Event()
        self._thread: Thread | None = None
        self._loaded: Loaded | None = None
        self._closed = False

    def start(self) -> None:
        """Begins with the configured model, or the default. A second call does nothing."""
        with self._changed:
            if self._thread:
                return
            model = self.settings.model
            wanted = named_server(self.settings) or model or self._last.read()
            if isinstance(wanted, ServerChoice):  # If it fails, no local model stands in.
                self._begin(partial(self._await_server, wanted), wanted.model, needs_engine=False)
            else:
                self._begin(partial(self._use, model) if model else self._use_default, model or "")

    def status(self) -> SetupStatus:
        self._board.update(choices=self.library.choices())  # Another process may have pulled one.
        return self._board.status

    def subscribe(self, listener: Callable[[SetupStatus], None]) -> Callable[[], None]:
        return self._board.subscribe(listener)

    def choose(self, model: str) -> None:
        path = self.library.locate(model)  # A mistyped name is refused here and disturbs nothing.
        with self._changed:
            current = self._board.status.model
            under_way = current.state in _FETCHING and not self._attempt.is_set()
            if not (under_way and current.name == model):  # Starting over would lose the download.
                self._begin(partial(self._use_and_remember, model), model_name(path))

    def connect(self, server: ServerChoice) -> None:
        known = self.with_known_key(server)
        with self._changed:
            self._begin(partial(self._use_and_remember, known), server.model, needs_engine=False)

    def with_known_key(self, server: ServerChoice) -> ServerChoice:
        """The browser never gets a key back, so it cannot send one again. No other server may."""
        for known in (named_server(self.settings), self._last.read()):
            if isinstance(known, ServerChoice) and known.url == server.url and not server.key:
                return server.model_copy(update={"key": known.key})
        return server

    def remove(self, name: str) -> None:
        if (loaded := self._loaded) and loaded.status.name == name and not loaded.status.server:
            raise Busy(f"{name} is in use. Switch to another model first.")
        self.library.remove(name)
        self._board.update(choices=self.library.choices())

    def cancel(self) -> None:
        with self._changed:
            if self._board.status.model.state not in ("ready", "failed", "none"):
                self._attempt.set()

    def wait(self, cancel: Event) -> Backend:
        self.start()
        with self._changed:
            while not self._closed:
                model = self._board.status.model
                if model.state == "ready" and self._loaded:
                    return self._loaded.backend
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
        self.transfers.cancel()
        self._board.close()
        self._engine.close()
        if self._thread:
            self._thread.join()
        self._unload()

    def _begin(self, work: Callable[[Event], object], name: str, needs_engine: bool = True) -> None:
        if self._closed:
            return
        self._attempt.set()
        self._attempt = Event()
        if needs_engine:
            self._engine.start()
        self._board.update(
            model=ModelStatus(state="loading", name=name), notes=(), choices=self.library.choices()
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
            read_profiles(self.settings.home)  # A fault there is no fault of any one model.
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
        if self._loaded:
            status = self._loaded.status
            if failure:
                self._note(attempt, f"{failure} Still using {status.name}.")
        elif failure:
            status = ModelStatus(state="failed", name=self._board.status.model.name, detail=failure)
        else:
            status = ModelStatus(state="none", detail=_NO_MODEL)
        self._board.update(choices=self.library.choices())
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
        return self._open(path or self.library.locate(model), attempt)

    def _use_server(self, server: ServerChoice, attempt: Event) -> ServerChoice:
        loaded = self._loader.connect(server, self.settings, attempt)
        self._unload()
        self._loaded = loaded
        return server.model_copy(update={"model": loaded.status.name})

    def _await_server(self, server: ServerChoice, attempt: Event) -> None:
        """Meanwhile it shows as failed, so that a request is told why instead of left waiting."""
        while True:
            try:
                self._use_server(server, attempt)
                return
            except Unreachable as error:
                detail = f"{error} It will be used as soon as it answers."
                self._report(
                    attempt,
                    ModelStatus(
                        state="failed", name=server.model, server=server.url, detail=detail
                    ),
                )
            if attempt.wait(RETRY_SECONDS):
                raise Cancelled("Cancelled.")

    def _use_and_remember(self, wanted: str | ServerChoice, attempt: Event) -> None:
        if isinstance(wanted, str):
            self._last.write(self._use(wanted, attempt))
        else:
            self._last.write(self._use_server(wanted, attempt))

    def _use_default(self, attempt: Event) -> None:
        present = [self.library.path(name) for name in self.library.installed()]
        if isinstance(last := self._last.read(), Path):
            if last.is_file():
                present = [last, *(path for path in present if path != last)]
            else:
                self._note(attempt, f"The model that you chose last, {last}, is gone.")
        if present:
            self._first_that_works(present, lambda path: self._open(path, attempt), attempt)
            return
        wanted = [self.library.path(e.name) for e in catalog.defaults(self.library.memory)]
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
                self._note(attempt, f"{error} Trying {model_name(following)} instead.")
        return use(paths[-1])

    def _pull(self, name: str, attempt: Event) -> Path:
        report = partial(self._report, attempt)
        return Installer(self.library, report, partial(self._await_engine, name), attempt).pull(
            name
        )

    def _await_engine(self, name: str, attempt: Event) -> None:
        if self._engine.status.state == "building":
            self._report(attempt, ModelStatus(state="waiting_for_engine", name=name))
        self._engine.wait(attempt)

    def _open(self, path: Path, attempt: Event) -> Path:
        name = self.library.name_of(path)
        loading = ModelStatus(state="loading", name=name)
        self._report(attempt, loading)
        read_model(path)
        self._await_engine(name, attempt)
        self._report(attempt, loading)
        self._loader.check(path, name, self.settings, attempt)
        if attempt.is_set():
            raise Cancelled("Cancelled.")
        before = self._loaded.status if self._loaded else None
        if before and before.location:
            self._unload()  # First, because two models may not fit in memory together.
        try:
            loaded = self._loader.load(path, name, self.settings)
        except WebideError:
            if before and before.location:
                with suppress(WebideError):
                    self._loaded = self._loader.load(
                        Path(before.location), before.name, self.settings
                    )
            raise
        self._unload()
        self._loaded, self.library.gpu_memory = loaded, loaded.gpu_memory
        return path

    def _unload(self) -> None:
        loaded, self._loaded = self._loaded, None
        if loaded:
            loaded.backend.close()
