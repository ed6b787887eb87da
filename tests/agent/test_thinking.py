from dataclasses import replace
from itertools import count, repeat

import pytest

from tests.support.agent import Script
from tests.support.replies import read, say, write
from webide.core import events


def thinking(agent, *replies, window=8192, pass_tokens=None, **settings):
    return agent(backend=Script(replies, pass_tokens, window=window, thinks=True), **settings)


def test_a_thought_goes_to_its_panel_alone_and_a_literal_tag_in_a_file_is_kept(agent):
    page = 'tag = "<think>" + "</think>"\n'
    run = thinking(
        agent,
        "Plan: a < b </th x</think>",
        write("a.py", page),
        "Done</think>",
        say("Ok."),
        thinking="on",
    )
    assert run.ask().status == "done"
    assert [card.text for card in run.cards("thought")] == ["Plan: a < b </th x", "Done"]
    assert [card.text for card in run.cards("reply")] == ["Ok."]
    assert run.text("a.py") == page
    thoughts = [request.prompt.thought for request, _ in run.backend.passes]
    assert thoughts == ["", "Plan: a < b </th x", "Plan: a < b </th x", "", "Done", "Done"]
    assert not any("Plan:" in prompt for prompt in run.prompts)  # It is never history.


def test_thinking_without_end_meets_its_budget_and_an_answer_is_forced(agent):
    run = thinking(agent, "hmm " * 10_000, say("Four."), window=2048)
    report = run.ask("Two and two?")
    assert (report.status, run.cards("reply")[0].text) == ("done", "Four.")
    assert 500 < len(run.cards("thought")[0].text.split()) < 1024
    assert "ended at its budget" in run.logged(events.NoteAdded)[0].title
    assert report.peak_window_tokens <= 2048


@pytest.mark.parametrize(
    ("switch", "by_default", "thinks"),
    [("default", True, True), ("default", False, False), ("on", False, True), ("off", True, False)],
)
def test_the_switch_has_three_states(agent, switch, by_default, thinks):
    model = Script(repeat(lambda r: "Hm</think>" if r.prompt.thinking else say("Hi")), thinks=True)
    model.script.info = replace(model.script.info, thinks_by_default=by_default)
    run = agent(backend=model, thinking=switch)
    assert (run.ask().status, bool(run.cards("thought"))) == ("done", thinks)


def test_by_default_a_routine_step_has_no_thought_and_a_thought_has_seconds(agent, monkeypatch):
    clock = count()
    monkeypatch.setattr("webide.agent.thinking.monotonic", lambda: next(clock))
    turns = ("hmm " * 999, write("a.txt", "A\n"), read("b.txt"), "Gone</think>", say("Ok."))
    run = thinking(agent, *turns, thinking_seconds=10)
    assert run.ask().status == "done"
    assert [len(card.text.split()) for card in run.cards("thought")] == [10, 1]
    assert "budget of 10 s" in run.logged(events.NoteAdded)[0].title
