"""What a tool call did. The model, the cards and the closing report all read this one fact."""

from typing import Literal

from webide.core.record import Record


class FileChange(Record):
    """One write. Hashes are the SHA-256 of the bytes, and name versions kept in the store."""

    path: str
    hash: str
    previous_hash: str | None  # None for a new file; equal to `hash` when nothing changed.
    lines: int
    added: int
    removed: int
    changed_ranges: tuple[tuple[int, int], ...] = ()  # 1-based and inclusive, in the new text


class Revision(Record):
    """A file going from one kept version to another, by any means. None stands for no file."""

    path: str
    previous_hash: str | None
    hash: str | None
    mode: int | None = None  # Its permissions, for when it has to be made again.
    new_folders: int = 0  # How many of the folders above it were made along with it.
    by_command: bool = False
    is_doubtful: bool = False  # It may be the work of a background job.
    moved_from: str = ""

    @classmethod
    def of(cls, change: FileChange) -> "Revision":
        return cls(path=change.path, previous_hash=change.previous_hash, hash=change.hash)


class Relocation(Record):
    """A move or deletion of something that has no text to compare. Undo puts it back as it is."""

    path: str
    to: str = ""  # Empty where it went to Deleted items.
    item: str = ""  # The deleted item that holds it.
    old_folders: int = 0  # How many of the folders above it went along with it.
    new_folders: int = 0
    ignored: bool = False
    undone: bool = False


class FileView(Record):
    """Which lines of which version a result showed to the model."""

    path: str
    hash: str
    first_line: int
    last_line: int
    lines: int


class Todo(Record):
    text: str
    status: Literal["pending", "active", "done", "failed"] = "pending"


class Part(Record):
    """A piece of a file that is written in a window of its own."""

    kind: str
    text: str  # The user's own line, where the request has one.
    name: str = ""  # Its short title, or that of the part that it acts on.


class Outcome(Record):
    status: Literal["ok", "failed", "denied", "cancelled"]
    summary: str  # One line of fact. It is all that compaction keeps.
    detail: str = ""
    change: FileChange | None = None
    view: FileView | None = None
    todos: tuple[Todo, ...] | None = None

    @property
    def for_model(self) -> str:
        return f"{self.summary}\n{self.detail}" if self.detail else self.summary


class Approval(Record):
    """A question that the user must answer before something runs, changes or leaves.

    "trust" is about the folder, and "checks" about running its code where no sandbox holds.
    For both, "once" means for this run. "secret" is about sending a file to a model's server.
    """

    kind: Literal[
        "command", "overwrite", "edit", "decision", "server", "tool", "trust", "checks", "secret"
    ]
    subject: str  # Such as the command, the path, or an MCP tool's name.
    reason: str = ""
    scope: str = ""  # For a server or its tool: a digest of what is being trusted.
    from_project: bool = False  # For a server or its tool: the project's own file names it.

    @property
    def needs_trust(self) -> bool:
        """A command runs among the folder's programs, hooks and tests, whatever it says."""
        return self.kind == "command" or self.from_project

    @property
    def standing_key(self) -> str:
        """What "always" would allow. Empty where each time needs its own answer."""
        if self.kind == "command":
            return "" if self.subject.startswith("#") else self.subject
        return f"# {self.kind} {self.scope}" if self.scope else ""


Answer = Literal["once", "always", "deny"]


class Question(Record):
    """The model's own. The answer may be a choice or any other words."""

    text: str
    choices: tuple[str, ...] = ()


class Problem(Record):
    """A fault that a check found in a file."""

    path: str
    kind: str
    message: str
    line: int | None = None
