"""Replaces the task list."""

import re

from pydantic import Field, field_validator

from webide.core.errors import WebideError
from webide.core.outcome import Outcome, Todo
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.phrases import counted, one_line
from webide.tools.syntax import Syntax

_CHECKBOX = re.compile(r"\s*(?:[-*]\s+)?\[([ xX]?)\](?:\s+|$)")
_BULLET = re.compile(r"\s*(?:[-*]|\d+[.)]) +")


class WriteTodos(Arguments):
    items: tuple[Todo, ...] = Field(max_length=500)

    @field_validator("items", mode="before", json_schema_input_type=list[str | Todo])
    @classmethod
    def _from_strings(cls, items: object) -> object:
        if not isinstance(items, list | tuple):
            raise ValueError("give a list of steps")
        return [_todo(item) if isinstance(item, str) else item for item in items]


def _todo(item: str) -> Todo:
    box = _CHECKBOX.match(item)
    if not box:
        return Todo(text=item.strip())
    return Todo(text=item[box.end() :].strip(), status="done" if box[1].strip() else "pending")


def run(arguments: WriteTodos, context: ToolContext) -> Outcome:
    todos = arguments.items
    for number, todo in enumerate(todos, 1):
        if not todo.text.strip():
            raise WebideError(f"Todo {number} has no text. The list was not changed.")
    done = sum(todo.status == "done" for todo in todos)
    summary = f"Saved {counted(len(todos), 'todo')}, {done} done."
    if waiting := [
        todo for status in ("active", "pending") for todo in todos if todo.status == status
    ]:
        summary += f" Next: {one_line(waiting[0].text, 80)}"
    return Outcome(status="ok", summary=summary, todos=todos)


def parse(text: str) -> dict[str, object]:
    lines = text.split("\n")
    if not all(_BULLET.match(line) or _CHECKBOX.match(line) for line in lines):
        raise WebideError('The list was not changed. Give each step as a line "- [ ] step".')
    return {
        "items": [line[found.end() :] if (found := _BULLET.match(line)) else line for line in lines]
    }


TOOL = Tool(
    "write_todos",
    "Plan long work.",
    WriteTodos,
    run,
    syntax=Syntax(
        "",
        parse,
        r'("\n- [" [ x] "] " [^\n]+)+ end',
        hint='Lines of "- [ ] step" or "- [x] done" follow.',
        is_open=lambda text: not text.strip(),
        takes=lambda text, line: bool(_BULLET.match(line) or _CHECKBOX.match(line)),
    ),
    order=200,
    level=0,
    read_only=True,
)
