"""What happened to a project's files and conversations, outside a run. Stored like `events`."""

from typing import Literal

from webide.core.outcome import FileChange, Relocation, Revision
from webide.core.record import Record


class RivalVersions(Record):
    """The hashes behind a write that overlapped. None stands for no file."""

    path: str
    base: str | None
    disk: str | None
    proposed: str


class WriteStarted(Record):
    """Logged before an agent's write, so that the disk can tell whether a crash came after it."""

    type: Literal["write_started"] = "write_started"
    change: FileChange
    call: str


class FileWritten(Record):
    type: Literal["file_written"] = "file_written"
    change: FileChange
    author: Literal["agent", "user"]
    call: str | None = None  # The call that wrote it, for when a crash takes that call's result.


class FileRemoved(Record):
    type: Literal["file_removed"] = "file_removed"
    path: str
    hash: str


class CommandAllowed(Record):
    type: Literal["command_allowed"] = "command_allowed"
    command: str


# The rest go to a conversation's stream. A turn is named by the number of its request's event.


class WriteOverlapped(Record):
    type: Literal["write_overlapped"] = "write_overlapped"
    versions: RivalVersions


class OverlapSettled(Record):
    type: Literal["overlap_settled"] = "overlap_settled"
    overlap: int  # The number of its event.
    change: FileChange | None  # None leaves the file as it is.


class DraftSettled(Record):
    """The user has saved an unfinished draft as it stood, or thrown it away."""

    type: Literal["draft_settled"] = "draft_settled"
    card: str  # The number of the event that began it.
    path: str
    change: FileChange | None  # None throws it away.


class CommandChangedFiles(Record):
    type: Literal["command_changed_files"] = "command_changed_files"
    paths: tuple[str, ...]  # Those whose change cannot be undone.
    complete: bool = True  # False where there may be more of those.
    revisions: tuple[Revision, ...] = ()


class DoubtsIncluded(Record):
    """The user says that what may have been a background job's work belongs to the turn."""

    type: Literal["doubts_included"] = "doubts_included"
    turn: int


class FilesRevised(Record):
    """The open call has moved or deleted files, or changed one of several."""

    type: Literal["files_revised"] = "files_revised"
    revisions: tuple[Revision, ...] = ()
    relocations: tuple[Relocation, ...] = ()


class RelocationReversed(Record):
    type: Literal["relocation_reversed"] = "relocation_reversed"
    turn: int
    number: int  # Counted from 0.
    relocation: Relocation  # As it now stands.


class FileReviewed(Record):
    """Where the user now stands on one file of one turn. Hunks are counted from 0."""

    type: Literal["file_reviewed"] = "file_reviewed"
    turn: int
    path: str
    undone: bool = False  # The verdicts outlast an Undo, for Redo.
    accepted: tuple[int, ...] = ()
    rejected: tuple[int, ...] = ()
    stuck_lines: tuple[int, ...] = ()  # Where an Undo had to leave a change of the turn's.


class ConversationRenamed(Record):
    type: Literal["conversation_renamed"] = "conversation_renamed"
    title: str


class ConversationForked(Record):
    """The events so far are copies of the parent's, and the next request replaces one of its."""

    type: Literal["conversation_forked"] = "conversation_forked"
    parent: str


class ConversationReplaced(Record):
    type: Literal["conversation_replaced"] = "conversation_replaced"
    turn: int
    fork: str


ReviewEvent = (
    WriteOverlapped
    | OverlapSettled
    | DraftSettled
    | CommandChangedFiles
    | DoubtsIncluded
    | FilesRevised
    | RelocationReversed
    | FileReviewed
    | ConversationReplaced
)
ProjectEvent = (
    WriteStarted
    | FileWritten
    | FileRemoved
    | CommandAllowed
    | ReviewEvent
    | ConversationRenamed
    | ConversationForked
)
