import pytest

from tests.support.replies import append, read, say, write
from webide.conversation import drafts
from webide.conversation.review import Review
from webide.core.errors import Conflict, NotFound


def stopped(agent, turn):
    agent.plant("a.txt", "old\n")
    run = agent(read("a.txt"), turn("a.txt", "one\ntwo\nthree\n"))
    run.stop_after("two\n")
    assert run.ask().status == "stopped"
    run.close()
    run = agent(say("Fine."))
    run.runner.conversation.watch(lambda notice: None)
    return run


def test_a_kept_draft_is_what_was_previewed_and_its_turn_can_undo_it(agent):
    run = stopped(agent, append)
    previewed, workspace = run.project.draft("a.txt"), run.project.workspace
    drafts.settle(run.runner, workspace, "a.txt", keep=True)
    assert run.text("a.txt") == previewed and previewed.startswith("old\none\ntwo")
    assert run.project.draft("a.txt") is None
    Review(run.runner, workspace).set_undone(run.runner.conversation.turns.latest.id, True)
    assert run.text("a.txt") == "old\n"


def test_a_draft_never_replaces_a_later_save_and_once_discarded_is_not_resumed(agent):
    run = stopped(agent, write)
    agent.plant("a.txt", "mine\n")
    assert run.project.draft("a.txt") is None
    with pytest.raises(Conflict):
        drafts.settle(run.runner, run.project.workspace, "a.txt", keep=True)
    drafts.settle(run.runner, run.project.workspace, "a.txt", keep=False)
    with pytest.raises(NotFound):
        drafts.settle(run.runner, run.project.workspace, "a.txt", keep=True)
    run.resume()
    assert "threw away" in run.prompts[-1] and run.text("a.txt") == "mine\n"
    assert [card.state for card in run.cards("file")] == ["discarded"]
