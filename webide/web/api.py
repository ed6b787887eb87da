"""The JSON routes. Files travel here; everything about a conversation travels on the socket."""

from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from werkzeug.exceptions import RequestEntityTooLarge

from webide.conversation.project import Project

MAX_BODY_BYTES = 64 * 2**20


class SaveFile(BaseModel):
    path: str
    text: str
    base: str | None  # The hash that the editor started from; null for a new file.


def create_api(project: Project, preview_url: str) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    workspace = project.workspace

    @api.get("/session")
    def session() -> Any:
        return {"name": project.name, "root": str(workspace.root), "preview_url": preview_url}

    @api.get("/tree")
    def tree() -> Any:
        entries = workspace.list_folder(request.args.get("path", ""))
        return {"entries": to_jsonable_python(entries)}

    @api.get("/file")
    def read_file() -> Any:
        return to_jsonable_python(workspace.read(request.args.get("path", "")))

    @api.put("/file")
    def save_file() -> Any:
        if (request.content_length or 0) > MAX_BODY_BYTES:
            raise RequestEntityTooLarge(f"A save may be {MAX_BODY_BYTES // 2**20} MB at most.")
        save = SaveFile.model_validate_json(request.get_data())
        change = workspace.write(save.path, save.text, base=save.base, author="user")
        return to_jsonable_python(change)

    @api.get("/version/<digest>")
    def version(digest: str) -> Any:
        return {"text": workspace.version_text(digest)}

    @api.get("/context/<conversation>")
    def context(conversation: str) -> Any:
        return {"sections": to_jsonable_python(project.model_view(conversation))}

    return api
