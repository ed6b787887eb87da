"""The chat as the user sees it: a list of cards, computed from the log on the server."""

from typing import Literal

from webide.core.candidates import Attempt
from webide.core.message import Mode, Reference
from webide.core.outcome import Answer, Approval, Problem, Question
from webide.core.record import Record
from webide.core.report import Report


class UserCard(Record):
    kind: Literal["user"] = "user"
    id: str
    text: str
    references: tuple[Reference, ...] = ()
    mode: Mode = "apply"


class SteeringCard(Record):
    """A message that was sent during a run, at the place where the model read it."""

    kind: Literal["steering"] = "steering"
    id: str
    text: str
    references: tuple[Reference, ...] = ()


class ReplyCard(Record):
    kind: Literal["reply"] = "reply"
    id: str
    text: str = ""  # Markdown


class ThoughtCard(Record):
    kind: Literal["thought"] = "thought"
    id: str
    text: str = ""


class FileCard(Record):
    """One per file and run.

    While `writing`, `unfinished` or `failed`, the file so far is version `base` (if any) followed
    by `text`. Otherwise it is version `hash`, and while `editing`, `text` is the edit so far.
    """

    kind: Literal["file"] = "file"
    id: str
    path: str
    state: Literal[
        "writing", "editing", "written", "unchanged", "unfinished", "discarded", "failed"
    ]
    base: str | None = None
    text: str = ""
    hash: str | None = None
    lines: int = 0  # Of version `hash`.
    added: int = 0
    removed: int = 0
    changed_ranges: tuple[tuple[int, int], ...] = ()
    continuations: int = 0
    problems: tuple[Problem, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    kept: tuple[int, ...] = ()  # The numbers of those that are in the file.


class ToolCard(Record):
    kind: Literal["tool"] = "tool"
    id: str
    tool: str
    subject: str
    state: Literal["running", "ok", "failed", "denied", "cancelled"] = "running"
    summary: str = ""
    text: str = ""  # Live output while running, then the detail that the model was given.


class ApprovalCard(Record):
    kind: Literal["approval"] = "approval"
    id: str
    approval: Approval
    answer: Answer | Literal["withdrawn"] | None = None


class QuestionCard(Record):
    """It takes the place of its call's card."""

    kind: Literal["question"] = "question"
    id: str
    question: Question
    open: bool = True
    answer: str | None = None


class NoteCard(Record):
    """Something the harness did, such as a compaction or a rejected attempt."""

    kind: Literal["note"] = "note"
    id: str
    title: str
    text: str = ""


class ClosingCard(Record):
    kind: Literal["closing"] = "closing"
    id: str
    report: Report


Card = (
    UserCard
    | SteeringCard
    | ThoughtCard
    | ReplyCard
    | FileCard
    | ToolCard
    | ApprovalCard
    | QuestionCard
    | NoteCard
    | ClosingCard
)


class PutCard(Record):
    """Replaces the card with this id, or adds it at the end."""

    op: Literal["put"] = "put"
    card: Card


class AppendText(Record):
    op: Literal["append"] = "append"
    id: str
    text: str


CardChange = PutCard | AppendText
