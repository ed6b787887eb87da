"""The follow-ups of one project, in a SQLite file that several processes may share."""

import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from webide.core.errors import NotFound
from webide.followups.items import AuditRow, Dropped, Item, Sentence
from webide.store.database import Database

FILE_NAME = "followups.sqlite3"

# Append only: a released entry never changes.
MIGRATIONS = (
    """
    CREATE TABLE items (id INTEGER PRIMARY KEY, state TEXT NOT NULL, data TEXT NOT NULL);
    CREATE INDEX items_by_state ON items (state);
    CREATE TABLE audit (
        id INTEGER PRIMARY KEY,
        time REAL NOT NULL,
        action TEXT NOT NULL,
        item INTEGER,
        phase TEXT NOT NULL,
        data TEXT NOT NULL
    );
    CREATE INDEX audit_by_item ON audit (item);
    CREATE UNIQUE INDEX fires_once ON audit (item, phase) WHERE action = 'fire';
    CREATE TABLE sentences (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        message TEXT NOT NULL,
        data TEXT NOT NULL
    );
    CREATE TABLE muted (topic TEXT PRIMARY KEY);
    CREATE TABLE moments (kind TEXT, name TEXT, time REAL NOT NULL, PRIMARY KEY (kind, name));
    """,
    "CREATE TABLE dropped (id INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL)",
)


class Store:
    """Use it within `transaction`, which keeps out other threads and other processes."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / FILE_NAME, MIGRATIONS)
        self._execute = self._database.execute
        self.transaction = self._database.transaction
        self.scrub = self._database.scrub
        self.close = self._database.close

    def revision(self) -> tuple[int, int]:
        """Differs after any process has changed a row."""
        ((others,),) = self._execute("PRAGMA data_version")
        ((own,),) = self._execute("SELECT total_changes()")
        return others, own

    def save(self, item: Item) -> None:
        ((item.id,),) = self._execute(
            "REPLACE INTO items VALUES (?, ?, ?) RETURNING id",
            (item.id or None, item.state, item.model_dump_json(exclude={"id"})),
        )

    def item(self, id: int) -> Item:
        if not (found := self._items("id = ?", id)):
            raise NotFound("There is no such follow-up.")
        return found[0]

    def open_items(self) -> list[Item]:
        return self._items("state = 'open' ORDER BY id")

    def closed_items(self, limit: int = -1) -> list[Item]:
        """The last to be closed comes first."""
        order = "ORDER BY json_extract(data, '$.changed') DESC, id DESC"
        return self._items(f"state != 'open' {order} LIMIT ?", limit)

    def _items(self, where: str, *values: object) -> list[Item]:
        rows = self._execute(f"SELECT id, data FROM items WHERE {where}", values)
        return [Item.model_validate_json(data).model_copy(update={"id": id}) for id, data in rows]

    def note(self, row: AuditRow) -> None:
        self._execute(
            "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?)",
            (row.time.timestamp(), row.action, row.item, row.phase, row.model_dump_json()),
        )

    def audit(self, item: int | None = None) -> list[AuditRow]:
        return self._audit("1") if item is None else self._audit("item = ?", item)

    def fires_since(self, since: datetime) -> list[AuditRow]:
        return self._audit("action = 'fire' AND time >= ?", since.timestamp())

    def _audit(self, where: str, *values: object) -> list[AuditRow]:
        rows = self._execute(f"SELECT data FROM audit WHERE {where} ORDER BY id", values)
        return [AuditRow.model_validate_json(data) for (data,) in rows]

    def queue(self, sentence: Sentence) -> None:
        self._execute(
            "REPLACE INTO sentences VALUES (?, ?, ?)",
            (sentence.id or None, sentence.message, sentence.model_dump_json(exclude={"id"})),
        )

    def sentences(self, message: str | None = None) -> list[Sentence]:
        """Those of one message, or else just the next one to be read."""
        where = "WHERE message = ?" if message else "ORDER BY id LIMIT 1"
        rows = self._execute(
            f"SELECT id, data FROM sentences {where}", [message] if message else []
        )
        return [Sentence.model_validate_json(d).model_copy(update={"id": id}) for id, d in rows]

    def take(self, sentence: Sentence) -> bool:
        """False when another process has dealt with it."""
        return bool(self._execute("DELETE FROM sentences WHERE id = ? RETURNING id", [sentence.id]))

    def drop(self, dropped: Dropped) -> None:
        data = dropped.model_dump_json(exclude={"id"})
        self._execute("INSERT INTO dropped VALUES (NULL, ?)", [data])

    def dropped(self) -> list[Dropped]:
        rows = self._execute("SELECT id, data FROM dropped ORDER BY id")
        return [Dropped.model_validate_json(d).model_copy(update={"id": id}) for id, d in rows]

    def dismiss_dropped(self, id: int) -> None:
        self._execute("DELETE FROM dropped WHERE id = ?", [id])

    def forget(self, conversations: list[str]) -> None:
        """All that quotes them, but for the open follow-ups that the user's own words set."""
        theirs = "json_extract(data, '$.conversation') IN (SELECT value FROM json_each(?))"
        wanted = "state = 'open' AND json_extract(data, '$.source') IN ('message', 'command')"
        ids = [json.dumps(conversations)]
        self._execute(f"DELETE FROM items WHERE {theirs} AND NOT ({wanted})", ids)
        self._execute(f"DELETE FROM sentences WHERE {theirs}", ids)
        self._execute(f"DELETE FROM dropped WHERE {theirs}", ids)
        # The row of a skipped sentence quotes it, and does not say from where.
        self._execute("DELETE FROM audit WHERE item IS NULL AND action = 'skip'")
        self._execute(
            "DELETE FROM audit WHERE item IS NOT NULL AND item NOT IN (SELECT id FROM items)"
        )

    def muted(self) -> list[str]:
        return [topic for (topic,) in self._execute("SELECT topic FROM muted ORDER BY rowid")]

    def mute(self, topic: str) -> None:
        self._execute("REPLACE INTO muted VALUES (?)", [topic])

    def unmute(self, topic: str) -> None:
        self._execute("DELETE FROM muted WHERE topic = ?", [topic])

    def note_answer(self, now: datetime) -> None:
        self._execute("REPLACE INTO moments VALUES ('answer', '', ?)", [now.timestamp()])

    def last_answer(self) -> float:
        """When the user last acted on a card, as a timestamp."""
        rows = self._execute("SELECT time FROM moments WHERE kind = 'answer'")
        return float(rows[0][0]) if rows else 0.0

    def note_changes(self, paths: Iterable[str], now: datetime) -> None:
        for path in paths:
            self._execute("REPLACE INTO moments VALUES ('file', ?, ?)", [path, now.timestamp()])

    def changed_since(self, since: datetime) -> list[str]:
        """The latest change comes first."""
        sql = "SELECT name FROM moments WHERE kind = 'file' AND time >= ? ORDER BY time DESC, name"
        return [path for (path,) in self._execute(sql, [since.timestamp()])]
