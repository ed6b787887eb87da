"""The project's files, and the one write path that the agent and the editor share.

A write merges with whatever changed since its base, keeps the old and the new version, and replaces
the file atomically.
"""

import errno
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

_Rewrite = tuple[bytes, int, list[Hunk]]  # The bytes, their line count, and what differs.

MAX_FILE_BYTES = 20_000_000
_CAUSES = {errno.ENOSPC: "No space left on the disk. Free some, then try again"}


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


@dataclass(frozen=True)
class Witness:
    """Hears of a write beside its result. `before_write` runs under the write lock."""

    before_write: Callable[[FileChange], None] = lambda change: None
    on_overlap: Callable[[RivalVersions], None] = lambda versions: None
    on_removal: Callable[[str, str], None] = lambda path, hash: None


class Workspace:
    def __init__(
        self,
        root: Path,
        versions: Versions,
        on_change: Callable[[FileChange, Author], None] = lambda change, author: None,
        witness: Witness | None = None,
    ) -> None:
        self.root = root.resolve()
        self._versions = versions
        self._on_change = on_change
        self._witness = witness or Witness()
        self._writing = Lock()

    def check_root(self) -> None:
        if not self.root.is_dir():
            raise WebideError(f"The project folder {self.root} was deleted or moved.")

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

        def produce(name: str, old: bytes | None, disk: str | None) -> _Rewrite:
            _check_text(name, text)
            merged = text if disk == base else self._merged(name, text, base, disk)
            return _rewritten(name, old, merged)

        try:
            return self._write(path, produce, author)
        except Overlap as overlap:
            self._witness.on_overlap(overlap.versions)
            raise

    def restore(self, path: str, version: str, *, base: str | None, author: Author) -> FileChange:
        """Puts back the exact bytes of a kept version. It never merges: a stale `base` fails."""

        def produce(name: str, old: bytes | None, disk: str | None) -> _Rewrite:
            if disk != base:
                raise _changed_meanwhile(name)
            data = self._versions.get(version)
            before, after = (split_lines(decode(name, side).text) for side in (old or b"", data))
            return data, len(after), diff(before, after)

        return self._write(path, produce, author)

    def remove(self, path: str, *, base: str) -> None:
        """Deletes version `base` of the file, and keeps that version."""
        name, place = self._writable_name(path), self.resolve(path)
        with self._writing:
            old = _load(place, name)
            if old is None or self._versions.put(old) != base:
                raise _changed_meanwhile(name)
            with _naming_the_cause(f"Could not delete {name}"):
                place.unlink()
        self._witness.on_removal(name, base)

    def clear_leftovers(self, change: FileChange) -> None:
        """Removes the temporary file of a write that a crash cut off."""
        with suppress(OSError, Refused):
            for leftover in self.resolve(change.path).parent.glob(_temporary_name(change, "*")):
                leftover.unlink()

    def list_folder(self, path: str = "") -> list[Entry]:
        place, path = self.resolve(path), paths.normalise(path)
        with _naming_the_cause(f"Could not list {path or 'the project folder'}"):
            if place.is_file():
                raise WebideError(f"{path} is a file, not a folder.")
            if not place.exists():
                self.check_root()
                raise NotFound(f"There is no folder {path or self.root}.")
            return tree.entries(tree.Folder.at(self.root, path), place)

    def walk(self, limit: int) -> list[str]:
        """Up to `limit` files that are not ignored, those nearest the root first."""
        return list(islice((path for _, files in tree.walk(self.root) for path in files), limit))

    def _write(
        self,
        path: str,
        produce: Callable[[str, bytes | None, str | None], _Rewrite],
        author: Author,
    ) -> FileChange:
        name, place = self._writable_name(path), self.resolve(path)
        self.check_root()
        with self._writing:
            old = _load(place, name)
            previous = None if old is None else self._versions.put(old)
            data, lines, hunks = produce(name, old, previous)
            change = _change(name, self._versions.put(data), previous, lines, hunks)
            if data == old:
                return change
            self._witness.before_write(change)
            with _naming_the_cause(f"Could not write {name}"):
                self._make_parents(place, name)
                _replace(place, data, change)
        # Outside the lock: the listener takes locks of its own.
        self._on_change(change, author)
        return change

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
            self.check_root()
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
        cause = _CAUSES.get(error.errno or 0, error.strerror or error)
        raise WebideError(f"{attempt}: {cause}.") from error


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


def _rewritten(name: str, old: bytes | None, text: str) -> _Rewrite:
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


def _temporary_name(change: FileChange, unique: str) -> str:
    return f".{change.hash[:12]}-{unique}{tree.TEMPORARY_SUFFIX}"


def _replace(place: Path, data: bytes, change: FileChange) -> None:
    name = change.path
    if not os.access(place.parent, os.W_OK):
        raise Refused(f"Could not write {name}: its folder is read-only.")
    mode = stat.S_IMODE(place.stat().st_mode) if place.exists() else None
    # A rename needs no right to the file itself, so that right is checked here.
    if mode is not None and not (mode & 0o222 and os.access(place, os.W_OK)):
        raise Refused(f"{name} is read-only.")
    temporary = place.with_name(_temporary_name(change, secrets.token_hex(4)))
    try:
        with temporary.open("xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # Another editor may have saved while this one compared lines and waited for the disk.
        if _hash(_load(place, name)) != change.previous_hash:
            raise _changed_meanwhile(name)
        temporary.replace(place)
    finally:
        with suppress(OSError):
            temporary.unlink()
