from threading import Event

import pytest

from tests.support.replies import call, say
from webide.core import commands, events
from webide.core.errors import NotFound

QUESTION = call("ask_user Which store? | SQLite | JSON")


def asked(agent, mode="apply"):
    run, is_open = agent(QUESTION, say("Done."), answer=None), Event()
    run.when(events.QuestionAsked, lambda event: is_open.set())
    run.runner.send("Save the notes.", mode=mode)
    assert is_open.wait(60)
    return run, run.project.connect(lambda notice: None)


def test_a_message_answers_it_also_in_plan_mode_and_outlasts_a_compaction(agent):
    run, client = asked(agent, "plan")
    client.handle(commands.SendMessage(text="Plain files.", mode="plan"))
    assert run.finish().status == "done" and not run.cards("tool")
    assert [(card.open, card.answer) for card in run.cards("question")] == [(False, "Plain files.")]
    run.runner.compact()
    assert 'answered "Which store?": Plain files.' in run.state.history.digest


@pytest.mark.parametrize("ending", ["stop", "crash"])
def test_it_closes_with_its_run(agent, ending):
    run, _ = asked(agent)
    if ending == "crash":
        run.kill()
    run.close()
    run = agent()
    (card,) = run.cards("question")
    assert (card.open, card.answer) == (False, None) and run.state.run_state.can_resume
    with pytest.raises(NotFound):
        run.runner.answer_question(card.id, "JSON")


def test_a_call_that_did_not_wait_for_the_answer_is_not_run(agent):
    agent.plant("notes.json", "{}\n")
    run = agent(f"{QUESTION}\n{call('delete_file notes.json')}", say("Done."))
    assert run.ask().files == ()
    assert "delete_file notes.json was not run" in run.prompts[-1]
