"""A loose end and its record. These are stored: add fields with defaults, and never rename one."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from webide.core.record import Record

Kind = Literal[
    "reminder",
    "release",
    "deadline",
    "expiry",
    "demo",
    "promise",
    "ongoing",
    "todos",
    "failure",
    "job",
]
Rule = Literal["once", "event", "next_working_day", "spaced"]
State = Literal["open", "done", "dismissed", "superseded", "expired"]
Source = Literal["message", "command", "run", "job"]
Action = Literal[
    "capture", "fire", "skip", "supersede", "close", "expire", "snooze", "reopen", "unmute"
]

MAX_SUBJECT_CHARACTERS = 300


class Phase(Record):
    name: str
    due: datetime


class Evidence(Record):
    label: str
    lines: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    output: str = ""


class Marker(Record):
    """A line such as a TODO or a test's skip, which stands for unfinished work."""

    path: str
    line: str
    count: int  # How many such lines the file had. With fewer, this one has left.


class Card(Record):
    text: str
    phase: str
    shown: datetime
    evidence: tuple[Evidence, ...]


class Item(BaseModel):
    id: int = 0
    kind: Kind
    subject: str
    source: Source
    created: datetime
    quote: str = ""  # The user's sentence.
    phrase: str = ""  # Its time, word for word.
    message: str = ""  # Shared by the items of one message.
    conversation: str = ""
    rule: Rule = "once"
    at: datetime | None = None  # The time that was named.
    all_day: bool = False
    phases: list[Phase] = []  # Those still to come, in order.
    expires: datetime | None = None
    state: State = "open"
    ending: str = ""  # Why it is no longer open.
    changed: datetime | None = None  # When the state last changed.
    held: str = ""  # The gate that keeps a due phase waiting.
    card: Card | None = None  # Shown and not yet answered.
    snoozes: int = 0
    # What facts can close, and what they say so far.
    key: str = ""  # Names its todo list, file, command or job.
    markers: tuple[Marker, ...] = ()
    evidence: tuple[Evidence, ...] = ()


class AuditRow(Record):
    time: datetime
    action: Action
    item: int | None = None
    phase: str = ""
    reason: str = ""
    text: str = ""  # What was shown, or would have been.
    inputs: dict[str, Any] = Field(default_factory=dict)  # What the gates saw.


class Sentence(Record):
    """A piece of a message that waits for the model."""

    id: int = 0
    text: str
    said: datetime
    message: str
    conversation: str
    markers: tuple[Marker, ...] = ()
    files: tuple[str, ...] = ()  # Those that the message's run changed.


class Dropped(Record):
    """A reminder that was seen in a message and could not be set. The chat says so."""

    id: int = 0
    text: str
    subject: str
    reason: str
    conversation: str
