"""What the first release stored must always open. Never make these files again."""

import shutil
import sqlite3
from contextlib import closing
from datetime import time
from pathlib import Path

from tests.support.agent import agent as agent
from webide.conversation.review import Review
from webide.followups.service import Followups
from webide.settings.stored import load_settings

STORED = Path(__file__).with_name("version-1")


def test_a_project_opens_with_its_conversation_undo_follow_ups_and_settings(agent):
    first = agent()
    first.close()
    shutil.rmtree(folder := first.project.state_folder)
    folder.mkdir()
    for dump in STORED.glob("*.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.sqlite3")) as database:
            database.executescript(dump.read_text())
    shutil.copy(STORED / "settings.json", agent.home)
    agent.plant("a.txt", "new\n")

    run = agent()
    assert [card.text for card in run.cards("user") + run.cards("reply")] == [
        "Renew a.txt",
        "Done.",
    ]
    assert Review(run.runner, run.project.workspace).set_undone(1, True) == []
    assert run.text("a.txt") == "old\n"
    with closing(Followups(run.project)) as followups, followups.agenda() as agenda:
        (item,) = agenda.store.open_items()
    assert (item.subject, item.phases[0].due.isoformat()) == (
        "check it",
        "2027-03-02T12:00:00+00:00",
    )
    assert load_settings(home=agent.home).quiet_from == time(21, 30)
