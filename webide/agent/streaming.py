"""Carries one turn through as many passes as it needs, with nothing added or lost at a seam."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from webide.agent.body_reader import Reader
from webide.agent.prompt_templates import render_text
from webide.agent.run import Doing, Run, Unfinishable
from webide.agent.window import prompt_now
from webide.context.continuation import Unfinished, continuation_prompt
from webide.core import events
from webide.core.backend import Prompt, StopReason
from webide.core.errors import WebideError
from webide.core.history import FILE_TOOLS, Step
from webide.outlines.draft_outline import DraftOutline
from webide.outlines.outline import is_closed_document, open_constructs

MAX_BARREN_PASSES = 3
ONE_PARAGRAPH = r"root ::= [^\n]{1,600}"


class Overrun(Unfinishable):
    """A body used up its budget of tokens, or has stopped growing."""


@dataclass
class Turn:
    """A turn's prompt. Its prefill only grows, until the window is full."""

    prompt: Prompt  # Its prefill is the turn's head.
    requests: list[str]  # What stays pinned when the window slides.
    doing: Doing
    temperature: float = 0.3
    repetition_penalty: float = 0.0
    side_call: bool = False
    parallel: bool = False
    max_tokens: int | None = None  # For one attempt, where it is less than a file's budget.
    # A parser's word on where the part that was asked for is complete, if it is.
    end_of: Callable[[str], int | None] | None = None
    grammar: str | None = None
    ends_unfenced: bool = False  # An end of text closes the body, if nothing in it is open.

    def grow(self, text: str) -> None:
        self.prompt = replace(self.prompt, prefill=self.prompt.prefill + text)

    def run_pass(
        self,
        run: Run,
        on_text: Callable[[str], bool],
        so_far: Callable[[], Unfinished],
        after: StopReason | None,
        max_tokens: int,
    ) -> StopReason:
        full = after == "window" or run.budget.room_after(self.prompt) < run.budget.least_room
        if full:
            if not run.settings.extend_window:
                raise Unfinishable("The window is full.")
            system = render_text("continuation")
            system = "\n".join(filter(None, [system, run.guidance]))
            self.prompt = continuation_prompt(system, self.requests, so_far(), run.budget)
            self.side_call = True

        said: list[str] = []

        def listen(text: str) -> bool:
            said.append(text)
            return on_text(text)

        try:
            return run.generate(
                self.prompt,
                self.doing,
                listen,
                max_tokens=max_tokens,
                temperature=self.temperature,
                repetition_penalty=self.repetition_penalty,
                grammar=self.grammar,
                must_continue=after in (None, "ended"),
                side_call=self.side_call,
                parallel=self.parallel,
                slides=full and after is not None,
            ).reason
        finally:
            self.grow("".join(said))


def conversation_turn(run: Run, head: str, doing: Doing) -> Turn:
    return Turn(prompt_now(run, head), [ask.text for ask in run.history.requests], doing)


def stream_reply(run: Run, head: str, opening: str = "") -> None:
    """`opening` is what the model has already said after the head."""
    turn = conversation_turn(run, head, Doing("replying", "Replying"))
    run.guidance = ""
    turn.repetition_penalty = run.policy.repetition_penalty
    if run.policy.closes_briefly and _has_just_written(run):
        turn.grammar = ONE_PARAGRAPH
    run.commit(events.ReplyStarted(head=head))
    said: list[str] = []

    def on_text(text: str) -> bool:
        said.append(text)
        run.commit(events.ReplyGrew(text=text))
        return False

    if opening:
        turn.grow(opening)
        on_text(opening)
    limit = run.generated_tokens + run.settings.reply_tokens
    reason: StopReason | None = None
    while reason != "ended":
        left, pieces = limit - run.generated_tokens, len(said)
        if left <= 0:
            raise reply_too_long(run)
        reason = turn.run_pass(run, on_text, lambda: Unfinished(head, "".join(said)), reason, left)
        if reason != "ended" and len(said) == pieces:
            raise Unfinishable("The window has no room left for the reply. Raise --context.")


def reply_too_long(run: Run) -> Unfinishable:
    return Unfinishable(
        f"The reply's budget of {run.settings.reply_tokens:,} tokens is spent. "
        "Raise WEBIDE_REPLY_TOKENS for longer replies."
    )


def _has_just_written(run: Run) -> bool:
    """And has since only read that file, so that there is nothing else to tell."""
    calls = [each.call for each in run.history.since_request if isinstance(each, Step)]
    written = {call.subject for call in calls if call.tool in FILE_TOOLS}
    return bool(calls) and calls[-1].subject in written


def stream_body(run: Run, step: Step, turn: Turn, reader: Reader, start: int = 0) -> None:
    """Returns once the body has closed. The turn's own text is `step.body[start:]`."""
    head = turn.prompt.prefill.removeprefix(step.call.lead)
    turn.grow(step.body[start:])
    if reader.held:
        run.commit(events.BodyCut(length=len(step.body) - len(reader.held)))
    try:
        _run_passes(run, step, turn, reader, head, start)
    except WebideError as error:
        _keep(run, reader.held)  # It may yet turn out to be part of the file.
        if isinstance(error, Unfinishable) and step.call.has_draft:
            raise type(error)(f"{error} {_what_is_missing(step)}") from error
        raise


def _run_passes(run: Run, step: Step, turn: Turn, reader: Reader, head: str, start: int) -> None:
    path = step.call.subject
    part_end: int | None = None
    draft_outline = DraftOutline(path)

    def on_text(text: str) -> bool:
        nonlocal part_end
        _keep(run, reader.feed(text))
        part_end = turn.end_of(step.body[start:]) if turn.end_of else None
        return reader.closed or part_end is not None

    def so_far() -> Unfinished:
        text = step.body[start:] + reader.held
        return Unfinished(head, text, *draft_outline.of(text))

    budget, setting = run.settings.file_tokens, "WEBIDE_FILE_TOKENS"
    if turn.max_tokens and turn.max_tokens < budget:
        budget, setting = turn.max_tokens, "WEBIDE_PART_TOKENS"
    limit = run.generated_tokens + run.affordable(budget)
    reason: StopReason | None = None
    barren = 0
    while not reader.closed:
        if part_end is not None:  # The token that showed it was the start of something else.
            run.commit(events.BodyCut(length=start + part_end))
            return
        is_whole = turn.ends_unfenced and reason == "ended" and not open_constructs(path, step.body)
        if is_whole or (not (start or reader.tail) and _ends_with_its_document(step)):
            # Made to go on from here, a model writes filler or a second page.
            _keep(run, reader.close(), by_model=False)
            return
        if run.generated_tokens >= limit:
            raise Overrun(
                f"{path} used its budget of {budget:,} tokens. Resume, or raise {setting}."
            )
        if barren == MAX_BARREN_PASSES:
            raise Overrun(f"{path} did not grow in {barren} passes.")
        if reason:
            run.commit(events.BodyContinued(after=reason))
        size = len(step.body + reader.held)
        reason = turn.run_pass(run, on_text, so_far, reason, limit - run.generated_tokens)
        turn.grammar = None  # It cannot be taken up again in another pass.
        if reason == "ended":
            _keep(run, reader.end_turn())
        barren = 0 if (step.body + reader.held)[size:].strip() else barren + 1


def _keep(run: Run, body: str, by_model: bool = True) -> None:
    if body:
        run.commit(events.BodyGrew(text=body, by_model=by_model))


def _ends_with_its_document(step: Step) -> bool:
    at_end_tag = step.call.has_draft and step.body.rstrip().lower().endswith("</html>")
    return at_end_tag and is_closed_document(step.call.subject, step.body)


def _what_is_missing(step: Step) -> str:
    path = step.call.subject
    still_open = open_constructs(path, step.body)
    missing = f"Still open in {path}: {' '.join(still_open)}." if still_open else ""
    tags = {name.strip("<>").partition(" ")[0] for name in still_open if name.startswith("<")}
    if tags & {"head", "style"} and "body" not in tags:
        missing += " The page has no body yet."
    return missing
