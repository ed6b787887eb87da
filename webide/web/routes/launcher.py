"""Run: a file or a script of the project, in a terminal. And the starters for an empty folder."""

from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel

from webide.checks.tests.bench import holds_tests
from webide.checks.tests.discovery import find
from webide.conversation.project import Project
from webide.core.errors import NotFound
from webide.files import starters
from webide.processes import launcher
from webide.web.bodies import body


class File(BaseModel):
    path: str


class Chosen(BaseModel):
    name: str


def register(api: Blueprint, project: Project) -> None:
    workspace = project.workspace

    def start(command: str) -> Any:
        project.trust.require("run its code")
        terminal, is_new = project.terminals.run(command)
        return {"terminal": terminal.id, "started": is_new}

    @api.get("/run/scripts")
    def scripts() -> Any:
        runs = launcher.can_run(request.args.get("path", ""))
        return {"scripts": launcher.scripts(workspace), "file_runs": runs}

    @api.post("/run/script")
    def run_script() -> Any:
        name = body(Chosen).name
        for script in launcher.scripts(workspace):
            if script.name == name:
                return start(script.command)
        raise NotFound(f"The project has no script named {name}.")

    @api.post("/run/file")
    def run_file() -> Any:
        path = workspace.relative(body(File).path)
        if holds_tests(path) and any(test.file == path for test in find(workspace)):
            return {"tests": path}
        return start(launcher.command_for(workspace, path))

    @api.get("/starters")
    def list_starters() -> Any:
        offered = starters.starters() if starters.is_empty(workspace.root) else {}
        shown = {"title", "description", "icon"}
        return {
            "starters": [{"name": id, **s.model_dump(include=shown)} for id, s in offered.items()]
        }

    @api.post("/starters")
    def create() -> Any:
        shows = starters.create(workspace, body(Chosen).name)
        project.announce("tree")
        first = next(iter(launcher.scripts(workspace)), None)
        return {"shows": shows, "script": first and first.name}
