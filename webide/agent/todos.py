"""The todo list as the harness keeps it. The user may edit it at any moment, so it is reread."""

from collections.abc import Iterable
from typing import Literal

from webide.agent.run import Run
from webide.core.events import TodosEdited
from webide.core.outcome import Todo


def set_todos(run: Run, texts: Iterable[str]) -> None:
    todos = tuple(Todo(text=text) for text in dict.fromkeys(texts))
    run.commit(TodosEdited(todos=todos, by_user=False))


def open_todos(run: Run) -> list[str]:
    return [todo.text for todo in run.history.todos if todo.status in ("pending", "active")]


def mark(run: Run, text: str, status: Literal["active", "done", "failed"]) -> None:
    marked = Todo(text=text, status=status)
    todos = tuple(marked if todo.text == text else todo for todo in run.history.todos)
    run.commit(TodosEdited(todos=todos, by_user=False))
