"""The log's conversations as wholes: list, copy, delete. No event is parsed for any of it."""

import json
from collections.abc import Callable

from webide.store.database import Database

TITLE_CHARACTERS = 80

_RUNS = """
    SELECT stream, min(id) AS first, max(id) AS last FROM events
    WHERE type = 'run_started' GROUP BY stream
"""
# An edited message hides the conversation that it came from, until that one is used again.
_REPLACEMENT = """
    SELECT json_extract(data, '$.fork') FROM events
    WHERE type = 'conversation_replaced' AND stream = runs.stream AND id > runs.last
    ORDER BY id DESC LIMIT 1
"""
_TITLES = f"""
    SELECT stream, coalesce(
        (SELECT json_extract(data, '$.title') FROM events
         WHERE type = 'conversation_renamed' AND stream = runs.stream ORDER BY id DESC LIMIT 1),
        (SELECT substr(json_extract(data, '$.request'), 1, {2 * TITLE_CHARACTERS}) FROM events
         WHERE id = runs.first),
        ''
    )
    FROM ({_RUNS}) AS runs WHERE NOT EXISTS ({_REPLACEMENT}) ORDER BY last DESC
"""


class ConversationStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._on_deletion: list[Callable[[list[str]], None]] = []

    def on_deletion(self, erase: Callable[[list[str]], None]) -> None:
        """For whatever else keeps something of a conversation. It gets the ids that are gone."""
        self._on_deletion.append(erase)

    def titles(self) -> dict[str, str]:
        """By id, the one last used first."""
        rows = self._database.execute(_TITLES)
        return {id: " ".join(title.split())[:TITLE_CHARACTERS] for id, title in rows}

    def exists(self, id: str) -> bool:
        query = "SELECT 1 FROM events WHERE type = 'run_started' AND stream = ? LIMIT 1"
        return bool(self._database.execute(query, (id,)))

    def events_with(self, text: str) -> list[str]:
        """As JSON, from every conversation."""
        query = "SELECT data FROM events WHERE instr(data, ?)"
        return [data for (data,) in self._database.execute(query, (text,))]

    def copy(self, source: str, target: str, before: int) -> None:
        self._database.execute(
            "INSERT INTO events (stream, seq, time, type, data) "
            "SELECT ?, seq, time, type, data FROM events WHERE stream = ? AND seq < ? ORDER BY seq",
            (target, source, before),
        )

    def delete(self, id: str) -> list[str]:
        """Returns its id, and those of the hidden conversations that it had replaced."""
        forks = self._database.execute(f"SELECT stream, ({_REPLACEMENT}) FROM ({_RUNS}) AS runs")
        gone = [id]
        for replacement in gone:
            gone += [stream for stream, fork in forks if fork == replacement]
        with self._database.transaction():
            for table in ("events", "mentions"):
                sql = f"DELETE FROM {table} WHERE stream IN (SELECT value FROM json_each(?))"
                self._database.execute(sql, (json.dumps(gone),))
        self._database.scrub()
        for erase in self._on_deletion:
            erase(gone)
        return gone
