"""The prompt that carries one turn on when its text has outgrown the window.

The middle of the text gives way to an outline of it. With only a tail, a model writes things twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from webide.context.budget import Budget, most
from webide.context.summary import standing_requests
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
    """It always holds the last request. Half of the room that the requests leave stays free."""

    def render(earlier: Sequence[str], names: int, tail: str) -> Prompt:
        notes = _notes(turn, names) if tail != turn.text else ""
        asked = "\n\n".join(filter(None, [*earlier, requests[-1], notes]))
        return Prompt((Message("system", system), Message("user", asked)), turn.head + tail)

    def leaves(share: float, names: int, tail: str) -> bool:
        return budget.room_after(render(earlier, names, tail)) >= spare * share

    free = budget.room_after(render([], 0, ""))
    earlier = standing_requests(
        requests, lambda chosen, share: budget.room_after(render(chosen, 0, "")) >= free * share
    )
    spare = budget.room_after(render(earlier, 0, ""))
    names = most(len(turn.written), lambda count: leaves(0.75, count, ""))
    longest = min(len(turn.text), 16 * budget.window)
    size = most(longest, lambda size: leaves(0.5, names, _tail(turn.text, size)))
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
