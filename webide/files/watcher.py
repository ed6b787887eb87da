"""Notices files that other programs change. What it reports is a hint to look again."""

import logging
import os
import sys
from collections.abc import Callable, Container, Generator, Iterable
from itertools import islice
from pathlib import Path
from threading import Event, Thread
from typing import Any

from webide.files import tree
from webide.files.paths import shown_name
from webide.files.workspace import Workspace

MAX_FOLDERS = 4_000  # Those nearest the root. Linux allows a user as few as 8,192 watches.
MAX_REPORTED_PATHS = 2_000
# Windows cannot rename a folder with a watched one inside, and a recursive watch is cheap there.
_ONE_WATCH = sys.platform == "win32"
_IDLE_MILLISECONDS = 200
_LONGEST_RETRY_SECONDS = 60

_Changes = Generator[set[tuple[Any, str]], None, None]
_log = logging.getLogger(__name__)


class Watcher:
    """Watches each folder by itself: a recursive watch would take in all of node_modules."""

    def __init__(self, workspace: Workspace, on_paths: Callable[[list[str]], None]) -> None:
        self._root = workspace.root
        self._on_paths = on_paths
        self._closed = Event()
        self._thread = Thread(target=self._run, name="watcher", daemon=True)
        self._folders: dict[Path, list[str]] = {}
        self.ready = Event()  # Set once changes are being noticed.

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        delay = 0.1
        while not self._closed.is_set():
            try:
                self._watch()
            except Exception as error:  # Out of watches, or a name that watchfiles cannot decode.
                _log.warning("File watching stopped and will start again: %s", error)
                self._closed.wait(delay)
                delay = min(2 * delay, _LONGEST_RETRY_SECONDS)

    def _watch(self) -> None:
        changes, changed = self._renew(set())
        self.ready.set()
        while not self._closed.is_set():
            self._report(changed)
            if any(map(self._alters_folders, changed)):
                # The old watch is drained after the new one starts, so nothing falls between.
                old, (changes, changed) = changes, self._renew(changed)
                changed |= _next_paths(old)
                old.close()
            else:
                changed = _next_paths(changes)
        changes.close()

    def _renew(self, replaced: set[Path]) -> tuple[_Changes, set[Path]]:
        """Starts watching the folders that exist now. Also returns what is new in them."""
        import watchfiles

        starting = not self._folders
        watched = {place for place in self._folders if replaced.isdisjoint((place, *place.parents))}
        while True:
            planned = self._survey()
            changes = watchfiles.watch(
                *([self._root] if _ONE_WATCH else planned),
                watch_filter=_directly_in(planned) if _ONE_WATCH else None,
                recursive=_ONE_WATCH,
                debounce=300,
                stop_event=self._closed,
                rust_timeout=_IDLE_MILLISECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            try:
                changed = _next_paths(changes)
                break
            except FileNotFoundError:  # A folder went between the survey and the watch.
                if not self._root.is_dir():
                    raise
        self._folders = planned
        # Whatever was made before its folder had a watch raised no event.
        for place, files in self._survey().items():
            if place not in planned:
                changed.add(place)
            elif not starting and place not in watched:
                changed.update(self._root / path for path in files)
        return changes, changed

    def _survey(self) -> dict[Path, list[str]]:
        found = islice(tree.walk(self._root), MAX_FOLDERS)
        return {folder.place: files for folder, files in found}

    def _alters_folders(self, place: Path) -> bool:
        """A change to ignore rules outside the project's `.gitignore` files needs a restart."""
        if place.name == ".gitignore" or place in self._folders:
            return True
        if tree.is_hidden(place.name) or place.is_symlink() or not place.is_dir():
            return False
        path = place.relative_to(self._root).as_posix()
        return len(self._folders) < MAX_FOLDERS and not tree.Folder.at(self._root, path).ignored

    def _report(self, places: Iterable[Path]) -> None:
        paths = {
            shown_name(place.relative_to(self._root).as_posix())
            for place in places
            if place != self._root and not tree.is_hidden(place.name)
        }
        if paths:
            nearest_first = sorted(paths, key=lambda path: (path.count("/"), path))
            self._on_paths(nearest_first if len(paths) <= MAX_REPORTED_PATHS else [""])  # All.


def _directly_in(folders: Container[Path]) -> Callable[[Any, str], bool]:
    return lambda change, path: Path(path).parent in folders


def _next_paths(changes: _Changes) -> set[Path]:
    # macOS and Windows call a folder modified whenever one of its files is.
    return {
        Path(path)
        for change, path in next(changes, ())
        if change.name != "modified" or not os.path.isdir(path)  # noqa: PTH112 (never raises)
    }
