"""A SQLite file. `PRAGMA user_version` counts the migrations that have run."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from filelock import FileLock

from webide.core.errors import WebideError

# Append only: a released entry never changes.
MIGRATIONS = (
    """
    CREATE TABLE IF NOT EXISTS events (
        id INTEGER PRIMARY KEY,
        stream TEXT NOT NULL,
        seq INTEGER NOT NULL,
        time REAL NOT NULL,
        type TEXT NOT NULL,
        data TEXT NOT NULL,
        UNIQUE (stream, seq)
    );
    CREATE INDEX IF NOT EXISTS events_by_type ON events (type);
    CREATE TABLE IF NOT EXISTS versions (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
    """,
    """
    DROP INDEX events_by_type;
    CREATE INDEX events_by_type ON events (type, stream);
    CREATE INDEX events_by_call ON events (json_extract(data, '$.call'))
        WHERE type IN ('write_started', 'file_written');
    """,
)


class Database:
    """A connection that any thread may use. Each statement commits by itself."""

    def __init__(self, path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
        self.path = path
        self._lock = Lock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._connection = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            try:
                # SQLite's own wait covers neither the switch to WAL nor a migration run twice.
                with FileLock(path.with_suffix(".lock")):
                    self._set_up(migrations)
            except BaseException:
                self._connection.close()
                raise
        except (OSError, sqlite3.Error) as error:
            raise WebideError(f"Cannot open the project's history at {path}: {error}") from error

    def _set_up(self, migrations: Sequence[str]) -> None:
        (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        if version > len(migrations):
            raise WebideError(f"{self.path} was written by a newer webide. Update webide.")
        self._connection.execute("PRAGMA journal_mode = WAL")
        self._connection.execute("PRAGMA synchronous = NORMAL")
        for number, script in enumerate(migrations[version:], start=version + 1):
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT"
            )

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

    def close(self) -> None:
        with self._lock:
            self._connection.close()
