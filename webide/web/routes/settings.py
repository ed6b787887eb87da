"""The settings page: its form comes from the settings' own types."""

from typing import Any

from flask import Blueprint
from pydantic import BaseModel, RootModel

from webide.conversation.project import Project
from webide.settings import GROUPS, side_files
from webide.settings.stored import EDITABLE, save_settings
from webide.web.bodies import body


class Dismissed(BaseModel):
    problems: list[str]


def register(api: Blueprint, project: Project) -> None:
    @api.get("/settings")
    def current() -> Any:
        return {"values": project.settings.model_dump(mode="json", include=EDITABLE)}

    @api.post("/settings")
    def change() -> Any:
        project.settings = save_settings(project.settings, body(RootModel[dict[str, Any]]).root)
        return current()

    @api.get("/settings/form")
    def form() -> Any:
        groups = []
        for schema in (group.model_json_schema() for group in GROUPS):
            fields = [{"name": n, **f} for n, f in schema["properties"].items() if n in EDITABLE]
            groups += [{"title": schema["title"], "fields": fields}] if fields else []
        return {"groups": groups}

    @api.get("/side-files")
    def problems() -> Any:
        return {"problems": side_files.problems(project.settings.home)}

    @api.post("/side-files/dismiss")
    def dismiss() -> Any:
        side_files.dismiss(body(Dismissed).problems)
        return {}
