"""Kills, a full disk, a folder that goes, and a very long conversation."""

import errno
import gc
import os
import random
import shutil
import subprocess
import sys
import time
import tracemalloc
from contextlib import closing
from itertools import repeat
from pathlib import Path

import pytest

from tests.conversation import doomed
from tests.support.replies import read, say, write
from tests.support.scripted import ScriptedBackend
from webide.core.errors import Busy, WebideError

CHECKOUT = Path(__file__).parents[2]
KILLS = int(os.environ.get("WEBIDE_TEST_KILLS", "4"))


def test_after_a_kill_at_any_moment_the_file_is_whole_and_the_run_resumes(agent):
    rng, resumed = random.Random(1), 0
    agent.plant(doomed.PATH, doomed.version(0))
    for _ in range(KILLS):
        command = [sys.executable, "-m", doomed.__name__, agent.root, agent.home]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=CHECKOUT) as process:
            assert process.stdout.readline()
            time.sleep(rng.random() * 0.4)
            process.kill()
        text = (agent.root / doomed.PATH).read_text()
        assert text == doomed.version(int(text.split()[-1]))
        with closing(doomed.opened(agent.root, agent.home)) as project:
            runner = project.conversation()
            runner.approver = lambda approval: "once"
            if runner.state.run_state.can_resume:
                resumed += 1
                runner.send(None)
                runner.wait()
            assert runner.state.last_run.status == "done", runner.state.last_run.reason
            asked = int(runner.state.history.requests[-1].text.split()[2])
        assert (agent.root / doomed.PATH).read_text() == doomed.version(asked)
        assert [each.name for each in agent.root.iterdir()] == [doomed.PATH]
    assert resumed


def test_a_full_disk_is_named_and_leaves_the_file_whole(agent, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    agent.plant("a.txt", "old\n")
    run = agent(read("a.txt"), write("a.txt", "new\n"), say("Saved!"))
    monkeypatch.setattr(os, "fsync", full)
    report = run.ask()
    assert report.status == "incomplete" and "space" in report.reason
    assert [(each.name, each.read_text()) for each in agent.root.iterdir()] == [("a.txt", "old\n")]


def test_a_full_disk_under_the_log_is_named_and_the_run_resumes_when_there_is_room(agent):
    text = "".join(f"line {number}\n" for number in range(400))
    run = agent(write("a.txt", text), say("Ok."))
    execute = run.project._database.execute
    execute(f"PRAGMA max_page_count = {execute('PRAGMA page_count')[0][0] + 4}")
    run.runner.send("Write it")
    assert run.runner.wait(60) and not (agent.root / "a.txt").exists()
    execute("PRAGMA max_page_count = 1000000")
    with pytest.raises(Busy):  # Another process would go on from a log that lacks the last text.
        agent().ask()
    run.runner.refresh()
    assert "the disk is full" in run.state.last_run.reason
    draft = run.state.history.unfinished_draft.body
    run.backend._replies = iter([f"{text[len(draft) :]}```", say("Ok.")])
    run.backend.script.unsaid = ""
    assert (run.resume().status, run.text("a.txt")) == ("done", text)


def test_a_deleted_project_folder_is_named_and_not_made_again(agent):
    run = agent(write("a.txt", "a\n"), say("Ok."))
    run.backend.on_said = lambda said: shutil.rmtree(agent.root, ignore_errors=True)
    assert run.ask().status != "done" and not agent.root.exists()
    with pytest.raises(WebideError, match="folder"):
        run.ask()


def test_memory_grows_only_by_the_text_over_500_turns(agent):
    backend = ScriptedBackend(repeat(say("Noted.")), window=1024)
    run = agent(backend=backend)

    def turns(count):
        for _ in range(count):
            assert run.ask("And again?").status == "done"
            backend.passes.clear()
            run.events.clear()
        gc.collect()

    turns(450)
    tracemalloc.start()
    turns(50)
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert grown < 50 * 12_000
