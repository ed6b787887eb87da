"""Keeps a run's prompts inside the window."""

from collections.abc import Callable
from dataclasses import replace

from webide.agent.run import Run, Unfinishable
from webide.context.compaction import compact
from webide.context.prompt import conversation_prompt, result_text
from webide.core.backend import Message, Prompt
from webide.core.errors import WebideError
from webide.core.events import ContextGiven
from webide.core.history import Step


def next_turn_prompt(run: Run) -> Prompt:
    """The conversation with room for a new turn, compacted if it has to be."""
    budget, run.thought = run.budget, ""
    if budget.room_after(prompt_now(run)) < budget.working_room:
        if not run.settings.extend_window:
            raise Unfinishable("The window is full.")
        if compacted := compact(run.history, run.instructions, budget):
            run.commit(compacted)
    prompt = prompt_now(run)
    if (room := budget.room_after(prompt)) < budget.least_room:
        size = run.backend.count_text(run.history.requests[-1].text)
        raise WebideError(
            f"The request takes {size:,} tokens, and a window of {budget.window:,} has room for "
            f"{max(0, size + room - budget.least_room):,}. Send it in parts, or raise --context."
        )
    return prompt


def prompt_now(run: Run, prefill: str = "") -> Prompt:
    prompt = conversation_prompt(run.instructions, run.history.digest, run.history.visible, prefill)
    return replace(prompt, thought=run.thought)


def result_fits(run: Run, head: str) -> Callable[[str], bool]:
    tokens = _room_for_news(run, Message("assistant", head), Message("user", result_text("")))
    if (step := run.history.open_step) and step.call.follows:  # One turn's results share the room.
        results = [e.outcome for e in run.history.unread if isinstance(e, Step) and e.outcome]
        tokens -= sum(run.backend.count_text(each.for_model) for each in results)
    return lambda text: run.budget.fits(text, tokens)


def room_for_context(run: Run) -> int:
    """The tokens that a `ContextGiven` may take now, and still be there for the next turn.

    It shares one allowance with the result, and with other context, that the model has yet to read.
    """
    texts = [entry.text for entry in run.history.unread if isinstance(entry, ContextGiven)]
    texts += [e.outcome.for_model for e in run.history.unread if isinstance(e, Step) and e.outcome]
    return _room_for_news(run) - sum(run.backend.count_text(f"{text}\n\n") for text in texts)


def _room_for_news(run: Run, *framing: Message) -> int:
    """What a compaction could free, less room for the model to act."""
    request = Message("user", run.history.requests[-1].text)
    free = run.budget.room_after(Prompt((*run.instructions, request, *framing)))
    return min(free * 2 // 3, free - run.budget.working_room)
