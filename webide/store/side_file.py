"""A small JSON file that several processes share. A damaged one counts as absent.

It is set aside, never overwritten.
"""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock
from pydantic import BaseModel

from webide.core.errors import WebideError
from webide.settings.side_files import set_aside

Model = TypeVar("Model", bound=BaseModel)


class SideFile(Generic[Model]):
    """`model` has a `version` field, whose default is the format that this release writes."""

    def __init__(self, path: Path, model: type[Model]) -> None:
        self.path = path
        self._model = model

    def read(self) -> Model | None:
        with suppress(OSError, ValueError, RecursionError):
            return self._model.model_validate(json.loads(self.path.read_bytes()))
        return None

    def write(self, value: Model) -> None:
        if self._is_newer():
            raise WebideError(f"{self.path} was written by a newer webide. Update webide.")
        with self._explained():
            if self.path.exists() and self.read() is None:
                set_aside(self.path)
            with tempfile.NamedTemporaryFile("wb", dir=self.path.parent, delete=False) as file:
                # Python's own encoder, because a path may hold bytes that are not Unicode.
                file.write(json.dumps(value.model_dump(), indent=2).encode())
            Path(file.name).replace(self.path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            held = FileLock(self.path.with_suffix(".lock")).acquire()
        with held:
            yield

    def _is_newer(self) -> bool:
        with suppress(OSError, ValueError, RecursionError, LookupError, TypeError):
            version = json.loads(self.path.read_bytes())["version"]
            return bool(version > self._model.model_fields["version"].default)
        return False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WebideError(
                f"Cannot write {self.path}: {error.strerror}. "
                "Free some space, or set WEBIDE_HOME to a folder you can write to."
            ) from error
