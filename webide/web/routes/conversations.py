"""What can be asked of a conversation outside its run."""

from typing import Annotated, Any

from flask import Blueprint
from pydantic import BaseModel, Field, StringConstraints
from pydantic_core import to_jsonable_python

from webide.conversation.export import as_markdown
from webide.conversation.project import Project
from webide.conversation.resend import resend
from webide.core.commands import MAX_MESSAGE_CHARACTERS
from webide.core.message import Mode
from webide.core.project_events import ConversationRenamed
from webide.store.conversations import TITLE_CHARACTERS
from webide.web.bodies import body


class Rename(BaseModel):
    title: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=TITLE_CHARACTERS)
    ]


class Resend(BaseModel):
    text: str | None = Field(default=None, max_length=MAX_MESSAGE_CHARACTERS)  # None retries.
    undo: bool = False  # Undo the edits of this turn and the later ones first.
    mode: Mode | None = None


def register(api: Blueprint, project: Project) -> None:
    @api.get("/context/<conversation>")
    def context(conversation: str) -> Any:
        return {"sections": to_jsonable_python(project.model_view(conversation))}

    @api.post("/conversations/<id>/rename")
    def rename(id: str) -> Any:
        runner, title = project.existing(id), body(Rename).title
        with runner.amending():
            runner.commit(ConversationRenamed(title=title))
        project.announce_status()
        return {}

    @api.post("/conversations/<id>/delete")
    def delete(id: str) -> Any:
        project.delete_conversation(id)
        return {}

    @api.get("/conversations/<id>/export")
    def export(id: str) -> Any:
        conversation = project.existing(id).conversation
        with conversation.lock:
            cards = list(conversation.state.transcript.cards.values())
        title = project.conversations.titles().get(id, "Conversation")
        return {"title": title, "markdown": as_markdown(title, cards)}

    @api.post("/conversations/<id>/turns/<int:turn>/resend")
    def send_again(id: str, turn: int) -> Any:
        asked = body(Resend)
        runner, refusals = resend(project, id, turn, asked.text, asked.undo, asked.mode)
        return {"conversation": runner.conversation.id, "refusals": refusals}
