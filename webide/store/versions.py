"""Versions of files, compressed, under the SHA-256 of their bytes.

A version stays while a conversation mentions it, while unsaved text in a browser started from it,
or while it is among the last `KEPT_VERSIONS` of a file and was used in the last `KEPT_DAYS`.
"""

import json
import time
import zlib
from collections.abc import Callable, Iterable
from hashlib import sha256

from webide.core.errors import NotFound
from webide.store.database import Database, deflate

KEPT_VERSIONS = 10
KEPT_DAYS = 30
HELD_DAYS = 90  # A browser that is never opened again cannot let go.

_DAY_SECONDS = 24 * 3600
_LISTED = "(SELECT value FROM json_each(?))"
_UNHELD = "hash NOT IN (SELECT hash FROM holds)"
_UNNEEDED = " AND ".join(
    f"NOT EXISTS (SELECT 1 FROM {table} WHERE {table}.hash = contents.hash)"
    for table in ("mentions", "uses", "holds")
)
_SURPLUS = f"""
    DELETE FROM uses WHERE {_UNHELD} AND rowid IN (
        SELECT rowid FROM uses WHERE path = ? ORDER BY rowid DESC LIMIT -1 OFFSET {KEPT_VERSIONS}
    ) RETURNING hash
"""
_SAME_CONTENT = "SELECT DISTINCT b.path FROM uses a JOIN uses b USING (hash) WHERE a.path = ?"


class VersionStore:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._execute = database.execute
        self._clock = clock
        self._expired_at = 0.0

    def put(self, data: bytes, path: str = "") -> str:
        """Without the file's `path`, the version stays for `KEPT_DAYS`, whatever is erased."""
        digest = sha256(data).hexdigest()
        with self._database.transaction():
            if not self._execute("SELECT 1 FROM contents WHERE hash = ?", [digest]):
                self._execute("INSERT INTO contents VALUES (?, ?)", [digest, deflate(data)])
            self._execute("REPLACE INTO uses VALUES (?, ?, ?)", [digest, path, self._clock()])
            if path and (surplus := [hash for (hash,) in self._execute(_SURPLUS, [path])]):
                sql = f"DELETE FROM contents WHERE hash IN {_LISTED} AND {_UNNEEDED}"
                self._execute(sql, [json.dumps(surplus)])
            if self._clock() > self._expired_at + _DAY_SECONDS:
                self._expire()
        return digest

    def get(self, hash: str) -> bytes:
        rows = self._execute("SELECT deflated FROM contents WHERE hash = ?", (hash,))
        if not rows:
            raise NotFound("That version of the file is not stored.")
        try:
            return zlib.decompress(rows[0][0])
        except zlib.error:
            self._execute("DELETE FROM contents WHERE hash = ?", (hash,))  # A read stores it anew.
            raise NotFound("That version of the file is damaged.") from None

    def hold(self, holder: str, hashes: Iterable[str]) -> None:
        """Keeps these, in place of what `holder` kept before."""
        until = self._clock() + HELD_DAYS * _DAY_SECONDS
        with self._database.transaction():
            self._execute("DELETE FROM holds WHERE holder = ?", [holder])
            for hash in hashes:
                self._execute("REPLACE INTO holds VALUES (?, ?, ?)", [hash, holder, until])

    def erase(self, path: str, until: float, exists: Callable[[str], bool]) -> None:
        """Forgets a file or folder as it was up to that time, also under the names it had before.

        What a conversation mentions goes when the conversation does.
        """
        with self._database.transaction():
            known = (each for (each,) in self._execute("SELECT DISTINCT path FROM uses"))
            paths = [each for each in known if f"{each}/".startswith(f"{path}/")]
            for each in paths:  # It grows as it is read.
                others = [other for (other,) in self._execute(_SAME_CONTENT, [each])]
                paths += [p for p in others if p and p not in paths and not exists(p)]
            self._forget(paths, until)
        self._database.scrub()

    def erase_missing(self, exists: Callable[[str], bool]) -> None:
        """Forgets each file that is gone, but for what unsaved text or a conversation needs."""
        with self._database.transaction():
            known = self._execute("SELECT DISTINCT path FROM uses WHERE path != ''")
            gone = json.dumps([path for (path,) in known if not exists(path)])
            held = "SELECT hash FROM holds WHERE holder != 'upgrade'"
            sql = f"DELETE FROM uses WHERE path IN {_LISTED} AND hash NOT IN ({held})"
            self._execute(sql, [gone])
            self._forget([], 0)
        self._database.scrub()

    def _forget(self, paths: list[str], until: float) -> None:
        sql = f"DELETE FROM uses WHERE path IN {_LISTED} AND time <= ? RETURNING hash"
        hashes = [hash for (hash,) in self._execute(sql, [json.dumps(paths), until])]
        # Before version 3 nothing said which file a version was of, so any of those may be one.
        self._execute(
            f"DELETE FROM holds WHERE (hash IN {_LISTED} OR holder = 'upgrade') "
            "AND hash NOT IN (SELECT hash FROM uses)",
            [json.dumps(hashes)],
        )
        self._expire()

    def _expire(self) -> None:
        self._expired_at = now = self._clock()
        self._execute("DELETE FROM holds WHERE until < ?", [now])
        oldest = now - KEPT_DAYS * _DAY_SECONDS
        self._execute(f"DELETE FROM uses WHERE time < ? AND {_UNHELD}", [oldest])
        self._execute(f"DELETE FROM contents WHERE {_UNNEEDED}")
