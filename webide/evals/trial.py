"""What was observed while one case ran. Invariants, assertions and the report read only this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from webide.core import events
from webide.core.backend import Completion
from webide.core.call_syntax import REPLY
from webide.core.outcome import Todo
from webide.core.record import Record

Files = Mapping[str, bytes]


class Pass(Record):
    """One call of the model, with its text as the backend gave it."""

    prefill_end: str
    text: str
    completion: Completion
    thinking: bool = False


@dataclass
class Exchange:
    """One message, and the run that it started."""

    before: Files
    after: Files = field(default_factory=dict)
    log: list[events.Event] = field(default_factory=list)
    passes: list[Pass] = field(default_factory=list)
    shown: set[str] = field(default_factory=set)  # Every message of every prompt.
    todos: tuple[Todo, ...] = ()

    @property
    def report(self) -> events.RunFinished:
        return next(e for e in reversed(self.log) if isinstance(e, events.RunFinished))

    @property
    def actions(self) -> list[tuple[str, str]]:
        """Each tool with its subject, replies included."""
        return [
            (event.tool, event.subject) if isinstance(event, events.CallStarted) else (REPLY, "")
            for event in self.log
            if isinstance(event, events.CallStarted | events.ReplyStarted)
        ]

    @property
    def reply(self) -> str:
        return "".join(event.text for event in self.log if isinstance(event, events.ReplyGrew))

    @property
    def changed(self) -> set[str]:
        paths = {*self.before, *self.after}
        return {path for path in paths if self.before.get(path) != self.after.get(path)}


@dataclass
class Trial:
    root: Path
    window: int
    exchanges: list[Exchange] = field(default_factory=list)
    replay_differences: list[str] = field(default_factory=list)
    interruption: str = ""  # Why the remaining turns could not be played.

    @property
    def last(self) -> Exchange:
        return self.exchanges[-1]
