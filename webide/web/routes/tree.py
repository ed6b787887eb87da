"""The project and its folders."""

from typing import Any

from flask import Blueprint, request
from pydantic_core import to_jsonable_python

from webide.conversation.project import Project
from webide.web.access import Access


def register(api: Blueprint, project: Project, access: Access) -> None:
    workspace = project.workspace

    @api.get("/session")
    def session() -> Any:
        root = str(workspace.root)
        return {"name": project.name, "root": root, "preview_url": access.preview_url}

    @api.get("/tree")
    def tree() -> Any:
        entries = workspace.list_folder(request.args.get("path", ""))
        return {"entries": to_jsonable_python(entries)}
