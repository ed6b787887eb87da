"""Reading and saving a file, and its earlier versions."""

from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from webide.conversation.project import Project
from webide.files.editorconfig import Style, style_of
from webide.files.text import Choice, Ending
from webide.web.bodies import body


class SaveFile(BaseModel):
    path: str
    text: str
    base: str | None  # The hash that the editor started from; null for a new file.
    choice: Choice | None = None
    save_as: str | None = None
    ending: Ending | None = None


def register(api: Blueprint, project: Project) -> None:
    workspace = project.workspace

    def style(path: str) -> Style:
        return style_of(workspace.root / workspace.relative(path))

    @api.get("/file")
    def read_file() -> Any:
        wanted = style(path := request.args.get("path", ""))
        file = workspace.read(path, _choice() or wanted.choice)
        return {**to_jsonable_python(file), "style": to_jsonable_python(wanted)}

    @api.put("/file")
    def save_file() -> Any:
        save = body(SaveFile)
        wanted = style(save.path)
        change = workspace.write(
            save.path,
            save.text,
            base=save.base,
            author="user",
            choice=save.choice or wanted.choice,
            save_as=save.save_as or (None if save.base else wanted.new_file_encoding),
            ending=save.ending or wanted.ending,
        )
        return {**to_jsonable_python(change), "merged": change.previous_hash != save.base}

    @api.get("/version/<digest>")
    def version(digest: str) -> Any:
        path = request.args.get("path")
        choice = _choice() or (style(path).choice if path else None)
        return {"text": workspace.version_text(digest, choice)}


def _choice() -> Choice | None:
    encoding = request.args.get("encoding")
    return Choice(encoding, request.args.get("version")) if encoding else None
