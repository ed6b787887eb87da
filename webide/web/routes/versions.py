"""Lets a browser keep the versions that its unsaved text started from."""

from typing import Annotated, Any

from flask import Blueprint
from pydantic import BaseModel, Field

from webide.conversation.project import Project
from webide.web.bodies import body


class Held(BaseModel):
    holder: str = Field(max_length=5_000)
    hashes: list[Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = Field(max_length=10_000)


def register(api: Blueprint, project: Project) -> None:
    @api.post("/versions/hold")
    def hold() -> Any:
        held = body(Held)
        project.versions.hold(f"tab {held.holder}", held.hashes)
        return {}
