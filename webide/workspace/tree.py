"""What is in the project's folders, and which of it is bulk or ignored."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pathspec import GitIgnoreSpec

from webide.core.record import Record
from webide.workspace.paths import is_git_folder, shown_name

TEMPORARY_SUFFIX = ".webide-tmp"
BULK = frozenset(
    {
        *("node_modules", "bower_components", ".next", ".nuxt", ".svelte-kit", ".parcel-cache"),
        *(".venv", "venv", "__pycache__", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
        *(".hg", ".svn", ".gradle", ".DS_Store"),
    }
)
_MAX_GITIGNORE_BYTES = 1_000_000


class Entry(Record):
    name: str
    path: str
    kind: Literal["file", "folder"]
    ignored: bool


@dataclass(frozen=True)
class Folder:
    place: Path
    path: str = ""
    ignored: bool = False
    # Each .gitignore from here up to the root, with the length of its folder's prefix in a path.
    rules: tuple[tuple[int, GitIgnoreSpec], ...] = ()

    @classmethod
    def at(cls, root: Path, path: str = "") -> "Folder":
        folder = cls(root, rules=_rules_in(root, ""))
        for name in filter(None, path.split("/")):
            folder = folder.enter(name)
        return folder

    def enter(self, name: str) -> "Folder":
        place, path = self.place / name, self.path_of(name)
        if self.ignores(name, is_folder=True):
            return Folder(place, path, ignored=True)
        return Folder(place, path, rules=_rules_in(place, path) + self.rules)

    def path_of(self, name: str) -> str:
        return f"{self.path}/{shown_name(name)}" if self.path else shown_name(name)

    def ignores(self, name: str, *, is_folder: bool) -> bool:
        if self.ignored or name in BULK:
            return True
        path = self.path_of(name) + ("/" if is_folder else "")
        verdicts = (spec.check_file(path[prefix:]).include for prefix, spec in self.rules)
        return next((verdict for verdict in verdicts if verdict is not None), False)


def entries(folder: Folder, place: Path) -> list[Entry]:
    """The contents of `place`, judged by the rules of `folder`: folders first, then by name."""
    listed = [
        Entry(
            name=shown_name(child.name),
            path=folder.path_of(child.name),
            kind="folder" if is_folder else "file",
            ignored=folder.ignores(child.name, is_folder=is_folder),
        )
        for child in _children(place)
        for is_folder in [_is_folder(child)]
    ]
    return sorted(listed, key=lambda entry: entry.kind == "file")


def walk(root: Path, start: str = "") -> Iterator[tuple[Folder, list[str]]]:
    """Each folder that is not ignored, with its files' paths, breadth first.

    Links to folders are not followed, so a loop cannot trap the walk.
    """
    waiting = deque([Folder.at(root, start)])
    while waiting:
        folder = waiting.popleft()
        if folder.ignored:
            continue
        files = []
        with suppress(OSError):  # Unreadable, or removed meanwhile.
            for child in _children(folder.place):
                if child.is_dir(follow_symlinks=False) and _stays_put(child):
                    waiting.append(folder.enter(child.name))
                elif _is_file_in(root, child) and not folder.ignores(child.name, is_folder=False):
                    files.append(folder.path_of(child.name))
        yield folder, files


def is_hidden(name: str) -> bool:
    return is_git_folder(name) or name.endswith(TEMPORARY_SUFFIX)


def is_plain_folder(place: Path) -> bool:
    """Whether it is a folder, and not a link to one."""
    return os.path.isdir(place) and os.path.realpath(place) == str(place)  # noqa: PTH112 (never raises)


def _children(place: Path) -> list[os.DirEntry[str]]:
    with os.scandir(place) as found:
        shown = [child for child in found if not is_hidden(child.name)]
    return sorted(shown, key=lambda child: (child.name.casefold(), child.name))


def _is_folder(child: os.DirEntry[str]) -> bool:
    try:
        return child.is_dir()
    except OSError:  # A link to itself.
        return False


def _stays_put(child: os.DirEntry[str]) -> bool:
    """False for a Windows junction, which is a link that says it is a plain folder."""
    return os.name != "nt" or os.path.realpath(child) == child.path


def _is_file_in(root: Path, child: os.DirEntry[str]) -> bool:
    if not child.is_symlink():
        return child.is_file()
    target = Path(os.path.realpath(child))
    return target.is_relative_to(root) and os.path.isfile(target)  # noqa: PTH113 (never raises)


def _rules_in(place: Path, path: str) -> tuple[tuple[int, GitIgnoreSpec], ...]:
    file = place / ".gitignore"
    try:
        if file.is_symlink() or not file.is_file() or file.stat().st_size > _MAX_GITIGNORE_BYTES:
            return ()
        lines = file.read_text("utf-8-sig", "replace").splitlines()
    except OSError:
        return ()
    spec = GitIgnoreSpec.from_lines(filter(_is_pattern, lines))
    return ((len(path) + bool(path), spec),)


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec would reject the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
