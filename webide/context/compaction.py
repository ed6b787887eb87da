"""Replaces old history with its digest. It costs the cached prefix, so it cuts deep."""

from collections.abc import Sequence

from webide.context.budget import Budget, most
from webide.context.prompt import conversation_prompt
from webide.context.summary import digest, standing_requests
from webide.core.backend import Message
from webide.core.events import ContextGiven, HistoryCompacted
from webide.core.history import Entry, History, Step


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
    elif recent < len(unread := history.unread) and any(map(_has_content, unread)):

        def leaves_room(count: int) -> bool:
            pinned = "" if count and unread[-count] is current else current.text
            return room(pinned, len(entries) - count) >= budget.working_room

        recent = max(recent, most(len(unread), leaves_room))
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


def _has_content(entry: Entry) -> bool:
    """Whether it says more than the digest would."""
    if isinstance(entry, Step):
        return bool(entry.outcome and entry.outcome.detail)
    return isinstance(entry, ContextGiven)
