"""Every version of a file that was read or written, as raw bytes under their SHA-256."""

from hashlib import sha256

from webide.core.errors import NotFound
from webide.store.database import Database


class VersionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, data: bytes) -> str:
        digest = sha256(data).hexdigest()
        self._database.execute("INSERT OR IGNORE INTO versions VALUES (?, ?)", (digest, data))
        return digest

    def get(self, hash: str) -> bytes:
        rows = self._database.execute("SELECT data FROM versions WHERE hash = ?", (hash,))
        if not rows:
            raise NotFound("That version of the file is not stored.")
        return bytes(rows[0][0])
