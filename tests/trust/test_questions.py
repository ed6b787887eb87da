"""When the trust question is asked, and how long each answer holds."""

import shutil
import socket
from threading import Event

import pytest

from tests.support.checking import ask_to_check
from tests.support.git import commit_all, git
from tests.support.replies import call, command, read, say, write
from webide.core import events
from webide.processes import sandbox

RUN = command("sh x.sh")


def asked(run):
    return [each.approval.kind for each in run.logged(events.ApprovalRequested)]


@pytest.fixture
def cloned(agent):
    agent.plant("x.sh", "echo x >> ran.txt\n")
    return agent


def test_reading_and_writing_need_no_trust(cloned):
    run = cloned(read("x.sh"), write("a.txt", "a\n"), say("Done."))
    assert (run.ask().status, asked(run), run.project.trust.is_trusted()) == ("done", [], False)


def test_tests_and_a_dev_servers_page_wait_for_trust_too(cloned):
    cloned.plant("test_a.py", "def test_a():\n    pass\n")
    with socket.create_server(("127.0.0.1", 0)) as own:
        page = call(f"use_page localhost:{own.getsockname()[1]}")
        run = cloned(call("run_tests"), page, say("No."))
        run.ask()
    assert (asked(run), [each.status for each in run.outcomes]) == (["trust"], ["denied"] * 2)


def test_a_command_waits_for_trust_which_a_run_asks_about_once(cloned):
    run = cloned(RUN, command("sh ./x.sh"), say("No."), RUN, say("No."), answer="deny")
    run.ask()
    assert (asked(run), [each.status for each in run.outcomes]) == (["trust"], ["denied"] * 2)
    run.ask()
    assert asked(run) == ["trust"] * 2 and not (cloned.root / "ran.txt").exists()


@pytest.mark.parametrize("answer", ["once", "always"])
def test_only_always_outlives_the_run(cloned, answer):
    run = cloned(RUN, say("Done."), answer=answer)
    assert (run.ask().status, asked(run)) == ("done", ["trust", "command"])
    run.close()
    assert cloned().project.trust.is_trusted() == (answer == "always")


def test_trust_given_elsewhere_answers_the_open_card(cloned, monkeypatch):
    monkeypatch.setattr(sandbox, "kind", lambda: "bubblewrap")
    answers, waiting = ask_to_check(monkeypatch), Event()
    run = cloned(answer=None)
    run.when(events.ApprovalRequested, lambda event: waiting.set())
    run.runner.send("Go.")
    assert waiting.wait(60)
    run.project.trust.grant()
    assert (run.finish().status, answers) == ("done", [True])


@pytest.mark.parametrize(
    ("kind", "answer", "questions", "in_the_next_run"),
    [
        ("landlock", "deny", ["trust"], ["trust"]),
        ("landlock", "always", ["trust"], []),
        (None, "deny", ["trust"], ["trust"]),
        (None, "once", ["trust", "checks"], ["trust", "checks"]),
        (None, "always", ["trust", "checks"], []),
    ],
)
def test_checks_ask_once_a_run(cloned, monkeypatch, kind, answer, questions, in_the_next_run):
    monkeypatch.setattr(sandbox, "kind", lambda: kind)
    answers, run = ask_to_check(monkeypatch, times=2), cloned(answer=answer)
    assert (run.ask().status, asked(run), answers) == ("done", questions, [answer != "deny"] * 2)
    run.ask()
    assert asked(run) == questions + in_the_next_run


def test_plan_mode_runs_no_checks(agent, monkeypatch):
    answers, run = ask_to_check(monkeypatch), agent(answer="always")
    run.runner.send("Plan it.", mode="plan")
    run.finish()
    assert (answers, asked(run)) == ([False], [])


@pytest.mark.parametrize("place", [".", "vendor/library"])
def test_an_empty_folder_is_trusted_until_a_strangers_repository_appears(agent, place):
    trust = agent().project.trust
    agent.plant(f"{place}/a.txt", "a\n")
    assert trust.is_trusted()
    commit_all(agent.root / place)
    assert not trust.is_trusted()
    shutil.rmtree(agent.root / place / ".git")
    assert not agent().project.trust.is_trusted()


def test_webides_own_repository_keeps_that_trust_and_one_put_in_its_place_does_not(agent):
    trust = agent().project.trust
    git(agent.root, "init", "-q")
    trust.repository_made()
    assert trust.is_trusted()
    (agent.root / ".git").rename(agent.root.parent / "old")
    git(agent.root, "init", "-q")
    assert not trust.is_trusted()


def test_an_empty_folder_inside_a_clone_is_not_trusted(agent):
    git(agent.root.parent, "init", "-q")
    assert not agent().project.trust.is_trusted()


def test_the_playground_needs_no_question(agent):
    agent.root = agent.home / "playground"
    agent.plant("a.txt", "a\n")
    assert agent().project.trust.is_trusted()
