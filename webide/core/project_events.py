"""What happened to a project's files and conversations, outside a run. Stored like `events`."""

from typing import Literal

from webide.core.outcome import FileChange
from webide.core.record import Record


class RivalVersions(Record):
    """The hashes behind a write that overlapped. None stands for no file."""

    path: str
    base: str | None
    disk: str | None
    proposed: str


class FileWritten(Record):
    type: Literal["file_written"] = "file_written"
    change: FileChange
    author: Literal["agent", "user"]
    call: str | None = None  # The call that wrote it, for when a crash takes that call's result.


class CommandAllowed(Record):
    type: Literal["command_allowed"] = "command_allowed"
    command: str


ProjectEvent = FileWritten | CommandAllowed
