"""The Tests panel: which tests there are, running them, and what came of it."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint
from pydantic import BaseModel, Field

from webide.checks.tests.bench import is_test_file
from webide.checks.tests.discovery import find
from webide.checks.tests.results import TestResult
from webide.conversation.project import Project
from webide.conversation.user_tests import UserTests
from webide.processes import sandbox
from webide.web.bodies import body


class Order(BaseModel):
    only: list[str] = Field(default=[], max_length=50_000)  # Ids or files. None runs all.
    outside: bool = False
    allow_without_sandbox: bool = False  # The answer to `question`, which then stands.


def register(api: Blueprint, project: Project) -> None:
    root, trust = project.workspace.root, project.trust
    runs = UserTests(root, lambda: project.announce("tests"))
    project.closing.callback(runs.stop)

    @api.get("/tests")
    def found() -> Any:
        return {"tests": [asdict(test) for test in find(project.workspace)]}

    @api.get("/tests/results")
    def results() -> Any:
        now = runs.standing
        files = {file for file in {r.file for r in now.results.values()} if (root / file).exists()}
        shown = [_shown(r, id in now.outside) for id, r in now.results.items() if r.file in files]
        return {"running": now.running, "note": now.note, "blocked": now.blocked, "results": shown}

    @api.post("/tests/run")
    def run() -> Any:
        order = body(Order)
        trust.require("run its tests")
        question = trust.checks_question
        if not (order.outside or sandbox.kind() or trust.allows(question)):
            if not order.allow_without_sandbox:
                return {"question": question.reason}
            trust.allow_always(question)
        runs.start(order.only, outside=order.outside)
        return {}

    @api.post("/tests/stop")
    def stop() -> Any:
        runs.stop()
        return {}


def _shown(result: TestResult, outside: bool) -> dict[str, object]:
    """`at` is the test's own line that failed, and `cause` where that led in the code it tests."""
    places = [{"path": path, "line": line} for path, line in reversed(result.frames)]
    return {
        "id": result.id,
        "file": result.file,
        "status": "unavailable" if result.unavailable else result.status,
        "message": result.message,
        "outside": outside,
        "at": next((each for each in places if each["path"] == result.file), None),
        "cause": next((each for each in places if not is_test_file(str(each["path"]))), None),
    }
