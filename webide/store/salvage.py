"""Tells a damaged SQLite file, and copies from it what can still be read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_LAST_ROW = 2**63 - 1


def is_damaged(path: Path) -> bool:
    """A file that is only locked, or not ours to read, raises."""
    if not path.is_file():
        return path.exists()
    try:
        with closing(_open(path)) as connection:
            return connection.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
        return True
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
            return True
        raise


def version_of(path: Path) -> int:
    """0 where there is no file, or no telling."""
    if path.is_file():
        with (
            suppress(sqlite3.Error, UnicodeDecodeError),
            closing(_open(path, lenient=True)) as connection,
        ):
            return max(int(connection.execute("PRAGMA user_version").fetchone()[0]), 0)
    return 0


def copy_rows(damaged: Path, target: sqlite3.Connection) -> None:
    """Into empty tables of the same version."""
    tables = [name for (name,) in target.execute(_TABLES)]
    with closing(_open(damaged, lenient=True)) as source:
        target.execute("BEGIN")
        for table in tables:
            for row in _rows(source, table):
                with suppress(sqlite3.Error):
                    target.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
        if "events" in tables:
            target.execute(_AFTER_A_GAP)
        target.execute("COMMIT")


_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
# A conversation is a fold of its events, so it is kept up to its first lost one.
_AFTER_A_GAP = """
    DELETE FROM events WHERE stream != 'project' AND id IN (
        SELECT id FROM (
            SELECT id, seq, row_number() OVER (PARTITION BY stream ORDER BY seq) AS place
            FROM events
        ) WHERE seq != place
    )
"""


def _rows(source: sqlite3.Connection, table: str) -> Iterator[list[Any]]:
    """Past a damaged page, it goes on in growing steps until a row can be read again."""
    last, failures = 0, 0
    while last < _LAST_ROW:
        try:
            sql = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
            if not (found := source.execute(sql, [last]).fetchone()):
                return
        except (sqlite3.Error, UnicodeDecodeError):
            last, failures = last + 2 ** (failures // 200), failures + 1
        else:
            last, failures = max(found[0], last + 1), 0
            yield list(found[1:])


def _open(path: Path, *, lenient: bool = False) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=30, isolation_level=None)
    if lenient:  # With this, SQLite reads a file that is shorter than its header says.
        connection.execute("PRAGMA writable_schema = ON")
    return connection
