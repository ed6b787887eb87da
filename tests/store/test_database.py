import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from webide.core import events
from webide.core.errors import NotFound, WebideError
from webide.store.database import Database
from webide.store.log import EventLog
from webide.store.schema import MIGRATIONS
from webide.store.versions import VersionStore


@pytest.fixture
def path(tmp_path):
    return tmp_path / "history.sqlite3"


def test_a_newer_database_is_refused_and_left_as_it_is(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = path.read_bytes()
    with pytest.raises(WebideError, match="newer webide"):
        Database(path)
    assert path.read_bytes() == before


def test_an_event_from_a_newer_webide_is_explained(path):
    with closing(Database(path)) as database:
        database.execute("""INSERT INTO events VALUES (1, 'a', 1, 0, 'x', '{"type": "x"}')""")
        with pytest.raises(WebideError, match="Update webide"):
            EventLog(database).read("a")


def test_connections_that_open_and_append_at_once_lose_nothing(path):
    def append(writer):
        with closing(Database(path)) as database:
            for number in range(25):
                EventLog(database).append("a", events.ReplyGrew(text=f"{writer}.{number}"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append, range(4)))
    with closing(Database(path)) as database:
        assert len({event.text for event in EventLog(database).read("a")}) == 100
        assert len(EventLog(database).read("a", after=90)) == 10


def test_versions_keep_their_raw_bytes(path):
    with closing(Database(path)) as database:
        versions = VersionStore(database)
        for data in (b"", b"\x00\xe8\r\n", b""):
            assert versions.get(versions.put(data)) == data
        with pytest.raises(NotFound):
            versions.get("0" * 64)
