"""The prompt that carries one turn on when its text has outgrown the window.

The middle of the text gives way to an outline of it. With only a tail, a model writes things twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from webide.context.budget import Budget, most
from webide.context.summary import fitting_requests
from webide.core.backend import Message, Prompt


@dataclass(frozen=True)
class Unfinished:
    head: str
    text: str
    written: Sequence[str] = ()  # Names of what the text already holds.
    still_open: Sequence[str] = ()


def continuation_prompt(
    system: str, requests: Sequence[str], turn: Unfinished, budget: Budget
) -> Prompt:
    """The last request is always there, word for word. Half of what is free stays free."""

    def render(earlier: Sequence[str], names: int, tail: str) -> Prompt:
        notes = _notes(turn, names) if tail != turn.text else ""
        asked = "\n\n".join(filter(None, [*earlier, requests[-1], notes]))
        return Prompt((Message("system", system), Message("user", asked)), turn.head + tail)

    def leaves(share: float, earlier: Sequence[str], names: int, tail: str) -> bool:
        return budget.room_after(render(earlier, names, tail)) >= free * share

    free = budget.room_after(render([], 0, ""))
    earlier = fitting_requests(requests[:-1], lambda chosen: leaves(0.85, chosen, 0, ""))
    names = most(len(turn.written), lambda count: leaves(0.75, earlier, count, ""))
    longest = min(len(turn.text), 16 * budget.window)
    size = most(longest, lambda size: leaves(0.5, earlier, names, _tail(turn.text, size)))
    return render(earlier, names, _tail(turn.text, size))


def _tail(text: str, size: int) -> str:
    """It starts on a line's start, unless the lines are too long for that."""
    tail = text[len(text) - size :]
    whole_lines = tail.partition("\n")[2]
    return whole_lines if size < len(text) and len(whole_lines) > size // 2 else tail


def _notes(turn: Unfinished, names: int) -> str:
    lines = []
    if names:
        lines.append(f"Already written: {', '.join(turn.written[-names:])}.")
    if turn.still_open:
        lines.append(f"Still open: {' '.join(name[:40] for name in turn.still_open[-6:])}")
    return "\n".join(lines)
