"""Paths that match a few typed letters, for quick open and for `@` in the chat."""

from typing import Any

from flask import Blueprint, request

from webide.conversation.project import Project
from webide.core.notices import FilesChanged, Notice
from webide.files.path_index import PathIndex

MAX_MATCHES = 50


def register(api: Blueprint, project: Project) -> None:
    index = PathIndex(project.workspace.root)
    project.closing.callback(index.close)

    def follow(notice: Notice) -> None:
        if isinstance(notice, FilesChanged):
            index.notice(notice.paths)

    project.listen(follow)

    @api.get("/paths")
    def paths() -> Any:
        query, folders = request.args.get("query", ""), request.args.get("folders") == "1"
        return {"paths": index.find(query, MAX_MATCHES, folders=folders)}
