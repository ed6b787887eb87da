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
from webide.wiring import load_model


@dataclass(frozen=True)
class LoadedModel:
    backend: Backend
    stamp: str = ""  # Tells two files of one name apart.


@contextmanager
def open_model(settings: Settings, tell: Callable[[SetupStatus], None]) -> Iterator[LoadedModel]:
    files: list[Path] = []

    def load(path: Path, name: str) -> Backend:
        files.append(path)
        return load_model(path, name, settings)

    with closing(ModelProvider(settings, load)) as provider:
        provider.subscribe(tell)
        backend = provider.wait(Event())
        file = files[-1].stat()
        yield LoadedModel(backend, f"{file.st_size} {file.st_mtime_ns}")
