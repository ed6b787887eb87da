"""A folder in Continuity's format, with this project's optional `facts.json` and `tasks.yaml`."""

import re
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from webide.evals.schema import CaseName, OneOrMore, Pattern, ProjectPath, Strict, Text
from webide.evals.suite_loader import SUITES, Model, built_in_suites, read_as
from webide.files.text import decode
from webide.memory.decision_file import LINKS_PATH, PATH, DecisionDocument


class Question(BaseModel):
    id: str
    question: str
    truth: str = Field(alias="groundTruth")


class Quiz(BaseModel):
    questions: list[Question] = []


class Targets(BaseModel):
    targets: dict[str, list[str]] = {}  # By question. The first id is the decision that answers.


class Facts(Strict):
    version: Literal[1] = 1
    facts: dict[str, OneOrMore[Pattern]] = Field(default={})  # An answer must match every one.


class Task(Strict):
    name: CaseName
    file: ProjectPath
    before: str
    ask: Text
    decision: str = ""
    cue: Literal["request", "path", "none"]  # What could lead to the decision.
    must: OneOrMore[Pattern]
    never: Pattern | None = None
    good: str  # Samples of added code, on which the checker is proven.
    bad: str

    def accepts(self, text: str) -> bool:
        forbidden = self.never and re.search(self.never, text)
        return not forbidden and all(re.search(pattern, text) for pattern in self.must)

    @model_validator(mode="after")
    def _proven(self) -> Self:
        verdicts = [self.accepts(self.before + each) for each in (self.good, self.bad, "")]
        if verdicts != [True, False, False]:
            raise ValueError("its checker must accept `good`, and refuse `bad` and no change")
        return self


class Tasks(Strict):
    version: Literal[1] = 1
    tasks: tuple[Task, ...] = ()
    changes: dict[CaseName, OneOrMore[str]] = Field(default={})  # Tasks, in one conversation.

    @model_validator(mode="after")
    def _known(self) -> Self:
        names = {task.name for task in self.tasks}
        if unknown := {name for steps in self.changes.values() for name in steps} - names:
            raise ValueError(f"changes: there is no task {min(unknown)}")
        return self


def memory_folder(suite: str) -> Path | None:
    folder = SUITES / suite if suite in built_in_suites() else Path(suite)
    return folder if (folder / PATH).is_file() else None


class Material:
    def __init__(self, folder: Path) -> None:
        def optional(model: type[Model], name: str) -> Model:
            return read_as(model, folder / name) if (folder / name).is_file() else model()

        self.questions = optional(Quiz, "quiz.json").questions
        self.targets = optional(Targets, "targets.json").targets
        self.facts = optional(Facts, "facts.json").facts
        self.work = optional(Tasks, "tasks.yaml")
        present = (name for name in (PATH, LINKS_PATH) if (folder / name).is_file())
        self.files = {name: decode(name, (folder / name).read_bytes()).text for name in present}
        self.answers = {
            each.id: each.answer for each in DecisionDocument(self.files[PATH]).decisions
        }
