"""Replaces old history with its digest. It costs the cached prefix, so it cuts deep."""

from collections.abc import Sequence

from webide.context.budget import Budget, most
from webide.context.prompt import conversation_prompt
from webide.context.summary import digest, standing_requests
from webide.core.backend import Message
from webide.core.events import HistoryCompacted
from webide.core.history import History, Step


def compact(
    history: History, instructions: Sequence[Message], budget: Budget, *, everything: bool = False
) -> HistoryCompacted | None:
    """None when nothing can be gained."""
    entries = history.entries
    if not history.requests:
        return None
    current = history.requests[-1]

    def room(summary: str, kept_from: int) -> int:
        return budget.room_after(conversation_prompt(instructions, summary, entries[kept_from:]))

    def pin(earlier: Sequence[str]) -> str:
        return "\n- ".join([*earlier, current.text])

    free = room(current.text, len(entries))
    standing = standing_requests(
        [ask.text for ask in history.requests],
        lambda chosen, share: room(pin(chosen), len(entries)) >= free * share,
    )

    def summarise(kept_from: int, wanted_room: int) -> str:
        return digest(
            entries[:kept_from],
            current,
            standing,
            history.todos,
            lambda text: room(text, kept_from) >= wanted_room,
        )

    # Recent entries may take a quarter of what the requests leave, and the digest as much again.
    spare = room(pin(standing), len(entries))
    recent = most(
        len(history.visible),
        lambda count: room(pin(standing), len(entries) - count) >= spare * 3 // 4,
    )
    if everything:
        recent = 0
    elif not recent and _is_unread_result(history):
        # The model asked for this result and has yet to see it.
        recent = int(room(current.text, len(entries) - 1) >= budget.working_room)
    kept_from = len(entries) - recent
    bare = room(summarise(kept_from, budget.window), kept_from)
    allowance = free - spare + spare // 4
    summary = summarise(kept_from, max(bare - allowance, min(bare, budget.working_room)))
    before, after = room(history.digest, history.kept_from), room(summary, kept_from)
    if after <= before:
        return None
    return HistoryCompacted(
        kept_from=kept_from,
        digest=summary,
        tokens_before=budget.window - before,
        tokens_after=budget.window - after,
    )


def _is_unread_result(history: History) -> bool:
    last = history.visible[-1] if history.visible else None
    return isinstance(last, Step) and bool(last.outcome and last.outcome.detail)
