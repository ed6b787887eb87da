"""The project's files, and the one write path that the agent and the editor share.

A write merges with whatever changed since its base, keeps the old and the new version, and replaces
the file atomically.
"""

import hashlib
import os
import secrets
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Literal, Protocol

from webide.core.errors import Conflict, NotFound, Refused, WebideError
from webide.core.outcome import FileChange
from webide.core.project_events import RivalVersions
from webide.workspace import paths, tree
from webide.workspace.lines import Hunk, count_lines, diff, line_at, split_lines, with_lf
from webide.workspace.merge import Overlap, merge
from webide.workspace.text import decode, encode, encode_like
from webide.workspace.tree import Entry as Entry

Author = Literal["agent", "user"]

MAX_FILE_BYTES = 20_000_000


class Versions(Protocol):
    def put(self, data: bytes) -> str:
        """Keeps the bytes and returns their SHA-256 in hex."""

    def get(self, hash: str, /) -> bytes:
        """Raises `NotFound` for a version that was never kept."""


@dataclass(frozen=True)
class TextFile:
    path: str
    text: str  # With LF newlines and no byte order mark.
    hash: str
    lines: int
    encoding: str


class Workspace:
    def __init__(
        self,
        root: Path,
        versions: Versions,
        on_change: Callable[[FileChange, Author], None] = lambda change, author: None,
    ) -> None:
        self.root = root.resolve()
        self._versions = versions
        self._on_change = on_change
        self._writing = Lock()

    def resolve(self, path: str) -> Path:
        """The real place that `path` names. Raises `Refused` unless it is inside the project."""
        return paths.resolve(self.root, path)

    def relative(self, path: str) -> str:
        """`path` in the one spelling that events and cards use. Refuses what `resolve` refuses."""
        self.resolve(path)
        return paths.normalise(path)

    def read(self, path: str) -> TextFile:
        """Reads the file and keeps this version, so that it can be shown after the file changes."""
        path, data = self._existing(path)
        decoded = decode(path, data)
        version = self._versions.put(data)
        return TextFile(path, decoded.text, version, count_lines(decoded.text), decoded.encoding)

    def peek(self, path: str) -> str:
        """The file's text, without keeping a version: for reading many files."""
        return decode(*self._existing(path)).text

    def version_text(self, hash: str) -> str:
        return decode("This version", self._versions.get(hash)).text

    def current_hash(self, path: str) -> str | None:
        return _hash(_load(self.resolve(path), path))

    def write(self, path: str, text: str, *, base: str | None, author: Author) -> FileChange:
        """Replaces version `base` of the file. With no `base`, the file must not exist yet.

        If the file has changed since, both changes are merged, or `Overlap` is raised.
        Text that the file already holds is not written, and `on_change` does not hear of it.
        """
        name = self._writable_name(path)
        place = self.resolve(path)
        with self._writing:
            old = _load(place, name)
            previous = None if old is None else self._versions.put(old)
            _check_text(name, text)
            if previous != base:
                text = self._merged(name, text, base, previous)
            data, lines, hunks = _rewritten(name, old, text)
            change = _change(name, self._versions.put(data), previous, lines, hunks)
            if data == old:
                return change
            with _naming_the_cause(f"Could not write {name}"):
                self._make_parents(place, name)
                _replace(place, name, data, previous)
        # Outside the lock: the listener takes locks of its own.
        self._on_change(change, author)
        return change

    def list_folder(self, path: str = "") -> list[Entry]:
        place, path = self.resolve(path), paths.normalise(path)
        with _naming_the_cause(f"Could not list {path or 'the project folder'}"):
            if place.is_file():
                raise WebideError(f"{path} is a file, not a folder.")
            if not place.exists():
                raise NotFound(f"There is no folder {path or self.root}.")
            return tree.entries(tree.Folder.at(self.root, path), place)

    def walk(self, limit: int) -> list[str]:
        """Up to `limit` files that are not ignored, those nearest the root first."""
        return list(islice((path for _, files in tree.walk(self.root) for path in files), limit))

    def _merged(self, name: str, text: str, base: str | None, disk: str | None) -> str:
        if disk is None:
            reason = f"{name} was deleted after it was read. Nothing was written."
        elif base is None:
            reason = f"{name} already exists. Nothing was written. Read it first."
        else:
            try:
                original = self.version_text(base)
            except NotFound:
                raise _changed_meanwhile(name) from None
            theirs = decode(name, self._versions.get(disk)).text
            merged = merge(original, with_lf(text).removeprefix("\ufeff"), theirs)
            if not merged.clashes:
                return merged.text()
            reason = (
                f"{name} changed after it was read, in the same place (near line "
                f"{merged.clash_lines[0]}). Nothing was written. Read it again."
            )
        proposed = self._versions.put(encode(name, text, "utf-8"))
        raise Overlap(reason, RivalVersions(path=name, base=base, disk=disk, proposed=proposed))

    def _existing(self, path: str) -> tuple[str, bytes]:
        place, path = self.resolve(path), paths.normalise(path)
        data = _load(place, path)
        if data is None:
            raise NotFound(f"There is no file {path}.")
        return path, data

    def _writable_name(self, path: str) -> str:
        name, real = paths.normalise(path), self.resolve(path).relative_to(self.root)
        if any(map(paths.is_git_folder, (*name.split("/"), *real.parts))):
            raise Refused(f"{name} is inside .git, which only git may change.")
        if path.endswith(("/", os.sep)):
            raise WebideError(f"{path} names a folder. Folders are made along with their files.")
        return name

    def _make_parents(self, place: Path, name: str) -> None:
        for parent in place.relative_to(self.root).parents:
            if (self.root / parent).is_file():
                raise WebideError(
                    f"Could not write {name}: {parent.as_posix()} is a file, not a folder."
                )
        place.parent.mkdir(parents=True, exist_ok=True)


@contextmanager
def _naming_the_cause(attempt: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WebideError(f"{attempt}: {error.strerror or error}.") from error


def _load(place: Path, name: str) -> bytes | None:
    with _naming_the_cause(f"Could not read {name}"):
        try:
            status = place.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        if stat.S_ISDIR(status.st_mode):
            raise WebideError(f"{name or 'The project root'} is a folder, not a file.")
        if not stat.S_ISREG(status.st_mode):
            raise WebideError(f"{name} is a pipe, socket or device, not a file.")
        _check_size(name, status.st_size)
        return place.read_bytes()


def _check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise WebideError(f"{name} is too large: {size:,} bytes. The limit is {MAX_FILE_BYTES:,}.")


def _check_text(name: str, text: str) -> None:
    _check_size(name, len(text))
    if "\0" in text:  # It would make the file binary, and so impossible to open again.
        line = line_at(text, text.index("\0"))
        raise WebideError(f"{name} was not saved: line {line} holds a NUL character.")


def _hash(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _changed_meanwhile(name: str) -> Conflict:
    return Conflict(f"{name} changed after it was read. Nothing was written. Read it again.")


def _rewritten(name: str, old: bytes | None, text: str) -> tuple[bytes, int, list[Hunk]]:
    """The bytes to save, their line count, and how they differ from `old`."""
    if old:
        before = decode(name, old)
        text = with_lf(text).removeprefix(before.bom)
        hunks = diff(split_lines(before.text), split_lines(text))
        if hunks and encode(name, before.bom + before.raw, before.encoding) != old:
            # Some East Asian encodings have two spellings of one character.
            raise WebideError(
                f"{name} was not saved: {before.encoding} would change bytes on other lines. "
                "Convert the file to UTF-8 first."
            )
        data = encode_like(name, before, text, hunks) if hunks else old
        lines = count_lines(text)
    else:
        data = encode(name, text, "utf-8")
        lines = count_lines(with_lf(text).removeprefix("\ufeff"))
        hunks = [Hunk(0, 0, 0, lines)]
    _check_size(name, len(data))
    return data, lines, hunks


def _change(
    name: str, version: str, previous: str | None, lines: int, hunks: list[Hunk]
) -> FileChange:
    return FileChange(
        path=name,
        hash=version,
        previous_hash=previous,
        lines=lines,
        added=sum(hunk.new_end - hunk.new_start for hunk in hunks),
        removed=sum(hunk.old_end - hunk.old_start for hunk in hunks),
        changed_ranges=tuple(
            (hunk.new_start + 1, hunk.new_end) for hunk in hunks if hunk.new_end > hunk.new_start
        ),
    )


def _replace(place: Path, name: str, data: bytes, base: str | None) -> None:
    mode = stat.S_IMODE(place.stat().st_mode) if place.exists() else None
    # A rename needs no right to the file itself, so that right is checked here.
    if mode is not None and not (mode & 0o222 and os.access(place, os.W_OK)):
        raise Refused(f"{name} is read-only.")
    temporary = place.with_name(f".{secrets.token_hex(6)}{tree.TEMPORARY_SUFFIX}")
    try:
        with temporary.open("xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # Another editor may have saved while this one compared lines and waited for the disk.
        if _hash(_load(place, name)) != base:
            raise _changed_meanwhile(name)
        temporary.replace(place)
    finally:
        with suppress(OSError):
            temporary.unlink()
