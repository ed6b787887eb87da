"""Whatever happens to a file in the home folder, the IDE starts."""

import json
import random
from contextlib import closing, contextmanager
from datetime import time

import pytest

from tests.support.agent import agent as agent
from tests.support.replies import say, write
from webide.core import events
from webide.core.errors import WebideError
from webide.settings import side_files
from webide.settings.stored import load_settings, save_settings
from webide.store.database import Database
from webide.store.log import EventLog
from webide.web.server import Server

DAMAGE = {
    "noise": lambda data: random.Random(1).randbytes(len(data) or 100),
    "cut": lambda data: data[: len(data) // 2],
    "zeroed inside": lambda data: data[: len(data) // 2].ljust(len(data), b"\0"),
    "a folder": None,
}


@contextmanager
def serving(agent, *replies):
    settings = load_settings(home=agent.home, followups=False)
    with (
        closing(agent(*replies, followups=False)) as run,
        closing(Server(run.project, settings, 0)) as server,
    ):
        server.start()
        run.project.memory.code.scan(60)
        yield run


@pytest.mark.parametrize("how", DAMAGE)
def test_with_every_file_damaged_it_starts_works_and_keeps_what_it_replaced(agent, how):
    with serving(agent, write("a.py", "x = 1\n"), say("Ok.")) as run:
        run.ask()
        save_settings(load_settings(home=agent.home), {"quiet_from": "21:00"})
    damaged = {}
    for file in [f for f in agent.home.rglob("*") if f.is_file() and f.suffix != ".lock"]:
        if damage := DAMAGE[how]:
            file.write_bytes(damaged.setdefault(file.name, damage(file.read_bytes())))
        else:
            file.unlink()
            file.mkdir()
    with serving(agent, write("b.py", "y = 1\n"), say("Ok.")) as run:
        assert run.ask().status == "done"
    told = " ".join(side_files.problems(agent.home))
    assert "settings.json" in told
    for name in ("history.sqlite3", "followups.sqlite3", "server.json"):
        assert f"{name} was damaged" in told
        kept = agent.home.rglob(f"{name}.damaged-1")
        assert damaged.get(name) in [f.read_bytes() if f.is_file() else None for f in kept]


def test_one_bad_page_costs_only_the_rest_of_the_conversation_that_it_held(tmp_path):
    with closing(Database(path := tmp_path / "history.sqlite3")) as database:
        for stream in "abc":
            for n in range(60):
                EventLog(database).append(stream, events.ReplyGrew(text=f"{stream}{n}." * 60))
    data = bytearray(path.read_bytes())
    page = data.index(b"b30.b30.") // 4096 * 4096
    data[page : page + 4096] = bytes(4096)
    path.write_bytes(data)
    with closing(Database(path)) as database:
        a, b, c = map(EventLog(database).read, "abc")
    assert len(a) == len(c) == 60 and 15 < len(b) <= 30
    assert [event.text for event in b] == [f"b{n}." * 60 for n in range(len(b))]


def test_settings_at_the_top_level_are_understood_and_no_key_is_erased(tmp_path):
    written = {"quiet_from": "21:30", "colour": "red", "gpu_layers": -1, "server": "gpu"}
    (file := tmp_path / "settings.json").write_text(json.dumps(written), "utf-8-sig")
    settings = load_settings(home=tmp_path)
    assert (settings.quiet_from, settings.gpu_layers) == (time(21, 30), None)
    colour, layers, server = side_files.problems(tmp_path)
    assert "called colour" in colour and "gpu_layers" in layers and "WEBIDE_SERVER" in server
    save_settings(settings, {"followups": False, "quiet_from": "20:00"})
    assert json.loads(file.read_text()) == written | {
        "version": 1,
        "values": {"followups": False},
        "quiet_from": "20:00:00",
    }


def test_settings_that_cannot_be_read_are_never_overwritten(tmp_path):
    (file := tmp_path / "settings.json").write_text('{"version": 2}')
    with pytest.raises(WebideError, match="another webide"):
        save_settings(load_settings(home=tmp_path), {"followups": False})
    file.write_text(typo := '{\n"quiet_from": "21:30",\n}')
    save_settings(load_settings(home=tmp_path), {"followups": False})
    assert "line 3" in side_files.problems(tmp_path)[1]
    assert (tmp_path / "settings.json.damaged-1").read_text() == typo
