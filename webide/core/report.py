"""How a run ended, counted from the log and never from what the model claims."""

from typing import Literal

from webide.core.outcome import Problem
from webide.core.record import Record

RunStatus = Literal["done", "incomplete", "stopped", "failed"]


class Failure(Record):
    tool: str
    subject: str
    message: str


class Report(Record):
    status: RunStatus
    reason: str = ""
    reply: str = ""  # The model's closing words.
    # A test or example that the model did not write exercised the change, on the final files.
    verified: bool = False
    checks: tuple[str, ...] = ()  # What was run on the final files, and what that showed.
    kit: tuple[str, ...] = ()  # What the page kit supplied.
    files: tuple[str, ...] = ()  # Those whose bytes the run changed.
    removed: tuple[str, ...] = ()  # Those of them that were deleted, or moved to another path.
    failures: tuple[Failure, ...] = ()  # Calls that no later call on the same subject made good.
    problems: tuple[Problem, ...] = ()  # What the last check of each file still found.
    continuations: int = 0
    parts: int = 0
    compactions: int = 0
    model_characters: int = 0
    prompt_tokens_evaluated: int = 0
    generated_tokens: int = 0
    peak_window_tokens: int = 0
    seconds: float = 0.0
