"""Project-wide search and replace."""

from collections.abc import Callable, Iterable
from threading import Event
from typing import Any, TypeVar

from flask import Blueprint
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from webide.conversation.project import Project
from webide.core.errors import WebideError
from webide.core.outcome import FileChange
from webide.files.pattern import Pattern, Query
from webide.files.replace import Replaced, Target, find, replace, undo
from webide.web.bodies import body

Item = TypeVar("Item", Target, Replaced)


class Replace(BaseModel):
    query: Query
    files: list[Target]


class Undo(BaseModel):
    changes: list[Replaced]


def register(api: Blueprint, project: Project) -> None:
    workspace = project.workspace
    latest = Event()  # Each keystroke starts a search, and only the last one matters.

    @api.post("/search")
    def search() -> Any:
        nonlocal latest
        latest.set()
        latest = cancel = Event()
        return to_jsonable_python(find(workspace, Pattern(body(Query)), cancel))

    @api.post("/search/replace")
    def replace_matches() -> Any:
        asked = body(Replace)
        pattern = Pattern(asked.query)
        return _each(asked.files, lambda target: replace(workspace, pattern, target))

    @api.post("/search/undo")
    def undo_replace() -> Any:
        return _each(body(Undo).changes, lambda replaced: undo(workspace, replaced))


def _each(items: Iterable[Item], write: Callable[[Item], FileChange]) -> Any:
    """One file's failure does not stop the others."""
    changes, failures, left = [], [], []
    for item in items:
        try:
            changes.append(write(item).model_dump(include={"path", "hash", "previous_hash"}))
        except WebideError as error:
            failures.append(str(error))
            left.append(item.path)
    return {"changes": changes, "failures": failures, "left": left}
