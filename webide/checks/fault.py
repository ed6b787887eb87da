"""What the parsers hand back, and how it is worded for a small model."""

from typing import NamedTuple

MAX_QUOTE = 80


class Fault(NamedTuple):
    line: int | None
    message: str
    kind: str = "syntax"


def shorten(text: str, limit: int = MAX_QUOTE) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit - 3]}..."


def quoting(text: str, line: int | None, message: str) -> Fault:
    """A fault that shows its line, since a small model cannot count lines."""
    lines = text.split("\n")
    source = shorten(lines[line - 1]) if line and line <= len(lines) else ""
    return Fault(line, f"{message} in: {source}" if source else f"{message}.")


def last_line(text: str) -> int:
    return text.rstrip().count("\n") + 1
