import pytest

from tests.support.replies import append, command, edit, read, say, todos, write
from webide.core import events


def test_plan_mode_reads_but_changes_and_runs_nothing(agent):
    agent.plant("a.txt", "one\n")
    turns = read("a.txt"), write("a.txt", "two\n"), command("touch b"), todos("x"), say("1. Edit")
    run = agent(*turns, answer="once")
    run.runner.send("Plan it", mode="plan")
    assert (run.finish().status, run.text("a.txt")) == ("done", "one\n")
    assert [each.status for each in run.outcomes] == ["ok", "failed", "failed", "ok"]
    assert not run.logged(events.ApprovalRequested) and "change nothing" in run.prompts[0]
    assert "_file " not in run.backend.passes[0][0].grammar.replace("read_file ", "")


@pytest.mark.parametrize("answer", ["once", "deny"])
@pytest.mark.parametrize(
    ("turn", "shown", "after"),
    [
        (edit("a.txt", "two", "2"), "Line 2:\n-two\n+2", "one\n2\n"),
        (append("a.txt", "three\n"), "Line 3:\n+three", "one\ntwo\nthree\n"),
        (write("a.txt", "1\ntwo\n"), "Line 1:\n-one\n+1", "1\ntwo\n"),
    ],
)
def test_ask_mode_shows_each_edit_first(agent, answer, turn, shown, after):
    agent.plant("a.txt", "one\ntwo\n")
    run = agent(read("a.txt"), turn, say("Ok."), answer=answer)
    run.runner.send("Change it", mode="ask")
    run.finish()
    assert [each.approval.reason for each in run.logged(events.ApprovalRequested)] == [shown]
    assert run.text("a.txt") == (after if answer == "once" else "one\ntwo\n")


def test_a_run_that_is_resumed_in_plan_mode_writes_nothing(agent):
    run = agent(write("a.txt", "one\ntwo\n"), say("Here is the plan."))
    run.stop_after("one")
    assert run.ask().status == "stopped"
    run.runner.send(None, mode="plan")
    assert run.finish().files == () and not (agent.root / "a.txt").exists()
