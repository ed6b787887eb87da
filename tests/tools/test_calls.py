import threading
from dataclasses import replace

import pytest

from webide.tools import registry
from webide.tools.base import ToolContext


@pytest.mark.parametrize(
    ("name", "arguments", "told"),
    [
        ("delete", {}, "There is no tool delete. Use one of: append_to_file"),
        (
            "edit_file",
            {"path": "a", "old": "b"},
            "new is missing. Use edit_file(path, old, new, more?).",
        ),
        ("list_directory", {"dir": "a"}, "dir is unknown. Use list_directory(path?)."),
        ("write_file", {"path": "a", "content": 5}, "content: Input should be a valid string"),
        ("write_file", {"path": "a", "content": "\ud83e"}, "half of a Unicode character"),
        ("write_file", {"path": "a/", "content": ""}, "names a folder"),
        ("write_file", {"path": "", "content": ""}, "is a folder"),
        ("read_file", {"path": "x" * 4000}, "Could not read"),
        ("search", {"query": " "}, "empty"),
        ("search", {"query": "\ud83e"}, "Invalid arguments"),
        ("run_command", {"command": " "}, "empty"),
        ("run_command", {"command": "a\0b"}, "Could not start"),
        ("write_todos", {"items": "step"}, "give a list"),
        ("write_todos", {"items": ["a", "[x]"]}, "Todo 2 has no text"),
        ("write_todos", {"items": [{"text": "\ud83e"}]}, "Invalid arguments"),
    ],
)
def test_a_bad_call_fails_with_its_cause(call, root, name, arguments, told):
    outcome = call(name, **arguments)
    assert (outcome.status, list(root.iterdir())) == ("failed", [])
    assert told in outcome.summary


def test_a_fault_in_a_tool_still_gives_an_outcome(call, monkeypatch):
    broken = replace(registry.TOOLS["search"], run=lambda arguments, context: 1 / 0)
    monkeypatch.setitem(registry.TOOLS, "search", broken)
    context = ToolContext(call.workspace, call.jobs, lambda text: True)
    outcome = registry.call_tool("search", {"query": "a"}, context, lambda approval: True)
    assert outcome.status == "failed"
    assert "ZeroDivisionError" in outcome.summary


def test_nothing_runs_after_stop_or_denial(call, root):
    call.answer = lambda approval: False
    assert call("run_command", command="echo a > a").status == "denied"
    cancel = call.context["cancel"] = threading.Event()
    call.answer = lambda approval: cancel.set() or True
    assert call("run_command", command="echo a > a").status == "cancelled"
    assert call("write_file", path="a", content="a").status == "cancelled"
    assert list(root.iterdir()) == []


def test_todos_are_strings_or_objects(call):
    items = ["[x] Plan", "- [ ] Style", "[id] route", {"text": "Write", "status": "active"}]
    outcome = call("write_todos", items=items)
    assert outcome.summary == "Saved 4 todos, 1 done. Next: Write"
    assert [(todo.text, todo.status) for todo in outcome.todos] == [
        ("Plan", "done"),
        ("Style", "pending"),
        ("[id] route", "pending"),
        ("Write", "active"),
    ]
