"""The decisions panel, and the editor's marker on governed files."""

from typing import Any

from flask import Blueprint, request

from webide.conversation.project import Project
from webide.memory.decision_file import DecisionFile, Wording
from webide.web.bodies import body

MAX_LISTED = 200


class Change(Wording):
    edits: str = ""
    base: dict[str, Any] | None = None  # The decision as the form first showed it.
    supersedes: str = ""


def register(api: Blueprint, project: Project) -> None:
    @api.get("/decisions")
    def listed() -> Any:
        index = project.memory.decisions.index()
        if path := request.args.get("path"):
            found = index.governing(path)
        elif query := request.args.get("query", "").strip():
            found = index.search(query, MAX_LISTED)
        else:
            found = index.decisions[::-1]
        fields = {"id", "question", "answer", "tags", "files"}
        shown = [
            each.model_dump(include=fields) | {"standing": index.current(each.id) is each}
            for each in found[:MAX_LISTED]
        ]
        return {"decisions": shown, "more": len(found) - len(shown)}

    @api.post("/decisions")
    def change() -> Any:
        asked, file = body(Change), DecisionFile(project.workspace)
        wording = Wording(**asked.model_dump())
        if asked.edits:
            file.edit(asked.edits, wording, asked.base)
        else:
            file.add(wording, "user", asked.supersedes)
        return {}
