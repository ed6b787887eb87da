"""A turn's diff, Undo and Redo, and conflicts. The topic `turns` says when to ask again."""

from typing import Any

from flask import Blueprint
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from webide.conversation import drafts, overlaps
from webide.conversation.project import Project
from webide.conversation.review import Review, not_undone
from webide.conversation.turn_diff import Verdict
from webide.core.turns import Turn
from webide.web.bodies import body


class Judge(BaseModel):
    path: str
    version: str
    hunks: list[int]
    verdict: Verdict


class Settle(BaseModel):
    choices: list[overlaps.Choice] | None
    version: str | None  # The one that was compared.


class Draft(BaseModel):
    path: str
    keep: bool


def register(api: Blueprint, project: Project) -> None:
    def review(id: str) -> Review:
        return Review(project.existing(id), project.workspace)

    @api.get("/conversations/<id>/turns")
    def turns(id: str) -> Any:
        conversation = project.existing(id).conversation
        with conversation.lock:
            return {
                "turns": list(map(_summary, conversation.turns.by_id.values())),
                "overlaps": [
                    {"id": seq, "ending": overlap.ending, **overlap.versions.model_dump()}
                    for seq, overlap in conversation.turns.overlaps.items()
                ],
            }

    @api.get("/conversations/<id>/turns/<int:turn>")
    def diff(id: str, turn: int) -> Any:
        return {"files": to_jsonable_python(review(id).files(turn))}

    @api.post("/conversations/<id>/turns/<int:turn>/<any(undo, redo):direction>")
    def undo_or_redo(id: str, turn: int, direction: str) -> Any:
        return {"refusals": review(id).set_undone(turn, direction == "undo")}

    @api.post("/conversations/<id>/turns/<int:turn>/include")
    def include_doubts(id: str, turn: int) -> Any:
        review(id).include_doubts(turn)
        return {}

    @api.post("/conversations/<id>/turns/<int:turn>/judge")
    def judge(id: str, turn: int) -> Any:
        asked = body(Judge)
        review(id).judge(turn, asked.path, asked.version, asked.hunks, asked.verdict)
        return {}

    @api.post("/conversations/<id>/draft")
    def settle_draft(id: str) -> Any:
        asked = body(Draft)
        drafts.settle(project.existing(id), project.workspace, asked.path, asked.keep)
        return {}

    @api.get("/conversations/<id>/overlaps/<int:overlap>")
    def clashes(id: str, overlap: int) -> Any:
        return to_jsonable_python(
            overlaps.compare(project.existing(id), project.workspace, overlap)
        )

    @api.post("/conversations/<id>/overlaps/<int:overlap>")
    def settle(id: str, overlap: int) -> Any:
        asked = body(Settle)
        overlaps.settle(
            project.existing(id), project.workspace, overlap, asked.choices, asked.version
        )
        return {}


def _file_summary(turn: Turn, path: str) -> dict[str, Any]:
    review, writes = turn.review_of(path), turn.writes[path]
    made, deleted = not writes[0].previous_hash, not writes[-1].hash
    return {
        "path": path,
        "effect": "made" if made else "deleted" if deleted else "changed",
        "by_command": any(each.by_command for each in writes),
        "undone": review.undone,
        "rejected": len(review.rejected),
        "left": not_undone(review),
    }


def _summary(turn: Turn) -> dict[str, Any]:
    return {
        "id": turn.id,
        "files": [_file_summary(turn, path) for path in turn.paths],
        "relocations": to_jsonable_python(turn.relocations),
        "uncovered": turn.uncovered,
        "doubtful": turn.doubtful,
        "commands_complete": turn.commands_complete,
        "earlier_version": turn.earlier_version,
        "later_version": turn.later_version,
    }
