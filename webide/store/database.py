"""A SQLite file. `PRAGMA user_version` counts the migrations that have run.

Deleted rows are overwritten, and their pages given back. A damaged file is replaced on opening.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any

from filelock import FileLock

from webide.core.errors import WebideError
from webide.settings.side_files import report, set_aside
from webide.store import salvage
from webide.store.schema import MIGRATIONS

_JOURNALS = ("-wal", "-shm", "-journal")


def deflate(data: bytes) -> bytes:
    return zlib.compress(data, 3)  # A save waits for it, and higher levels gain little.


class Database:
    """A connection that any thread may use. Outside `transaction`, each statement commits."""

    def __init__(
        self, path: Path, migrations: Sequence[str] = MIGRATIONS, *, is_cache: bool = False
    ) -> None:
        """A cache that is damaged, or a newer webide's, is just made again."""
        self.path = path
        self._lock = RLock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            # SQLite's own wait covers neither the switch to WAL nor a migration run twice.
            with FileLock(path.with_suffix(".lock")), ExitStack() as on_failure:
                damaged = self._clear_the_way(len(migrations), is_cache)
                self._connection = sqlite3.connect(
                    path, timeout=30, isolation_level=None, check_same_thread=False
                )
                on_failure.callback(self._connection.close)
                self._configure()
                if damaged and (version := salvage.version_of(damaged)):
                    self._migrate(migrations[:version])
                    salvage.copy_rows(damaged, self._connection)
                self._migrate(migrations)
                on_failure.pop_all()
        except (OSError, sqlite3.Error) as error:
            raise WebideError(f"Cannot open the project's history at {path}: {error}") from error

    def _clear_the_way(self, newest: int, is_cache: bool) -> Path | None:
        """Returns where a damaged file went."""
        path = self.path
        newer = salvage.version_of(path) > newest
        if newer and not is_cache:
            raise WebideError(f"{path} was written by a newer webide. Update webide.")
        if not (newer or salvage.is_damaged(path)):
            return None
        if is_cache and path.is_file():
            for suffix in ("", *_JOURNALS):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            return None
        kept = set_aside(path, "webide went on with whatever it could still read there.")
        for suffix in _JOURNALS:
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").replace(f"{kept}{suffix}")
        return kept

    def _configure(self) -> None:
        connection = self._connection
        connection.create_function("deflate", 1, deflate)
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA auto_vacuum = FULL")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA journal_size_limit = 4000000")

    def _migrate(self, migrations: Sequence[str]) -> None:
        ((version,),) = self.execute("PRAGMA user_version")
        for number, script in enumerate(migrations[version:], start=version + 1):
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT"
            )
        # A file made without it still has deleted rows in its free pages.
        if self.execute("PRAGMA auto_vacuum") == [(0,)]:
            with suppress(WebideError):  # With no room for it, the next start tries again.
                self.execute("VACUUM")
                self.scrub()

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._lock:
            try:
                return self._connection.execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
                cause = "the disk is full. Free some space, then try again." if full else error
                raise WebideError(
                    f"Cannot use the project's history at {self.path}: {cause}"
                ) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keeps out other threads and other processes."""
        with self._lock:
            self.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.execute("COMMIT")
            except BaseException:
                with suppress(WebideError):  # A full disk has rolled it back already.
                    self.execute("ROLLBACK")
                raise

    def scrub(self) -> None:
        """Empties the write-ahead log, which holds pages as they were before a deletion."""
        if self.execute("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            message = "was being read by another program, so what you deleted stays in its log"
            report(self.path, f"{self.path} {message} until webide and that program have ended.")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
