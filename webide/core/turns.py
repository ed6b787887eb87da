"""What each request did to the files, and what the user made of it: a fold of the log."""

from dataclasses import dataclass, field
from typing import Literal

from webide.core import events, project_events
from webide.core.errors import NotFound
from webide.core.message import Mode
from webide.core.outcome import Relocation, Revision
from webide.core.project_events import FileReviewed, OverlapSettled, RivalVersions


@dataclass(slots=True)
class Turn:
    """A request, and the runs that resumed it."""

    id: int
    writes: dict[str, list[Revision]] = field(default_factory=dict)
    reviews: dict[str, FileReviewed] = field(default_factory=dict)
    uncovered: tuple[str, ...] = ()  # What commands changed, and Undo cannot take back.
    commands_complete: bool = True
    revisions: list[Revision] = field(default_factory=list)  # The doubtful ones too.
    relocations: list[Relocation] = field(default_factory=list)
    earlier_version: str | None = None  # The conversation from before the request was edited.
    later_version: str | None = None

    @property
    def paths(self) -> list[str]:
        """Leaves out a file that the turn changed and changed back."""
        return [
            path
            for path, writes in self.writes.items()
            if writes[0].previous_hash != writes[-1].hash
        ]

    def review_of(self, path: str) -> FileReviewed:
        return self.reviews.get(path) or FileReviewed(turn=self.id, path=path)

    def add(self, change: Revision) -> None:
        if change.hash == change.previous_hash:
            return
        self.revisions.append(change)
        if not change.is_doubtful:
            self.writes.setdefault(change.path, []).append(change)
            self.reviews.pop(change.path, None)  # Its hunks are other ones now.

    @property
    def doubtful(self) -> list[str]:
        """Files that a background job may have changed, which Undo leaves as they are."""
        return sorted({each.path for each in self.revisions if each.is_doubtful})

    def include_doubts(self) -> None:
        doubtful = set(self.doubtful)
        self.revisions = [r.model_copy(update={"is_doubtful": False}) for r in self.revisions]
        for path in doubtful:
            self.writes.pop(path, None)
            self.reviews.pop(path, None)
        for each in self.revisions:
            if each.path in doubtful:
                self.writes.setdefault(each.path, []).append(each)


@dataclass(slots=True)
class RefusedWrite:
    turn: int
    versions: RivalVersions
    settled: OverlapSettled | None = None
    rewritten: bool = False  # The agent has written that file again.

    @property
    def ending(self) -> Literal["kept", "applied", "rewritten"] | None:
        if self.settled:
            return "applied" if self.settled.change else "kept"
        return "rewritten" if self.rewritten else None


class Turns:
    def __init__(self) -> None:
        self.by_id: dict[int, Turn] = {}
        self.overlaps: dict[int, RefusedWrite] = {}
        self.mode: Mode = "apply"  # Of the latest request.
        self.title: str | None = None  # One that the user gave.
        self.latest = Turn(0)
        self._parent: str | None = None

    def get(self, id: int) -> Turn:
        if id not in self.by_id:
            raise NotFound("This conversation has no such turn.")
        return self.by_id[id]

    def apply(self, event: events.Event, seq: int) -> None:
        turn = self.latest
        match event:
            case events.RunStarted(request=str()):
                self.latest = self.by_id[seq] = Turn(seq, earlier_version=self._parent)
                self.mode, self._parent = event.mode, None
            case events.CallFinished() if change := event.outcome.change:
                turn.add(Revision.of(change))
                self._supersede(change.path)
            case project_events.WriteOverlapped():
                self._supersede(event.versions.path)
                self.overlaps[seq] = RefusedWrite(turn.id, event.versions)
            case OverlapSettled():
                overlap = self.overlaps[event.overlap]
                overlap.settled = event
                if event.change:
                    self.by_id[overlap.turn].add(Revision.of(event.change))
            case project_events.DraftSettled() if event.change:
                began = max(id for id in self.by_id if id < int(event.card))
                self.by_id[began].add(Revision.of(event.change))
            case project_events.CommandChangedFiles():
                turn.uncovered = tuple(sorted({*turn.uncovered, *event.paths}))
                turn.commands_complete &= event.complete
                for revision in event.revisions:
                    turn.add(revision)
            case project_events.DoubtsIncluded():
                self.by_id[event.turn].include_doubts()
            case project_events.FilesRevised():
                turn.relocations += event.relocations
                for revision in event.revisions:
                    turn.add(revision)
            case project_events.RelocationReversed():
                self.by_id[event.turn].relocations[event.number] = event.relocation
            case FileReviewed():
                self.by_id[event.turn].reviews[event.path] = event
            case project_events.ConversationRenamed():
                self.title = event.title
            case project_events.ConversationForked():
                self._parent = event.parent
            case project_events.ConversationReplaced():
                self.by_id[event.turn].later_version = event.fork

    def _supersede(self, path: str) -> None:
        for overlap in self.overlaps.values():
            if overlap.versions.path == path:
                overlap.rewritten = True
