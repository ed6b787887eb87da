"""The project and its folders: listing, arranging, uploading and downloading."""

import tempfile
from contextlib import ExitStack
from typing import Any

from flask import Blueprint, Response, request, send_file
from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from werkzeug.exceptions import RequestEntityTooLarge

from webide.conversation.project import Project
from webide.core.errors import NotFound, WebideError
from webide.files import entries
from webide.files.paths import normalise
from webide.files.trash import Trash
from webide.web.bodies import body

_TOO_LARGE = f"The limit for one file is {entries.MAX_TRANSFER_BYTES // 10**9} GB."


class Place(BaseModel):
    path: str


class Places(BaseModel):
    paths: list[str]


class Move(Place):
    to: str


def register(api: Blueprint, project: Project) -> None:
    workspace, root = project.workspace, project.workspace.root

    @api.get("/tree")
    def tree() -> Any:
        listed = workspace.list_folder(request.args.get("path", ""))
        return {"entries": to_jsonable_python(listed)}

    @api.post("/tree/folder")
    def make_folder() -> Any:
        path = body(Place).path
        entries.make_folder(root, path)
        project.announce("tree")
        return {"path": normalise(path)}

    @api.post("/tree/move")
    def move() -> Any:
        asked = body(Move)
        entries.move(root, asked.path, asked.to)
        project.tree_changed(asked.path, asked.to)
        return {"path": normalise(asked.to)}

    @api.post("/tree/taken")
    def taken() -> Any:
        return {"paths": [path for path in body(Places).paths if entries.exists(root, path)]}

    _register_transfers(api, project)


def _register_transfers(api: Blueprint, project: Project) -> None:
    root = project.workspace.root

    @api.post("/upload")
    def upload() -> Any:
        """`clash` is `replace` or `keep` (both). Without it, an existing path is refused."""
        path, clash = normalise(request.args.get("path", "")), request.args.get("clash")
        if (request.content_length or 0) > entries.MAX_TRANSFER_BYTES:
            raise RequestEntityTooLarge(f"{path} is too large to upload. {_TOO_LARGE}")
        request.max_content_length = entries.MAX_TRANSFER_BYTES
        with entries.received(root, path, request.stream) as file:
            if clash == "keep":
                path = entries.free_name(root, path)
            elif clash == "replace" and entries.exists(root, path):
                Trash(root, project.state_folder).put(path, "replaced")
            file.rename(entries.vacant(root, path))
        project.tree_changed(path)
        return {"path": path}

    @api.get("/download")
    def download() -> Response:
        path = request.args.get("path", "")
        place = project.workspace.resolve(path)
        with entries.attempting(f"download {path}"), ExitStack() as on_failure:
            if place.is_dir():
                file = on_failure.enter_context(tempfile.TemporaryFile())
                entries.pack(place, file)
                file.seek(0)
            elif not place.is_file():
                raise NotFound(f"There is no file {path}.")
            elif place.stat().st_size > entries.MAX_TRANSFER_BYTES:
                raise WebideError(f"{path} is too large to download. {_TOO_LARGE}")
            else:
                file = place.open("rb")  # type: ignore[assignment]
            on_failure.pop_all()
        # The page names the file, so no name from the disk has to fit a header.
        return send_file(file, "application/octet-stream", True, "download")
