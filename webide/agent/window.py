"""Keeps a run's prompts inside the window."""

from collections.abc import Callable, Sequence

from webide.agent.prompting import render_text
from webide.agent.run import Run
from webide.context.compaction import compact
from webide.context.continuation import Unfinished, continuation_prompt
from webide.context.prompt import conversation_prompt, result_text
from webide.core.backend import Message, Prompt
from webide.core.errors import WebideError
from webide.core.history import Entry


def next_turn_prompt(run: Run) -> Prompt:
    """The conversation with room for a new turn, compacted if it has to be."""
    budget = run.budget
    if budget.room_after(prompt_now(run)) < budget.working_room and (
        compacted := compact(run.history, run.instructions, budget)
    ):
        run.commit(compacted)
    prompt = prompt_now(run)
    if (room := budget.room_after(prompt)) < budget.least_room:
        size = run.backend.count_text(run.history.requests[-1].text)
        raise WebideError(
            f"The request takes {size:,} tokens, and a window of {budget.window:,} has room for "
            f"{max(0, size + room - budget.least_room):,}. Send it in parts, or raise --context."
        )
    return prompt


def prompt_now(run: Run, prefill: str = "", entries: Sequence[Entry] | None = None) -> Prompt:
    shown = run.history.visible if entries is None else entries
    return conversation_prompt(run.instructions, run.history.digest, shown, prefill)


def slid_prompt(run: Run, turn: Unfinished) -> Prompt:
    requests = [ask.text for ask in run.history.requests]
    return continuation_prompt(render_text("continuation"), requests, turn, run.budget)


def result_fits(run: Run, head: str) -> Callable[[str], bool]:
    """A result may take what a compaction could free, less room for the model to act on it."""
    request = Message("user", run.history.requests[-1].text)
    call = (Message("assistant", head), Message("user", result_text("")))
    free = run.budget.room_after(Prompt((*run.instructions, request, *call)))
    tokens = min(free * 2 // 3, free - run.budget.working_room)
    return lambda text: run.budget.fits(text, tokens)
