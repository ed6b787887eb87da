"""Which files changed while a command ran, by their sizes and times. Ignored files are left out."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from webide.core.project_events import CommandChangedFiles
from webide.workspace import tree

MAX_COMPARED_FILES = 20_000  # Those nearest the root.
MAX_NAMED_FILES = 200

_Stamps = dict[str, tuple[int, int]]


class CommandEffects:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._before = self._survey()

    def excuse(self, path: str) -> None:
        self._before.update(self._stamps([path]))

    def finish(self) -> CommandChangedFiles | None:
        before, after = dict(self._before), self._survey()
        partial = max(len(before), len(after)) >= MAX_COMPARED_FILES
        if partial:  # A file may merely have crossed the limit.
            after = self._stamps(list(before))
        paths = sorted(p for p in before.keys() | after.keys() if before.get(p) != after.get(p))
        if not (paths or partial):
            return None
        complete = not partial and len(paths) <= MAX_NAMED_FILES
        return CommandChangedFiles(paths=tuple(paths[:MAX_NAMED_FILES]), complete=complete)

    def _survey(self) -> _Stamps:
        paths = (path for _, files in tree.walk(self._root) for path in files)
        return self._stamps(list(islice(paths, MAX_COMPARED_FILES)))

    def _stamps(self, paths: list[str]) -> _Stamps:
        stamps = {}
        for path in paths:
            with suppress(OSError):
                status = (self._root / path).stat()
                stamps[path] = status.st_mtime_ns, status.st_size
        return stamps
