"""Shows an attempt in its file's card as it is written. The draft is always the file so far."""

from itertools import takewhile
from operator import eq

from webide.agent import steps
from webide.agent.body_reader import BodyReader
from webide.agent.literals import fence_ends_file
from webide.agent.run import Run
from webide.agent.streaming import Overrun, Turn, stream_body
from webide.agent.tasks.task import Source
from webide.core import events
from webide.core.call_syntax import Head
from webide.core.history import Step
from webide.core.outcome import Outcome
from webide.files.lines import diff, split_lines
from webide.outlines.pieces import language


def step_for(run: Run, head: Head, source: Source) -> Step:
    """The open call. One on another file or version is closed first."""
    step = run.history.open_step
    if step and (step.call.subject, step.call.base) == (source.path, source.hash):
        return step
    if step:
        summary = f"{step.call.subject} was left as it was."
        run.commit(events.BodyCut(length=0))
        run.commit(events.CallFinished(outcome=Outcome(status="cancelled", summary=summary)))
    tool, base = "edit_file" if source.hash else "write_file", (source.hash, len(source.lines))
    return steps.start_writing(run, head, source.path, base, tool=tool, rewrites=bool(source.hash))


def start_from(run: Run, step: Step, text: str) -> None:
    """Makes the draft `text`, which is not the model's."""
    shared = sum(takewhile(bool, map(eq, step.body[: step.supplied_start], text)))
    if shared < len(step.body):
        run.commit(events.BodyCut(length=shared))
    if text[shared:]:
        run.commit(events.BodyGrew(text=text[shared:], by_model=False))


def stream(run: Run, step: Step, turn: Turn, start: int, fence: str = "```") -> tuple[str, bool]:
    """The draft from `start` on, once the model has ended it or spent its budget; and which."""
    reader = reader_for(step.call.subject, fence, step.body[start:])
    try:
        stream_body(run, step, turn, reader, start)
    except Overrun:
        return step.body[start:], False
    return step.body[start:], True


def reader_for(path: str, fence: str, begun: str) -> BodyReader:
    # These may hold a line of backticks themselves.
    may_hold_fences = len(fence) == 3 and language(path) in ("markdown", "python", "html")
    return BodyReader(fence, lambda body: not may_hold_fences or fence_ends_file(path, body), begun)


def settle(run: Run, step: Step, source: Source, text: str, written: str) -> None:
    """Makes the draft a candidate's whole file. Only its new lines count as the model's."""
    if step.body == text:
        return
    lines, own = split_lines(text), {line.strip() for line in written.split("\n")}
    runs: list[tuple[list[str], bool]] = []
    new = {n for hunk in diff(source.lines, lines) for n in range(hunk.new_start, hunk.new_end)}
    for number, line in enumerate(lines):
        by_model = number in new and line.strip() in own
        if not runs or runs[-1][1] != by_model:
            runs.append(([], by_model))
        runs[-1][0].append(line)
    start_from(run, step, "".join(runs.pop(0)[0]) if runs and not runs[0][1] else "")
    for part, by_model in runs:
        run.commit(events.BodyGrew(text="".join(part), by_model=by_model))
