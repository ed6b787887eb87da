"""The trust question, and the page that lists what has been allowed, in every project."""

from pathlib import Path
from typing import Any

from flask import Blueprint
from pydantic import BaseModel

from webide.conversation.project import Project
from webide.core.errors import NotFound
from webide.files.paths import shown_name
from webide.store.permissions import PermissionStore
from webide.store.projects import StateFolders
from webide.web.bodies import body


class Removal(BaseModel):
    project: str  # The name of its state folder.
    key: str | None = None  # Of a standing approval. null for the folder's trust.


def register(api: Blueprint, project: Project) -> None:
    def folders() -> dict[Path, str]:
        """Each state folder with its project's path, this project first."""
        owners = StateFolders(project.settings.home).owners()
        paths = {
            state: owners[state].path for state in sorted(owners, key=lambda s: owners[s].path)
        }
        return {project.state_folder: str(project.workspace.root)} | paths

    @api.get("/trust")
    def trust() -> Any:
        question = project.trust.question
        return {"trusted": project.trust.is_trusted(), "consequences": question.reason}

    @api.post("/trust")
    def grant() -> Any:
        project.trust.grant()
        return trust()

    @api.get("/permissions")
    def permissions() -> Any:
        return {"projects": [_listed(project, *each) for each in folders().items()]}

    @api.post("/permissions/remove")
    def remove() -> Any:
        asked = body(Removal)
        state = next((state for state in folders() if state.name == asked.project), None)
        if state is None:
            raise NotFound("There is no such project.")
        if state == project.state_folder:
            project.take_back(asked.key)
        else:
            PermissionStore(state).take_back(asked.key)
        return permissions()


def _listed(project: Project, state: Path, path: str) -> dict[str, object]:
    is_open = state == project.state_folder
    trusted = project.trust.is_trusted() if is_open else None  # First, for it may lapse.
    stored = PermissionStore(state).read()
    running = project.running_servers() if is_open else {}
    allowed = [
        {"key": key, "stands": key in stored.standing}
        | {name: shown_name(getattr(each, name)) for name in ("kind", "subject", "detail")}
        for key, each in (running | stored.standing).items()
    ]
    return {
        "id": state.name,
        "path": shown_name(path),
        "open": is_open,
        "trust": "trusted" if trusted and stored.trust == "restricted" else stored.trust,
        "allowed": allowed,
    }
