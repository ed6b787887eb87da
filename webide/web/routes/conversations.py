"""What can be asked of a conversation outside its run."""

from typing import Any

from flask import Blueprint
from pydantic_core import to_jsonable_python

from webide.conversation.project import Project
from webide.web.access import Access


def register(api: Blueprint, project: Project, access: Access) -> None:
    @api.get("/context/<conversation>")
    def context(conversation: str) -> Any:
        return {"sections": to_jsonable_python(project.model_view(conversation))}
