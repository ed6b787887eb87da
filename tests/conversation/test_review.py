import subprocess

import pytest

from tests.support.replies import command, edit, read, say, write
from webide.conversation import overlaps
from webide.conversation.review import Review
from webide.core import events
from webide.core.errors import Busy, Conflict, WebideError

ROWS = "".join(f"row {n}\n" for n in range(1, 13))
TWO_EDITS = (edit("a.txt", "row 2", "second"), edit("a.txt", "row 9", "ninth"), say("Done."))


def review(run):
    return Review(run.runner, run.project.workspace)


def swap(agent, old, new, path="a.txt"):
    agent.plant(path, (agent.root / path).read_bytes().decode().replace(old, new))


def judge(run, hunk, verdict):
    (file,) = review(run).files(1)
    review(run).judge(1, file.path, file.version, [hunk], verdict)
    return [shown.verdict for shown in review(run).files(1)[0].hunks]


@pytest.mark.parametrize("with_git", [True, False])
def test_undo_touches_only_what_the_agent_changed(agent, with_git):
    def git(*arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        return subprocess.check_output(["git", *identity, *arguments], cwd=agent.root)

    original = "\ufefflet a = 1;\r\nlet gone = 2;\nlet c = 3;\r\n"
    agent.plant("a.js", original)
    run = agent(edit("a.js", "1;\nlet gone = 2;", "5;"), write("b.js", "let b;\n"), say("Done."))
    run.ask()
    edited = run.text("a.js")
    agent.plant("mine.csv", "1,2\n")
    if with_git:
        git("init", "-q"), git("add", "."), git("commit", "-qm", "Mine")
        before = git("rev-parse", "HEAD"), (agent.root / ".git/index").read_bytes()

    assert review(run).set_undone(1, True) == []
    assert (run.text("a.js"), run.text("mine.csv")) == (original, "1,2\n")
    assert not (agent.root / "b.js").exists()
    if with_git:
        assert (git("rev-parse", "HEAD"), (agent.root / ".git/index").read_bytes()) == before

    run.close()
    run = agent()
    assert review(run).set_undone(1, False) == []
    assert (run.text("a.js"), run.text("b.js")) == (edited, "let b;\n")


def test_edits_made_during_and_after_the_turn_survive_its_undo(agent):
    agent.plant("a.txt", ROWS)
    run = agent(*TWO_EDITS)
    run.when(events.CallFinished, lambda _: swap(agent, "row 5", "during"))
    run.ask()
    swap(agent, "row 3", "after")
    assert [(h.added, h.removed) for h in review(run).files(1)[0].hunks] == [(1, 1), (1, 1)]
    assert review(run).set_undone(1, True) == []
    assert run.text("a.txt") == ROWS.replace("row 5", "during").replace("row 3", "after")


def test_undo_refuses_a_file_whose_lines_were_edited_and_undoes_the_rest(agent):
    agent.plant("a.txt", ROWS)
    run = agent(write("b.txt", "new\n"), write("c.txt", "new\n"), *TWO_EDITS)
    run.ask()
    swap(agent, "second", "mine")
    swap(agent, "new", "mine", "b.txt")
    edited = run.text("a.txt")
    assert review(run).set_undone(1, True) == [
        "b.txt was not deleted: it has been edited since.",
        "a.txt was left alone: the same lines have been edited since (near line 2).",
    ]
    assert (run.text("a.txt"), run.text("b.txt")) == (edited, "mine\n")
    assert not (agent.root / "c.txt").exists()
    agent.plant("c.txt", "other\n")
    assert review(run).set_undone(1, False) == [
        "c.txt was left alone: another file has that name now."
    ]


@pytest.mark.parametrize("created", [False, True])
def test_undo_says_what_a_formatter_kept_it_from_taking_back(agent, created):
    if not created:
        agent.plant("a.txt", ROWS)
    first = write("a.txt", ROWS.replace("row 2", "second")) if created else TWO_EDITS[0]
    run = agent(first, *TWO_EDITS[1:])
    run.when(events.CallFinished, lambda _: swap(agent, "second", "Second;"))
    run.ask()
    (said,) = review(run).set_undone(1, True)
    assert f"only partly undone. What the agent wrote near line {1 if created else 2} stays" in said
    assert run.text("a.txt") == ROWS.replace("row 2", "Second;")
    assert review(run).set_undone(1, False) == []
    assert run.text("a.txt") == ROWS.replace("row 2", "Second;").replace("row 9", "ninth")


def test_undo_after_two_rules_were_swapped_never_changes_the_other_rule(agent):
    one, other = ".a {\n  top: 0;\n  color: red;\n}\n", ".b {\n  top: 0;\n  color: blue;\n}\n"
    agent.plant("a.css", one + other)
    run = agent(edit("a.css", "red", "blue"), say("Done."))
    run.ask()
    agent.plant("a.css", swapped := other + one.replace("red", "blue"))
    refusals = review(run).set_undone(1, True)
    assert run.text("a.css") == (swapped if refusals else other + one)


def test_a_verdict_on_a_hunk_outlasts_undo_redo_and_a_restart(agent):
    agent.plant("a.txt", ROWS)
    run = agent(*TWO_EDITS)
    run.ask()
    both = run.text("a.txt")
    assert judge(run, 0, "rejected") == ["rejected", None]
    assert judge(run, 1, "accepted") == ["rejected", "accepted"]
    review(run).set_undone(1, True)
    assert run.text("a.txt") == ROWS
    run.close()
    run = agent()
    review(run).set_undone(1, False)
    assert run.text("a.txt") == ROWS.replace("row 9", "ninth")
    assert judge(run, 0, "accepted") == ["accepted", "accepted"]
    assert run.text("a.txt") == both
    with pytest.raises(Conflict, match="Look again"):
        judge(run, 2, "rejected")


def test_a_turn_cannot_be_undone_while_it_runs(agent):
    run = agent(write("a.txt", "one\n"), command("echo hi"), answer=None)
    run.runner.send("Go.")
    with pytest.raises(Busy):
        review(run).set_undone(1, True)


def overlapping(agent, meanwhile):
    agent.plant("a.txt", ROWS)
    text = ROWS.replace("row 2", "agent 2").replace("row 6", "agent 6").replace("row 9", "agent 9")
    run = agent(read("a.txt"), write("a.txt", text), say("Done."))
    run.when(events.CallStarted, lambda call: call.tool == "write_file" and meanwhile())
    run.ask()
    (id,) = run.runner.conversation.turns.overlaps
    return run, id


def test_a_conflict_is_settled_place_by_place_and_joins_the_turn(agent):
    mine = ROWS.replace("row 2", "mine 2").replace("row 9", "mine 9")
    run, id = overlapping(agent, lambda: agent.plant("a.txt", mine))
    assert run.text("a.txt") == mine
    asked = (run.runner, run.project.workspace, id)
    swap(agent, "mine 9", "mine again")  # The user goes on editing before they compare.
    compared = overlaps.compare(*asked)
    assert [(c.line, c.mine, c.agent) for c in compared.clashes] == [
        (2, "mine 2\n", "agent 2\n"),
        (9, "mine again\n", "agent 9\n"),
    ]
    with pytest.raises(WebideError, match="each of the 2"):
        overlaps.settle(*asked, ["mine"], compared.version)
    swap(agent, "row 12", "later")
    mine = run.text("a.txt")
    overlaps.settle(*asked, ["mine", "agent"], compared.version)
    assert run.text("a.txt") == mine.replace("row 6", "agent 6").replace("mine again", "agent 9")
    with pytest.raises(WebideError, match="no longer open"):
        overlaps.settle(*asked, None, compared.version)
    review(run).set_undone(1, True)
    assert run.text("a.txt") == mine


@pytest.mark.parametrize("choice", ["mine", "agent"])
def test_a_file_deleted_under_the_agent_comes_back_only_by_choice(agent, choice):
    run, id = overlapping(agent, (agent.root / "a.txt").unlink)
    overlaps.settle(run.runner, run.project.workspace, id, [choice], None)
    assert (agent.root / "a.txt").exists() == (choice == "agent")
