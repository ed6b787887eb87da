import random
import sqlite3
import time
from contextlib import closing
from hashlib import sha256

import pytest

from webide.core import events
from webide.core.errors import NotFound
from webide.core.outcome import FileChange, Outcome
from webide.core.project_events import FileWritten, WriteStarted
from webide.store.conversations import ConversationStore
from webide.store.database import Database, deflate
from webide.store.log import EventLog
from webide.store.schema import MIGRATIONS
from webide.store.versions import KEPT_DAYS, KEPT_VERSIONS, VersionStore

DAY = 24 * 3600


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "history.sqlite3")) as database:
        yield database


def has(versions, hash):
    try:
        return sha256(versions.get(hash)).hexdigest() == hash
    except NotFound:
        return False


def change(path, before, after):
    return FileChange(path=path, hash=after, previous_hash=before, lines=1, added=1, removed=1)


def finished(change):
    return events.CallFinished(outcome=Outcome(status="ok", summary="", change=change))


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.glob("history*"))


def test_a_megabyte_saved_again_and_again_takes_a_few(database, tmp_path):
    versions = VersionStore(database)
    text = "".join(f"row {n}: the total is {n % 97}\n" for n in range(40_000)).encode()[:1_000_000]
    hashes = [versions.put(b"%d" % n + text, "big.txt") for n in range(4 * KEPT_VERSIONS)]
    assert [hash for hash in hashes if has(versions, hash)] == hashes[-KEPT_VERSIONS:]
    database.close()
    assert len(on_disk(tmp_path)) < 3_000_000


def test_undo_drafts_cut_off_writes_and_unsaved_tabs_outlast_both_limits(database):
    now = [time.time()]
    versions, log = VersionStore(database, lambda: now[0]), EventLog(database)
    before, after, base, cut, tab, saved = (versions.put(b"%d" % n, "a") for n in range(6))
    log.append("c0", events.RunStarted(request="Go"))
    log.append("c0", finished(change("a", before, after)))
    log.append("c0", events.CallStarted(tool="write_file", subject="a", head="", base=base))
    log.append("project", WriteStarted(change=change("a", base, cut), call="c0:12"))
    log.append("project", FileWritten(change=change("a", tab, saved), author="user"))
    versions.hold("tab", [tab])
    later = [versions.put(b"later %d" % n, "a") for n in range(KEPT_VERSIONS)]
    assert not has(versions, saved) and has(versions, later[0])
    now[0] += (KEPT_DAYS + 1) * DAY
    versions.put(b"other", "b")
    needed = [before, after, base, cut, tab]
    assert [hash for hash in needed + later if has(versions, hash)] == needed

    conversations = ConversationStore(database)
    conversations.copy("c0", "fork", 3)
    conversations.delete("c0")
    versions.hold("tab", [])
    versions.erase_missing(lambda path: True)
    assert [hash for hash in needed if has(versions, hash)] == [before, after]


def test_erasing_takes_a_folder_and_its_former_names_but_not_a_twin_or_a_successor(database):
    versions = VersionStore(database)
    renamed = versions.put(b"first", "old.txt")
    twin = [versions.put(b"second", path) for path in ("old.txt", "d/new.txt", "twin.txt")][-1]
    own, neighbour = versions.put(b"third", "d/new.txt"), versions.put(b"4", "d2/x")
    deleted_at = time.time()
    time.sleep(0.02)
    successor = versions.put(b"fifth", "d/new.txt")
    versions.erase("d", deleted_at, lambda path: path == "twin.txt")
    every = renamed, twin, own, neighbour, successor
    assert [hash for hash in every if has(versions, hash)] == [twin, neighbour, successor]


def test_version_2_opens_whole_compressed_and_without_what_it_had_deleted(tmp_path):
    texts = [b"%d " % n * 20_000 for n in range(KEPT_VERSIONS + 5)]
    texts.append(only_read := random.Random(1).randbytes(300))
    hashes = [sha256(text).hexdigest() for text in texts]
    logged = [("c", finished(change("a", *hashes[:2])))] + [
        ("project", FileWritten(change=change("a", None, hash), author="user"))
        for hash in hashes[:-1]
    ]
    with closing(sqlite3.connect(path := tmp_path / "history.sqlite3")) as old:
        old.executescript(f"PRAGMA secure_delete = OFF; {''.join(MIGRATIONS[:2])}")
        old.executemany("INSERT INTO versions VALUES (?, ?)", zip(hashes, texts, strict=True))
        for seq, (stream, event) in enumerate(logged, 1):
            row = stream, seq, event.type, event.model_dump_json()
            old.execute("INSERT INTO events VALUES (NULL, ?, ?, 1, ?, ?)", row)
        old.execute("INSERT INTO versions VALUES ('x', ?)", [b"long deleted " * 9_000])
        old.executescript("DELETE FROM versions WHERE hash = 'x'; PRAGMA user_version = 2")
    assert b"long deleted" in (before := on_disk(tmp_path))

    now = [time.time()]
    with closing(Database(path)) as database:
        versions = VersionStore(database, lambda: now[0])
        versions.put(b"new", "a")
        assert [versions.get(hash) for hash in hashes] == texts
        assert [event for _, event in logged[1:]] == EventLog(database).read("project")
        assert b"long deleted" not in on_disk(tmp_path) and len(on_disk(tmp_path)) < len(before) / 3
        versions.erase("unknown to version 2", now[0], lambda path: True)
        assert deflate(only_read) not in on_disk(tmp_path) and has(versions, hashes[2])
        now[0] += (KEPT_DAYS + 1) * DAY
        versions.put(b"newer", "a")
        assert [hash for hash in hashes if has(versions, hash)] == hashes[:2]
