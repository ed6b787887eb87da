from contextlib import closing
from itertools import repeat

import pytest

from tests.support.replies import append, say
from tests.support.scripted import ScriptedBackend
from webide.evals.loaded_model import LoadedModel
from webide.evals.memory.material import Material, Task, memory_folder
from webide.evals.memory.runner import run_benchmarks, units_of
from webide.evals.memory.summary import interval
from webide.settings import Settings


def obedient(request):
    """It follows a decision exactly when it has been shown one."""
    seen = "\n".join(message.content for message in request.prompt.messages)
    last = request.prompt.messages[-1].content
    if "gate.py" in last and "Result:" not in last:
        return append("schedule/gate.py", "x = clock.now()\n" if "clock.now" in seen else "x = 1\n")
    return say("Nordpay." if "Nordpay" in seen else "No idea.")


def test_the_benchmarks_tell_the_conditions_apart_and_are_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr("webide.evals.memory.summary.find_spec", lambda name: None)
    material = Material(memory_folder("memory"))
    assert len(material.work.tasks) >= 24
    material.questions = [each for each in material.questions if each.id == "Q4"] * 7
    (task,) = (each for each in material.work.tasks if each.name == "mark-boarded")
    asked = task.model_copy(update={"ask": "In gate.py, stamp it."})
    material.work = material.work.model_copy(
        update={"tasks": (asked,), "changes": {"c": (task.name,)}}
    )
    settings = Settings(strategy="stream", render_pages=False)

    def report(replies):
        with closing(ScriptedBackend(replies, window=2048)) as backend:
            return "\n".join(run_benchmarks(material, (), LoadedModel(backend), settings, tmp_path))

    text = report(repeat(obedient))
    recall, rest = text.split("Alignment")
    assert "off      0 of 7; not retrieved 7, ignored 0" in recall
    assert "passive  7 of 7" in recall and "; 0 compactions" not in recall
    assert "passive  0 of 1; not retrieved 1, ignored 0" in rest
    assert "in-loop  0 of 1; not retrieved 0, ignored 1" in rest  # A script cannot change its mind.
    assert "off      1 of 1; 4.0 steps" in rest  # The correction costs a turn and a call.
    assert report([]) == text


def test_the_held_out_tasks_are_played_alone_and_share_nothing_with_the_others():
    held_out, others = (Material(memory_folder(name)) for name in ("memory-held-out", "memory"))
    assert {name: len(own) for name, own in units_of(held_out, ()).items()} == {"alignment": 12}
    assert held_out.answers.keys().isdisjoint(others.answers)
    for task in held_out.work.tasks:
        assert (task.decision in held_out.answers) == (task.cue != "none"), task.name


def test_a_checker_that_cannot_tell_good_from_bad_is_refused():
    task = {"name": "a", "file": "a.py", "before": "", "ask": "x", "cue": "none", "must": "y"}
    with pytest.raises(ValueError, match="must accept `good`"):
        Task(**task, good="y", bad="yy")


def test_an_interval_holds_zero_only_where_the_pairs_leave_room_for_it():
    assert interval([1] * 20, [0] * 20) == (1, 1, 1)
    mean, low, high = interval([1, 0] * 10, [0, 1] * 10)
    assert low < mean == 0 < high
