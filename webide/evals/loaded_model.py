"""Loads the model for one window size."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from webide.core.backend import Backend
from webide.core.setup import SetupStatus
from webide.engine.provider import ModelProvider
from webide.settings import Settings


@dataclass(frozen=True)
class LoadedModel:
    backend: Backend
    stamp: str = ""  # Tells two files of one name apart.


@contextmanager
def open_model(settings: Settings, tell: Callable[[SetupStatus], None]) -> Iterator[LoadedModel]:
    fresh = settings.model_copy(update={"keep_cache": False})  # No run depends on an earlier one.
    with closing(ModelProvider(fresh)) as provider:
        provider.subscribe(tell)
        backend, status = provider.wait(Event()), provider.status().model
        file = Path(status.location).stat() if status.location else None
        yield LoadedModel(backend, f"{file.st_size} {file.st_mtime_ns}" if file else status.server)
