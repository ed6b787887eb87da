"""From what the user sees, an error or an element, to the lines of source behind it."""

from typing import Any

from flask import Blueprint
from pydantic import BaseModel, Field

from webide.conversation.project import Project
from webide.outlines.surroundings import lines_around
from webide.processes.tracebacks import last_traceback
from webide.web.bodies import body
from webide.web.preview.picker import Pick, look_up


class Place(BaseModel):
    path: str
    line: int | None


class Printed(BaseModel):
    text: str = Field(max_length=50_000)


def register(api: Blueprint, project: Project) -> None:
    workspace = project.workspace

    @api.post("/places/around")
    def around() -> Any:
        place = body(Place)
        text = workspace.peek(place.path)
        return {"lines": lines_around(place.path, text, place.line) if place.line else None}

    @api.post("/places/traceback")
    def traceback() -> Any:
        found = last_traceback(workspace.root, body(Printed).text)
        return {"traceback": found and found.model_dump()}

    @api.post("/places/element")
    def element() -> Any:
        return look_up(workspace, body(Pick)).model_dump()
