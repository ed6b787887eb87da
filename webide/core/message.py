"""What a user's message carries beside its text."""

from typing import Literal

from webide.core.record import Record

MAX_REFERENCES = 50

# apply: edits are written. ask: each edit waits for approval. plan: nothing is changed or run.
Mode = Literal["apply", "ask", "plan"]


class Reference(Record):
    """A place that the message is about: a folder, a file, or some lines of one."""

    path: str
    lines: tuple[int, int] | None = None  # 1-based and inclusive
    label: str = ""  # What the user pointed at, such as `button.buy`.
    evidence: str = ""  # What was seen there, such as an error with its stack.
    # Shown to the model for reading only, such as the rules that style a picked element.
    supporting: bool = False


class WaitingMessage(Record):
    """It was sent during a run, and the model has yet to read it."""

    id: int
    text: str
    references: tuple[Reference, ...] = ()
