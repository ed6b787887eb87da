"""A model that fails, is slow, or has a cache of another kind."""

from dataclasses import replace

import pytest

from tests.support.agent import Script
from tests.support.replies import read, say, todos, write
from tests.support.samples import page
from webide.core import events


def test_a_context_lost_in_the_middle_of_a_todo_list_is_rebuilt_and_the_run_goes_on(agent):
    text = "".join(f"line {n}\n" for n in range(40))
    run = agent(todos("one", "two"), write("a.txt", text), todos("[x] one", "[x] two"), say("Ok."))

    def fail_once(said):
        if "line 20" in said:
            run.backend.on_said, run.backend.script.failures = lambda said: None, 1

    run.backend.on_said = fail_once
    assert run.ask().status == "done"
    assert run.text("a.txt") == text
    assert [todo.status for todo in run.state.history.todos] == ["done", "done"]
    assert any(done.evaluated_tokens > done.prompt_tokens for _, done in run.backend.passes)


def test_a_context_that_keeps_failing_ends_the_run_with_the_cause_and_can_resume(agent):
    run = agent(say("Lost."), say("Back."))
    run.backend.script.failures = 3
    report = run.ask()
    assert report.status == "failed" and "failed again in a new context" in report.reason
    assert run.resume().status == "done"


@pytest.mark.parametrize(("step", "status"), [(40, "done"), (90, "incomplete")])
def test_the_time_out_counts_only_silence(agent, monkeypatch, step, status):
    clock = [0.0]
    monkeypatch.setattr("webide.agent.silence.monotonic", lambda: clock[0])
    run = agent(say("Read it."), silence_seconds=60)
    script, shown = run.backend.script, []
    read_tokens = script.read

    def slowly(sequence, tokens, interrupted):
        clock[0] += step
        return read_tokens(sequence, tokens, interrupted)

    script.read = slowly
    run.runner.conversation.watch(lambda notice: shown.append(getattr(notice, "fraction", None)))
    report = run.ask("word " * 2_200)
    assert report.status == status
    if status == "done":
        assert clock[0] > 11 * 60 and len(set(shown)) > 16
    else:
        assert "silent for 60 s" in report.reason and run.state.run_state.can_resume


def test_a_full_window_slides_its_cache_and_a_model_that_cannot_shift_reads_again(agent):
    text, read_at_seams = page(150), {}
    for can_shift in (True, False):
        run = agent(write(f"{can_shift}.html", text), say("Ok."), window=1024, new=True)
        run.backend.script.can_shift = can_shift
        assert run.ask().status == "done"
        assert run.text(f"{can_shift}.html") == text
        slid = [done for request, done in run.backend.passes if request.slides]
        read_at_seams[can_shift] = sum(done.evaluated_tokens for done in slid) / len(slid)
    assert read_at_seams[True] < read_at_seams[False] / 2


def test_a_model_that_cannot_roll_back_goes_on_from_its_checkpoint(agent):
    agent.plant("a.txt", "alpha\n")
    run = agent(backend=Script([read("a.txt"), say("One."), say("Two.")]))
    run.backend.script.can_rewind = False
    assert (run.ask("First?").status, run.ask("Second?").status) == ("done", "done")
    assert [card.text for card in run.cards("reply")] == ["One.", "Two."]
    first, *later = run.logged(events.PassFinished)
    assert all(each.evaluated_tokens < first.evaluated_tokens / 3 for each in later)


def test_an_idle_model_reads_the_conversation_before_it_is_asked(agent):
    run = agent(say("Hi."))
    run.runner.warm()
    run.backend._worker.submit(lambda: None).result()
    run.ask("Hello")
    first = run.logged(events.PassFinished)[0]
    assert first.evaluated_tokens < 40 < first.prompt_tokens / 5


def test_without_grammars_what_is_no_action_is_the_reply(agent):
    run = agent("It is a cache.\nThat is all.")
    run.backend.script.info = replace(run.backend.info, has_grammars=False)
    assert run.ask().status == "done"
    assert run.cards("reply")[0].text == "It is a cache.\nThat is all."
