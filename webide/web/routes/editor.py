"""What the editor asks about text that may not be saved: symbols, merges and help."""

from threading import Event
from typing import Annotated, Any

from flask import Blueprint
from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from webide.agent.inline_assist import ghost_text, rewrite
from webide.agent.side_call import ready_backend
from webide.conversation.project import Project
from webide.files.merge import merge, side_by_side
from webide.files.secrets import is_secret
from webide.outlines.outline import MAX_OUTLINE_CHARACTERS, outline
from webide.web.bodies import body

Short = Annotated[str, Field(max_length=100_000)]


class Text(BaseModel):
    path: str
    text: str = Field(max_length=MAX_OUTLINE_CHARACTERS)


class Rivals(BaseModel):
    base: str
    mine: str
    disk: str
    undecided: str | None = None  # `mine` with the disk's side of each clash that is still open.


class Rewrite(BaseModel):
    path: str
    selected: Short
    task: Short


class Cursor(BaseModel):
    path: str
    before: Short
    after: Short


def register(api: Blueprint, project: Project) -> None:
    latest = {"rewrite": Event(), "ghost": Event()}

    def supersede(kind: str) -> Event:
        """Only the newest of a kind matters."""
        latest[kind].set()
        latest[kind] = Event()
        return latest[kind]

    project.closing.callback(lambda: list(map(supersede, latest)))

    @api.post("/editor/symbols")
    def symbols() -> Any:
        asked = body(Text)
        return {"symbols": to_jsonable_python(outline(asked.path, asked.text))}

    @api.post("/editor/merge")
    def merged() -> Any:
        asked = body(Rivals)
        result = merge(asked.base, asked.mine, asked.disk)
        if asked.undecided is not None:
            other = merge(asked.base, asked.undecided, asked.disk)
            result = side_by_side(
                result.text(clash.ours for clash in result.clashes),
                other.text(clash.theirs for clash in other.clashes),
            )
        return {"pieces": result.pieces}

    @api.post("/editor/rewrite")
    def rewritten() -> Any:
        asked, backend = body(Rewrite), ready_backend(project.backends)
        about = asked.path, asked.selected, asked.task
        cancel, root = supersede("rewrite"), project.workspace.root
        return {"text": rewrite(backend, project.settings, *about, cancel, root=root)}

    @api.post("/editor/stop-rewrite")
    def stop() -> Any:
        supersede("rewrite")
        return {}

    @api.post("/editor/ghost")
    def ghost() -> Any:
        asked, cancel = body(Cursor), supersede("ghost")
        secret = is_secret(asked.path, project.workspace.root)
        if secret or project.busy or not project.settings.ghost_text:
            return {"text": ""}
        return {
            "text": ghost_text(ready_backend(project.backends), asked.before, asked.after, cancel)
        }
