"""Takes a call from its head to its one result."""

from functools import partial

from webide.agent import modes, recalling, steps
from webide.agent.attachments import whole_file_key
from webide.agent.body_reader import BodyReader
from webide.agent.guided import files as guided_files
from webide.agent.guided.whole import open_page
from webide.agent.literals import fence_ends_file
from webide.agent.open_tags import body_opening, end_tags
from webide.agent.run import Doing, Run
from webide.agent.ruts import misquotes, outruns
from webide.agent.streaming import Overrun, Turn, conversation_turn, stream_body
from webide.agent.window import prompt_now
from webide.core import events
from webide.core.call_syntax import (
    EDIT_CLOSE,
    EDIT_DIVIDER,
    Head,
    has_divider,
    head_for,
    line_arguments,
    parse_edit,
)
from webide.core.history import FILE_TOOLS, Step
from webide.workspace.edits import not_found
from webide.workspace.files import TextFile

TODO_GRAMMAR = r"""
root ::= item ("\n" item){0,39}
item ::= "- [" [ x] "] " [^\n]{1,200}
"""


def perform(run: Run, head: Head) -> None:
    if head.cut:
        steps.start(run, head)
        steps.fail(run, "The call ran out of room, and was not run.")
    elif modes.is_planning(run) and head.tool not in modes.READING_TOOLS:
        steps.start(run, head)
        steps.fail(run, "Plan mode changes and runs nothing. Reply with your plan.")
    elif head.tool in FILE_TOOLS:
        _write(run, head)
    elif head.tool == "write_todos":
        _write_todos(run, head)
    else:
        steps.execute(run, steps.start(run, head), line_arguments(head))


def resume_draft(run: Run, draft: Step) -> None:
    run.guidance = recalling.guidance(run, draft.call.subject)
    run.commit(draft.call.model_copy(update={"resumes": True}))
    if draft.call.aside:
        guided_files.resume(run, draft)
    else:
        _finish_draft(run, draft)


def _write(run: Run, head: Head) -> None:
    if not (target := steps.target(run, head)):
        return
    path, file = target
    if run.guided:
        guided_files.write(run, head, path, file)
    elif head.tool == "write_file" and file and file.text and not _has_seen(run, file):
        # A file written from memory would lose whatever the user has changed in it since.
        title = f"Showing the model {path} before it may replace it"
        run.commit(events.NoteAdded(title=title))
        perform(run, head_for("read_file", path))
    elif head.tool == "edit_file":
        _edit(run, steps.start_writing(run, head, path, file), file.text if file else "")
    else:
        _finish_draft(run, steps.start_writing(run, head, path, file))


def _has_seen(run: Run, file: TextFile) -> bool:
    """Whether the window holds this version, or the one that the model made it from."""
    last = next(reversed(run.history.since_request), None)
    if isinstance(last, Step) and (last.call.tool, last.call.subject) == ("read_file", file.path):
        view = last.outcome and last.outcome.view  # As much of it as the window can take.
        return not view or view.hash == file.hash
    keys = run.history.keys_in_window
    seen: set[str | None] = {None}
    for step in run.history.visible:
        if isinstance(step, events.ContextGiven):
            seen.update(each for each in step.versions.values() if whole_file_key(each) in keys)
        elif isinstance(step, Step) and (outcome := step.outcome):
            if (view := outcome.view) and view.last_line - view.first_line + 1 == view.lines:
                seen.add(view.hash)
            elif outcome.change and outcome.change.previous_hash in seen:
                seen.add(outcome.change.hash)
    return file.hash in seen


def _finish_draft(run: Run, step: Step) -> None:
    path = step.call.subject
    is_new = step.call.tool == "write_file" and not step.call.base
    needs_help = is_new and run.is_small and run.settings.extend_window
    if needs_help:
        open_page(run, step)
    tail = _stream_draft(run, step)
    # A small model often ends its call long before its page, as after the styles.
    if needs_help and (opening := body_opening(path, step.body)):
        run.commit(events.BodyGrew(text=opening, by_model=False))
        tail = _stream_draft(run, step)
    if needs_help and (ending := end_tags(path, step.body)):
        run.commit(events.BodyGrew(text=ending, by_model=False))
    steps.execute(run, step, {"path": path, "content": step.body}, tail)
    steps.check_written(run, step)


def _stream_draft(run: Run, step: Step) -> str:
    """Returns what closed the call."""
    head, path = step.call.head, step.call.subject
    reader = BodyReader(Head(head).fence, lambda body: fence_ends_file(path, body), step.body)
    stream_body(run, step, _turn(run, step, f"Writing {path}"), reader)
    return reader.tail


def _turn(run: Run, step: Step, doing: str) -> Turn:
    turn = conversation_turn(run, step.call.head, Doing("drafting", doing))
    if run.is_small and step.call.base:
        turn.is_lost = partial(outruns, run.workspace.version_text(step.call.base))
    elif run.is_small:
        turn.falls_into_ruts = True
    return turn


def _edit(run: Run, step: Step, text: str) -> None:
    path = step.call.subject
    # Where the file holds the closing line itself, only the end of the turn can tell them apart.
    reader = BodyReader(EDIT_CLOSE, lambda body: EDIT_CLOSE not in text)
    turn = _turn(run, step, f"Editing {path}")
    if circles := turn.is_lost:
        turn.is_lost = lambda body: misquotes(text, body) or circles(body)
    try:
        stream_body(run, step, turn, reader)
    except Overrun:
        if not misquotes(text, step.body):
            raise
        steps.fail(run, not_found(path, text, step.body))
        return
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
