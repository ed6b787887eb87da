"""What the server tells a browser over the socket, besides `SetupStatus`."""

from typing import Literal

from webide.core.cards import Card, CardChange
from webide.core.message import WaitingMessage
from webide.core.outcome import Todo
from webide.core.record import Record
from webide.core.setup import SetupStatus

Activity = Literal[
    "idle",
    "waiting_for_model",
    "reading_prompt",
    "thinking",
    "replying",
    "drafting",
    "running_tool",
    "checking",
    "retrying",
    "waiting_for_approval",
]


class Progress(Record):
    """What is happening now. It is not logged: only the latest one matters."""

    type: Literal["progress"] = "progress"
    activity: Activity = "idle"
    text: str = ""  # The activity as a line for the user.
    fraction: float | None = None
    context_tokens: int = 0
    tokens_per_second: float | None = None


class RunState(Record):
    running: bool
    can_resume: bool
    todos: tuple[Todo, ...]
    waiting: tuple[WaitingMessage, ...]


class Snapshot(Record):
    type: Literal["snapshot"] = "snapshot"
    conversation: str
    seq: int
    cards: tuple[Card, ...]
    run: RunState
    progress: Progress


class Update(Record):
    """What `count` logged events changed, up to number `seq`. After a gap, ask for a snapshot."""

    type: Literal["update"] = "update"
    conversation: str
    seq: int
    count: int = 1
    changes: tuple[CardChange, ...]
    run: RunState | None = None  # Only when it changed.


class ConversationInfo(Record):
    id: str
    title: str
    running: bool


class JobInfo(Record):
    """A command that outlived its call and runs in the background."""

    id: int
    command: str
    running: bool
    exit_code: int | None
    output_tail: str


class ProjectStatus(Record):
    type: Literal["project"] = "project"
    name: str
    root: str
    conversations: tuple[ConversationInfo, ...]  # Latest first.
    jobs: tuple[JobInfo, ...]


class FilesChanged(Record):
    """A hint that these paths were written, made or removed, by anyone."""

    type: Literal["files_changed"] = "files_changed"
    paths: tuple[str, ...]
    saved: bool = False  # Through webide: by the editor, the agent or Undo.


class TopicChanged(Record):
    """A hint that a panel should ask its route again."""

    type: Literal["topic_changed"] = "topic_changed"
    topic: str


class CommandFailed(Record):
    type: Literal["command_failed"] = "command_failed"
    command: str
    message: str


class Heartbeat(Record):
    """Sent when nothing else is, so that a browser can tell a dead socket from a quiet one."""

    type: Literal["heartbeat"] = "heartbeat"


Notice = (
    Progress
    | Snapshot
    | Update
    | ProjectStatus
    | FilesChanged
    | TopicChanged
    | CommandFailed
    | SetupStatus
    | Heartbeat
)


class PromptSection(Record):
    """A labelled piece of what the model sees now."""

    title: str
    text: str
    tokens: int
