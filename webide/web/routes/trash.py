"""Deleting, the list of deleted items, and erasing for good."""

import os
from typing import Any

from flask import Blueprint
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from webide.conversation.project import Project
from webide.engine.stored_caches import erase_caches
from webide.files.trash import Trash, Trashed
from webide.processes.output import KEPT_FOLDER, erase_unnamed
from webide.web.bodies import body


class Delete(BaseModel):
    path: str


class Restore(BaseModel):
    id: str
    replace: bool = False


class Erase(BaseModel):
    ids: list[str]


def register(api: Blueprint, project: Project) -> None:
    trash = Trash(project.workspace.root, project.state_folder)

    def exists(path: str) -> bool:
        return os.path.lexists(project.workspace.root / path)

    def forget(item: Trashed) -> None:
        project.versions.erase(item.path, item.time, exists)

    def forget_conversations(ids: list[str]) -> None:
        project.versions.erase_missing(exists)
        erase_unnamed(project.workspace.root, project.conversations.events_with(KEPT_FOLDER))
        erase_caches(project.settings.home)

    project.conversations.on_deletion(forget_conversations)

    @api.get("/trash")
    def items() -> Any:
        return {"items": to_jsonable_python(trash.items())}

    @api.post("/trash")
    def delete() -> Any:
        item = trash.put(body(Delete).path, "deleted")
        project.tree_changed(item.path)
        return to_jsonable_python(item)

    @api.post("/trash/restore")
    def restore() -> Any:
        asked = body(Restore)
        item = trash.restore(asked.id, replace=asked.replace)
        project.tree_changed(item.path)
        return to_jsonable_python(item)

    @api.post("/trash/erase")
    def erase() -> Any:
        for id in body(Erase).ids:
            trash.erase(id, forget)
        project.memory.code.erase_stale()
        return {}
