"""Takes a call from its head to its one result."""

from functools import partial

from webide.agent import modes, privacy, recalling, seen, steps
from webide.agent.body_reader import BodyReader
from webide.agent.literals import fence_ends_file
from webide.agent.run import Doing, Run
from webide.agent.streaming import Turn, conversation_turn, stream_body
from webide.agent.tasks import editing
from webide.agent.window import prompt_now
from webide.core import events
from webide.core.call_syntax import (
    EDIT_CLOSE,
    EDIT_DIVIDER,
    Head,
    has_divider,
    head_for,
    parse_edit,
)
from webide.core.errors import WebideError
from webide.core.history import FILE_TOOLS, Step
from webide.tools.registry import READ_ONLY, TOOLS

TODO_GRAMMAR = r"""
root ::= item ("\n" item){0,39}
item ::= "- [" [ x] "] " [^\n]{1,200}
"""


def perform(run: Run, head: Head) -> None:
    if head.cut:
        steps.start(run, head)
        steps.fail(run, "The call ran out of room, and was not run.")
    elif modes.is_planning(run) and head.tool not in READ_ONLY:
        steps.start(run, head)
        steps.fail(run, "Plan mode changes and runs nothing. Reply with your plan.")
    elif head.tool in FILE_TOOLS:
        (editing.write_aside if run.policy.writes_aside else _write)(run, head)
    elif head.tool == "write_todos":
        _write_todos(run, head)
    else:
        _call_on_a_line(run, head)


def _call_on_a_line(run: Run, head: Head) -> None:
    step = steps.start(run, head)
    try:
        arguments = TOOLS[head.tool].syntax.parse(head.argument) if head.tool in TOOLS else {}
    except WebideError as error:
        steps.fail(run, str(error))
    else:
        steps.execute(run, step, arguments)


def resume_draft(run: Run, draft: Step) -> None:
    run.guidance = recalling.guidance(run, draft.call.subject)
    run.commit(draft.call.model_copy(update={"resumes": True}))
    assert run.history.open_step
    (editing.resume if draft.call.aside else _finish_draft)(run, run.history.open_step)


def _write(run: Run, head: Head) -> None:
    if not (target := steps.target(run, head)):
        return
    path, file = target
    base = (file.hash, file.lines) if file else (None, 0)
    if file and not privacy.may_show(run, path):  # A failed edit quotes the nearest lines.
        steps.start(run, head, subject=path)
        privacy.deny(run, path)
    elif head.tool == "write_file" and file and file.text and not seen.has_seen(run, file):
        # A file written from memory would lose whatever the user has changed in it since.
        title = f"Showing the model {path} before it may replace it"
        run.commit(events.NoteAdded(title=title))
        perform(run, head_for("read_file", path))
    elif head.tool == "edit_file":
        version = (seen.last_version(run, path) or file.hash) if file else None
        _edit(
            run,
            steps.start_writing(run, head, path, (version, base[1])),
            run.version(version) or "",
        )
    else:
        _finish_draft(run, steps.start_writing(run, head, path, base))


def _finish_draft(run: Run, step: Step) -> None:
    path = step.call.subject
    reader = BodyReader(Head(step.call.head).fence, partial(fence_ends_file, path), step.body)
    stream_body(run, step, _turn(run, step, f"Writing {path}"), reader)
    steps.execute(run, step, {"path": path, "content": step.body}, reader.tail)
    steps.check_written(run, step)


def _turn(run: Run, step: Step, doing: str) -> Turn:
    turn = conversation_turn(run, step.call.head, Doing("drafting", doing))
    turn.repetition_penalty = 0.0 if step.call.base else run.policy.repetition_penalty
    return turn


def _edit(run: Run, step: Step, text: str) -> None:
    path = step.call.subject
    # Where the file holds the closing line itself, only the end of the turn can tell them apart.
    reader = BodyReader(EDIT_CLOSE, lambda body: EDIT_CLOSE not in text)
    stream_body(run, step, _turn(run, step, f"Editing {path}"), reader)
    if not has_divider(step.body):
        divider = EDIT_DIVIDER.strip()
        steps.fail(run, f"{path} was not changed. Put a line {divider} between OLD and NEW.")
        return
    steps.execute(run, step, {"path": path, **vars(parse_edit(step.body, text))}, reader.tail)
    steps.check_written(run, step)


def _write_todos(run: Run, head: Head) -> None:
    step = steps.start(run, head)

    def on_text(text: str) -> bool:
        run.commit(events.BodyGrew(text=text))
        return False

    completion = run.generate(
        prompt_now(run, head.text),
        Doing("thinking", "Planning"),
        on_text,
        max_tokens=run.settings.part_tokens,
        temperature=0.0,
        grammar=TODO_GRAMMAR,
    )
    if completion.reason == "ended":
        items = [line.removeprefix("- ") for line in step.body.splitlines()]
        steps.execute(run, step, {"items": items})
    else:
        steps.fail(run, "The list was too long for the window, and was not saved.")
