"""Carries one turn through as many passes as it needs, with nothing added or lost at a seam."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from webide.agent.body_reader import BodyReader
from webide.agent.run import Doing, Run, Unfinishable
from webide.agent.window import prompt_now, slid_prompt
from webide.context.continuation import Unfinished
from webide.core import events
from webide.core.backend import Prompt, StopReason
from webide.core.history import Step
from webide.workspace.outline import open_constructs, outline

TEMPERATURE = 0.3
MAX_BARREN_PASSES = 3


@dataclass
class _Turn:
    """A turn's prompt. Its prefill only grows, until the window is full."""

    run: Run
    prompt: Prompt
    describe: Callable[[], Unfinished]

    def grow(self, text: str) -> None:
        self.prompt = replace(self.prompt, prefill=self.prompt.prefill + text)

    def with_room(self, window_was_full: bool) -> Prompt:
        budget = self.run.budget
        if window_was_full or budget.room_after(self.prompt) < budget.least_room:
            self.prompt = slid_prompt(self.run, self.describe())
        return self.prompt


def stream_reply(run: Run, head: str) -> None:
    prompt = prompt_now(run, head)
    run.commit(events.ReplyStarted(head=head))
    said: list[str] = []
    turn = _Turn(run, prompt, lambda: Unfinished(head, "".join(said)))

    def on_text(text: str) -> bool:
        said.append(text)
        turn.grow(text)
        run.commit(events.ReplyGrew(text=text))
        return False

    limit = run.generated_tokens + run.settings.reply_tokens
    reason: StopReason | None = None
    while reason != "ended":
        if run.generated_tokens >= limit:
            raise Unfinishable(
                f"The reply's budget of {run.settings.reply_tokens:,} tokens is spent. "
                "Raise WEBIDE_REPLY_TOKENS for longer replies."
            )
        completion = run.generate(
            turn.with_room(reason == "window"),
            Doing("replying", "Replying"),
            on_text,
            max_tokens=limit - run.generated_tokens,
            temperature=TEMPERATURE,
            must_continue=not said,
        )
        reason = completion.reason
        if reason != "ended" and not completion.generated_tokens:
            raise Unfinishable("The window has no room left for the reply. Raise --context.")


def stream_body(run: Run, step: Step, reader: BodyReader, doing: Doing) -> None:
    """Returns once the body has closed."""
    path = step.call.subject
    turn = _Turn(
        run,
        prompt_now(run, step.call.head + step.body),
        lambda: _describe(step, step.body + reader.held),
    )

    def keep(body: str) -> None:
        if body:
            run.commit(events.BodyGrew(text=body))

    def on_text(text: str) -> bool:
        turn.grow(text)
        keep(reader.feed(text))
        return reader.closed

    limit = run.generated_tokens + run.settings.file_tokens
    reason: StopReason | None = None
    barren = 0
    while not reader.closed:
        if run.generated_tokens >= limit:
            raise Unfinishable(
                f"{path} used its budget of {run.settings.file_tokens:,} tokens. "
                f"{_what_is_missing(step)}Resume, or raise WEBIDE_FILE_TOKENS."
            )
        if barren == MAX_BARREN_PASSES:
            raise Unfinishable(f"{path} did not grow in {barren} passes. {_what_is_missing(step)}")
        if reason:
            run.commit(events.BodyContinued(after=reason))
        size = len(step.body + reader.held)
        reason = run.generate(
            turn.with_room(reason == "window"),
            doing,
            on_text,
            max_tokens=limit - run.generated_tokens,
            temperature=TEMPERATURE,
            must_continue=reason == "ended",
        ).reason
        if reason == "ended":
            keep(reader.end_turn())
        barren = 0 if (step.body + reader.held)[size:].strip() else barren + 1


def _describe(step: Step, text: str) -> Unfinished:
    path = step.call.subject
    names = list(dict.fromkeys(symbol.name for symbol in outline(path, text)))
    return Unfinished(step.call.head, text, names, open_constructs(path, text))


def _what_is_missing(step: Step) -> str:
    still_open = open_constructs(step.call.subject, step.body)
    return f"Still open: {' '.join(still_open)}. " if still_open else ""
