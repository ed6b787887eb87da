"""`events_v1.jsonl` is what users have on disk. Add a line for a new event; never change one."""

import json
from pathlib import Path
from typing import get_args

from webide.core.events import EVENT, Event
from webide.core.state import State

LINES = Path(__file__).with_name("events_v1.jsonl").read_text().splitlines()


def holds(now, stored):
    if isinstance(stored, dict):
        return all(key in now and holds(now[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


def test_the_dump_has_every_kind_of_event():
    assert {type(EVENT.validate_json(line)) for line in LINES} == set(get_args(Event))


def test_no_stored_field_is_dropped_or_renamed():
    for line in LINES:
        assert holds(EVENT.validate_json(line).model_dump(mode="json"), json.loads(line)), line


def test_the_first_version_still_replays():
    state = State()
    for line in LINES:
        state.apply(EVENT.validate_json(line))
    kinds = " ".join(card.kind for card in state.transcript.cards.values())
    first = "user file note tool approval note note reply closing thought"
    assert kinds == f"{first} steering question reply"
    assert state.history.entries[1].body == "import math\nprint(math.pi)\n"
    assert [todo.status for todo in state.history.todos] == ["done"]
    figures = {"files", "continuations", "compactions", "model_characters"}
    counted = state.tally.finish("done", "", 2.0)
    assert (counted.parts, counted.verified) == (2, True)
    assert counted.model_dump(include=figures) == state.last_run.model_dump(include=figures)
