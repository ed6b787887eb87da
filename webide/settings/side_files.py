"""The small files of the home folder. A damaged one is set aside, and never stops a start.

The list of problems is the process's own: such files are read before there is a page to tell.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock
from pydantic import BaseModel

from webide.core.atomic_move import write_over
from webide.core.errors import WebideError

Model = TypeVar("Model", bound=BaseModel)

_problems: dict[tuple[Path, str], None] = {}


def report(path: Path, message: str) -> None:
    """Says it once in the terminal, and in the IDE until it is dismissed."""
    if (path, message) not in _problems:
        _problems[path, message] = None
        logging.getLogger(__name__).warning("%s", message)


def set_aside(path: Path, consequence: str = "webide went on without it.") -> Path:
    """Moves a damaged file out of the way, tells the user, and returns where it is now."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    report(path, f"{path} was damaged, and is kept as {kept.name}. {consequence}")
    return kept


def problems(home: Path) -> list[str]:
    return [message for path, message in list(_problems) if path.is_relative_to(home)]


def dismiss(messages: list[str]) -> None:
    for problem in list(_problems):
        if problem[1] in messages:
            _problems.pop(problem, None)


class SideFile(Generic[Model]):
    """JSON that several processes share. A damaged file counts as absent.

    `model` has a `version` field, whose default is the format that this release writes.
    """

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
            # Python's own encoder, because a path may hold bytes that are not Unicode.
            write_over(self.path, json.dumps(value.model_dump(), indent=2).encode())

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
