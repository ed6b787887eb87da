"""Review, Undo and the closing verdict cover what a command changed."""

import os
import sqlite3
import sys
import time
from contextlib import closing
from threading import Event

import pytest

from tests.support.replies import command, edit, say, write
from webide.conversation import command_effects
from webide.conversation.review import Review
from webide.core import events
from webide.files import snapshot

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Written for a POSIX shell.")

ROWS = "".join(f"row {n}\n" for n in range(1, 13))
DONE = say("Done.")


def review(run):
    return Review(run.runner, run.project.workspace)


def turn(run):
    return run.runner.conversation.turns.latest


def contents(root):
    return {
        each.relative_to(root).as_posix(): each.is_dir() or (each.read_bytes(), each.stat().st_mode)
        for each in root.rglob("*")
        if ".webide" not in each.parts
    }


def ran(agent, *replies, **settings):
    run = agent(*replies, DONE, answer="once", **settings)
    run.ask()
    return run


def test_undo_and_redo_restore_every_byte_also_after_a_restart(agent):
    agent.plant("util.py", "\ufeffRATE = 2\r\n")
    agent.plant("main.py", "import util\n")
    agent.plant("crlf.txt", "a\r\nb\r\n")
    agent.plant("bin/go.sh", "echo go\n")
    agent.plant("empty", "")
    (agent.root / "bin/go.sh").chmod(0o750)
    (agent.root / "wide.txt").write_text("é\n", "utf-16")
    before = contents(agent.root)
    run = ran(
        agent,
        command("mkdir -p lib/new && mv util.py lib/new/rates.py && rm -r bin wide.txt empty"),
        command(r"printf 'a\nb\n' > crlf.txt; mkdir empty; touch empty/now"),
        edit("main.py", "util", "lib.new.rates"),
    )
    after = contents(agent.root)
    shown = {file.path: (file.created, file.removed) for file in review(run).files(1)}
    assert (shown["util.py"], shown["lib/new/rates.py"]) == ((False, True), (True, False))
    run.close()
    run = agent()
    assert review(run).set_undone(1, True) == []
    assert contents(agent.root) == before
    assert {item.path for item in run.runner.trash.items()} == {"lib/new/rates.py", "empty/now"}
    assert review(run).set_undone(1, False) == []
    assert contents(agent.root) == after | {"bin": True}


def test_a_formatter_between_two_edits_is_undone_with_them(agent):
    agent.plant("a.txt", ROWS)
    formatter = command("sed -i.bak s/second/Second/ a.txt && rm a.txt.bak")
    run = ran(agent, edit("a.txt", "row 2", "second"), formatter, edit("a.txt", "row 9", "ninth"))
    assert review(run).set_undone(1, True) == []
    assert run.text("a.txt") == ROWS


def test_only_what_the_command_changed_is_listed(agent):
    for name in ("touched", "rewritten", "renamed", "secret", "hidden"):
        agent.plant(f"{name}.txt", name)
    agent.plant("a.txt", ROWS)
    agent.plant("logo.png", "\0")
    agent.plant(".gitignore", "secret.txt\nout/\n")
    run = agent(
        command(
            "touch touched.txt logo.png; printf rewritten > rewritten.txt; mkdir out .git; "
            r"echo 1 | tee out/a .git/a >/dev/null; printf 'hidden.txt\nout/\n' > .gitignore; "
            "echo early >> a.txt; echo ready; until [ -e mine.txt ]; do sleep 0.02; done; "
            "echo late >> a.txt"
        ),
        DONE,
        answer="once",
    )
    workspace = run.project.workspace

    def meanwhile(_):
        file = workspace.read("a.txt")
        workspace.write("a.txt", file.text.replace("row 2", "mine"), base=file.hash, author="user")
        (agent.root / "renamed.txt").rename(agent.root / "by hand.txt")
        run.project.tree_changed("renamed.txt", "by hand.txt")
        workspace.write("mine.txt", "saved", base=None, author="user")

    run.when(events.OutputGrew, meanwhile)
    run.ask()
    assert (sorted(turn(run).paths), turn(run).uncovered) == ([".gitignore", "a.txt"], ())
    assert review(run).set_undone(1, True) == []
    assert run.text("a.txt") == ROWS.replace("row 2", "mine")
    assert (run.text("mine.txt"), run.text("secret.txt")) == ("saved", "secret")


def test_databases_binaries_and_links_are_named_and_left_alone(agent):
    with closing(sqlite3.connect(agent.root / "store")) as database:
        database.execute("CREATE TABLE t (x)")
    agent.plant("a.txt", "a")
    run = ran(
        agent,
        command(
            r"echo >> store; touch new.db; printf '\0' > a.bin; ln -s a.txt link; mkfifo pipe; "
            "mkdir pg; echo 17 > pg/PG_VERSION"
        ),
    )
    assert turn(run).paths == []
    assert turn(run).uncovered == ("a.bin", "link", "new.db", "pg/PG_VERSION", "pipe", "store")


def test_what_is_past_the_limits_is_said_and_never_deleted(agent, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_HELD_BYTES", 0)
    monkeypatch.setattr(snapshot, "MAX_FILES", 3)
    monkeypatch.setattr(command_effects, "MAX_COVERED_FILES", 1)
    for name in ("named.txt", "a.txt", "b.txt", "deep/old.txt"):
        agent.plant(name, name)
    call = command("echo | tee named.txt deep/new.txt new.txt; mv a.* moved.txt; rm b.*")
    run = ran(agent, call, code_index=False)  # Or the model is shown, and so knows, every file.
    assert (turn(run).paths, turn(run).commands_complete) == (["named.txt"], False)
    assert turn(run).uncovered == ("a.txt", "b.txt", "moved.txt", "new.txt")


def test_the_new_name_of_a_file_that_cannot_be_put_back_stays(agent, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_HELD_BYTES", 0)
    agent.plant("a.txt", "the only copy")
    assert turn(ran(agent, command("mv a.* b.txt"))).uncovered == ("a.txt", "b.txt")


def test_a_background_jobs_work_is_left_unless_the_user_includes_it(agent):
    agent.plant(
        "job.py",
        "import os, time\n"
        "while not os.path.exists('go'): time.sleep(0.02)\n"
        "with open('jobs.txt', 'w') as file: file.write('work')\n"
        "time.sleep(60)\n",
    )
    run = ran(
        agent,
        command(f'"{sys.executable}" -S job.py > job.log &'),
        command("echo > while-idle.txt"),
        command("touch go; until [ -s jobs.txt ]; do sleep 0.02; done"),
    )
    idle = {"while-idle.txt"} if sys.platform == "linux" else set()
    assert set(turn(run).paths) == idle
    assert set(turn(run).doubtful) == {"go", "job.log", "jobs.txt", "while-idle.txt"} - idle
    assert review(run).set_undone(1, True) == []
    assert run.text("jobs.txt") == "work"
    review(run).include_doubts(1)
    assert review(run).set_undone(1, True) == []
    assert list(contents(agent.root)) == ["job.py"]


def test_a_file_is_read_again_only_when_its_stamp_cannot_vouch_for_it(tmp_path):
    for name in ("old", "recent"):
        (tmp_path / name).write_text(name)
    os.utime(tmp_path / "old", (time.time() - 60,) * 2)
    first, second = snapshot.Snapshot.of(tmp_path), snapshot.Snapshot.of(tmp_path)
    first.copy_files(None, ())
    second.copy_files(first, ())
    assert [first.copies[n] is second.copies[n] for n in ("old", "recent")] == [True, False]


def test_the_card_has_the_problems_of_the_final_files(agent):
    agent.plant("old.json", "{ broken already")
    mend = command("echo 'x = (1)' > a.py; rm b.py; mv old.json a.json; echo 'y  =  1' > c.py")
    agent.plant("c.py", "y = 1\n")
    run = ran(agent, write("a.py", "x = (\n"), write("b.py", "x = (\n"), mend)
    assert [len(each.problems) for each in run.logged(events.FileChecked)] == [1, 1]
    assert (run.state.last_run.status, run.state.last_run.problems) == ("done", ())

    run = ran(agent, command("echo '{' > data.json"), *[DONE] * 3)
    report = run.state.last_run
    assert (report.status, [each.path for each in report.problems]) == ("incomplete", ["data.json"])


@pytest.mark.parametrize(
    ("change", "ending"),
    [
        ("sed -i.bak s/-/+/ sums.py; rm *.bak", ("done", True)),
        ("rm zero.py", ("incomplete", False)),
    ],
)
def test_the_tests_judge_a_commands_change(agent, change, ending):
    agent.plant("sums.py", "def add(a, b):\n    return a - b\n")
    agent.plant("zero.py", "ZERO = 0\n")
    agent.plant(
        "test_sums.py", "from sums import add\ndef test_add():\n    assert add(1, 2) == 3\n"
    )
    agent.plant("test_zero.py", "from zero import ZERO\ndef test_zero():\n    assert ZERO == 0\n")
    report = ran(agent, command(change), *[DONE] * 3).state.last_run
    assert (report.status, report.verified) == ending


def test_a_stopped_command_is_covered_and_one_cut_by_a_crash_is_said_not_to_be(agent):
    slow = command("echo >> a.txt; echo ready; sleep 60")
    run = agent(slow, slow, answer="once")
    run.when(events.OutputGrew, lambda _: run.runner.stop())
    run.ask()
    assert (turn(run).paths, turn(run).commands_complete) == (["a.txt"], True)
    killed = Event()
    run.when(events.OutputGrew, lambda _: (run.kill(), killed.set()))
    run.runner.send("Again.")
    assert killed.wait(60)
    run.close()
    assert (turn(again := agent()).paths, turn(again).commands_complete) == ([], False)


def test_undo_leaves_the_only_copy_of_a_folder_whose_name_is_now_a_link(agent):
    agent.plant("src/a.txt", "a\n")
    run = ran(agent, command("mv src lib; ln -s lib src"))
    review(run).set_undone(turn(run).id, True)
    assert run.text("src/a.txt") == "a\n" and "lib/a.txt" in turn(run).uncovered
