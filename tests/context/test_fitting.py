import random

import pytest

from tests.support import samples
from tests.support.scripted import ScriptedBackend
from webide.context.budget import Budget, most
from webide.context.compaction import compact
from webide.context.continuation import Unfinished, continuation_prompt
from webide.context.prompt import conversation_prompt
from webide.core.backend import Message
from webide.core.history import Ask, History, Reply


def test_most_finds_the_largest_acceptable_count():
    for limit in range(12):
        for best in range(-1, 14):
            assert most(limit, best.__ge__) == max(0, min(limit, best))


@pytest.mark.parametrize("seed", range(10))
def test_a_continuation_holds_the_request_and_the_tail_and_leaves_room(seed):
    rng = random.Random(seed)
    budget = Budget(rng.randrange(1024, 4096), ScriptedBackend([]))
    requests = [samples.prose(rng, rng.randrange(1, 60)) for _ in range(rng.randrange(1, 9))]
    text = samples.lines(rng, 600) if seed % 2 else samples.prose(rng, 3000)
    turn = Unfinished("head\n", text, [f"name{number}" for number in range(500)], ["<div>"] * 50)
    prompt = continuation_prompt("Go on.", requests, turn, budget)
    tail = prompt.prefill.removeprefix("head\n")
    assert tail and text.endswith(tail)
    assert requests[-1] in prompt.messages[-1].content
    assert "name499" in prompt.messages[-1].content
    assert budget.room_after(prompt) >= budget.working_room


def test_a_long_chat_compacts_deeply_and_keeps_its_first_and_latest_requests():
    history, budget = History(), Budget(1024, ScriptedBackend([]))
    for number in range(80):
        history.entries += [Ask(f"Request {number}, in a few words."), Reply("", "Done. " * 20)]
    compacted = compact(history, (), budget, everything=True)
    assert compacted.tokens_after < 512
    assert all(f"Request {number}," in compacted.digest for number in (0, 78, 79))


def test_a_summary_is_told_apart_from_the_examples_before_it():
    system, example = (
        Message("system", "Act."),
        [Message("user", "Dice"), Message("assistant", "Ok")],
    )
    assert conversation_prompt([system], "Fix it", []).messages[-1].content == "Fix it"
    told = conversation_prompt([system, *example], "Fix it", []).messages[-1].content
    assert told.startswith("Those were examples.") and told.endswith("\nFix it")
