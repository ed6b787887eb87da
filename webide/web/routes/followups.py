"""The follow-ups panel. Serving the IDE is what starts a project's follow-ups."""

from typing import Any

from flask import Blueprint
from pydantic import BaseModel, Field

from webide.conversation.project import Project
from webide.core.errors import WebideError
from webide.followups import capture
from webide.followups.agenda import Agenda
from webide.followups.answers import Response, respond
from webide.followups.gates import MAX_IGNORED, is_quiet
from webide.followups.items import Item
from webide.followups.service import Followups
from webide.web.bodies import body

CLOSED_SHOWN = 20
MAX_TYPED_CHARACTERS = 2_000
ITEM = "/followups/<int(max=9007199254740991):id>"


class Reminder(BaseModel):
    text: str = Field(max_length=MAX_TYPED_CHARACTERS)
    conversation: str = Field(default="", max_length=100)


class Answer(BaseModel):
    action: Response
    when: str = Field(default="", max_length=200)  # In words, for snooze and move.


class Topic(BaseModel):
    topic: str = Field(max_length=MAX_TYPED_CHARACTERS)


def register(api: Blueprint, project: Project) -> None:
    followups = Followups(project)
    project.closing.callback(followups.close)
    project.conversations.on_deletion(followups.forget)
    followups.start()

    @api.get("/followups")
    def overview() -> Any:
        with followups.agenda() as agenda:
            return {
                "open": [_view(agenda, item) for item in agenda.store.open_items()],
                "closed": [_view(agenda, item) for item in agenda.store.closed_items(CLOSED_SHOWN)],
                "dropped": [each.model_dump() for each in agenda.store.dropped()],
                "muted": agenda.store.muted(),
                "zone": agenda.settings.time_zone,
            }

    @api.post("/followups")
    def remind() -> Any:
        if not project.settings.followups:
            raise WebideError("Follow-ups are off. Turn them on in the settings.")
        asked = body(Reminder)
        with followups.agenda() as agenda:
            return _view(agenda, capture.remind(agenda, asked.text, asked.conversation))

    @api.post(ITEM)
    def answer(id: int) -> Any:
        given = body(Answer)
        with followups.agenda() as agenda:
            respond(agenda, id, given.action, given.when)
        return {}

    @api.get(f"{ITEM}/audit")
    def audit(id: int) -> Any:
        with followups.agenda() as agenda:
            rows = [row.model_dump(mode="json") for row in agenda.store.audit(id)]
        return {"rows": rows, "max_ignored": MAX_IGNORED}

    @api.post(f"{ITEM}/dismiss-dropped")
    def dismiss_dropped(id: int) -> Any:
        with followups.agenda() as agenda:
            agenda.store.dismiss_dropped(id)
        return {}

    @api.post("/followups/unmute")
    def unmute() -> Any:
        topic = body(Topic).topic
        with followups.agenda() as agenda:
            agenda.unmute(topic)
        return {}


def _view(agenda: Agenda, item: Item) -> dict[str, Any]:
    """`quiet` warns at once that the next phase will have to wait."""
    settings = agenda.settings
    due = agenda.calendar.local(item.phases[0].due).time() if item.phases else None
    quiet = due is not None and is_quiet(due, settings.quiet_from, settings.quiet_until)
    return item.model_dump(mode="json") | {"quiet": quiet}
