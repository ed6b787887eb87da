from threading import Event

import pytest

from tests.support.replies import command, say
from webide.core import events
from webide.core.errors import NotFound

TOUCH = command("echo x >> ran.txt")


def times_run(agent):
    path = agent.root / "ran.txt"
    return path.read_text().count("x") if path.exists() else 0


def waiting(agent):
    run, asked = agent(TOUCH, say("Done."), answer=None), Event()
    run.when(events.ApprovalRequested, lambda event: asked.set())
    run.runner.send("Run it.")
    assert asked.wait(60)
    return run, run.cards("approval")[0].id


def test_once_asks_every_time(agent):
    run = agent(TOUCH, say("Done."), TOUCH, say("Done."), answer="once")
    assert [run.ask().status, run.ask().status] == ["done", "done"]
    assert (len(run.cards("approval")), times_run(agent)) == (2, 2)


def test_always_covers_that_command_alone_and_outlives_a_restart(agent):
    first = agent(TOUCH, say("Done."), answer="always")
    first.ask()
    first.close()
    run = agent(TOUCH, TOUCH + " && echo x >> ran.txt", say("Done."), answer="deny")
    run.ask()
    assert [outcome.status for outcome in run.outcomes] == ["ok", "denied"]
    assert times_run(agent) == 2


def test_a_denied_command_does_not_run_and_the_model_is_told(agent):
    run, card = waiting(agent)
    run.runner.answer(card, "deny")
    assert run.finish().status == "incomplete"
    assert "did not allow" in run.prompts[-1]
    assert times_run(agent) == 0


def test_stop_withdraws_the_question(agent):
    run, card = waiting(agent)
    run.runner.stop()
    assert run.finish().status == "stopped"
    assert run.cards("approval")[0].answer == "withdrawn"
    with pytest.raises(NotFound):
        run.runner.answer(card, "once")
    assert times_run(agent) == 0


def test_only_the_first_answer_counts(agent):
    run, card = waiting(agent)
    run.runner.answer(card, "once")
    with pytest.raises(NotFound):
        run.runner.answer(card, "deny")
    assert run.finish().status == "done"
    assert times_run(agent) == 1
