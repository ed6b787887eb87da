"""Reading and saving a file, and its earlier versions."""

from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from webide.conversation.project import Project
from webide.web.access import Access
from webide.web.routes import body
from webide.workspace.text import Choice


class SaveFile(BaseModel):
    path: str
    text: str
    base: str | None  # The hash that the editor started from; null for a new file.
    choice: Choice | None = None
    save_as: str | None = None


def register(api: Blueprint, project: Project, access: Access) -> None:
    workspace = project.workspace

    @api.get("/file")
    def read_file() -> Any:
        return to_jsonable_python(workspace.read(request.args.get("path", ""), _choice()))

    @api.put("/file")
    def save_file() -> Any:
        save = body(SaveFile)
        change = workspace.write(
            save.path,
            save.text,
            base=save.base,
            author="user",
            choice=save.choice,
            save_as=save.save_as,
        )
        return {**to_jsonable_python(change), "merged": change.previous_hash != save.base}

    @api.get("/version/<digest>")
    def version(digest: str) -> Any:
        return {"text": workspace.version_text(digest, _choice())}


def _choice() -> Choice | None:
    encoding = request.args.get("encoding")
    return Choice(encoding, request.args.get("version")) if encoding else None
