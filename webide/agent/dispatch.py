"""Takes each call to its one result. One that is not run gets a result that says why."""

from dataclasses import replace

from webide.agent import leftovers, modes, privacy, recall, seen, small_edits, steps
from webide.agent.calls.bodies import CallReader, EditReader, FileReader
from webide.agent.calls.call import Call, checked_call
from webide.agent.calls.turn_reader import NOTHING_AFTER
from webide.agent.run import Doing, Run
from webide.agent.streaming import conversation_turn, stream_body
from webide.agent.tasks import editing
from webide.core import events
from webide.core.call_syntax import EDIT_OPEN, REPLY, Head, head_for, hermes_call
from webide.core.edit_blocks import spelled
from webide.core.errors import NotFound, WebideError
from webide.core.history import FILE_TOOLS, Step
from webide.core.outcome import Outcome
from webide.files.edits import NOT_FOUND
from webide.files.workspace import TextFile
from webide.tools.edit_file import EditFile
from webide.tools.registry import READ_ONLY

SOURCE = "calls"


def perform(run: Run, call: Call, later: list[Call]) -> list[Call]:
    """Returns the calls of its turn that are to be run next."""
    show_lead(run, call)
    run.unrun = ""
    if call.fault:
        _refuse(run, call, call.fault)
    elif modes.is_planning(run) and call.tool not in READ_ONLY:
        _refuse(run, call, "Plan mode changes and runs nothing. Reply with your plan.")
    elif call.tool not in FILE_TOOLS:
        steps.execute(run, _start(run, call), call.arguments, call.tail)
    elif run.policy.writes_as_task:
        editing.write_as_task(run, Head(call.head))
    else:
        later = [*later, *_write(run, call)]
    tell(run, call.notice * (not call.fault))
    return _unless_held_up(run, later)


def resume_draft(run: Run, draft: Step) -> list[Call]:
    run.guidance = recall.guidance(run, draft.call.subject)
    run.commit(draft.call.model_copy(update={"resumes": True}))
    step = run.history.open_step
    assert step
    if draft.call.aside:
        editing.resume(run, step)
        return []
    return _unless_held_up(run, _stream(run, step))


def show_lead(run: Run, call: Call) -> None:
    if call.lead.strip() and not call.is_shown:
        run.commit(events.ProseStarted())
        run.commit(events.ProseGrew(text=call.lead))


def tell(run: Run, notice: str, title: str = "Told the model what was not run") -> None:
    if notice:
        run.commit(events.ContextGiven(source=SOURCE, title=title, text=notice))


def _unless_held_up(run: Run, later: list[Call]) -> list[Call]:
    """They were written in the belief that the last call would succeed."""
    step = run.history.last_step
    if not (later and step and step.outcome) or run.cancel.is_set():
        return later
    if step.has_asked or run.journal.state.waiting:
        return _set_aside(run, later)
    if not run.unrun and (step.outcome.status == "ok" or step.call.tool in READ_ONLY):
        return later
    for call in (each for each in later if each.tool != REPLY):
        _refuse(run, call, _not_run(call, "an earlier call of its turn did not succeed"))
    return []


def _set_aside(run: Run, later: list[Call]) -> list[Call]:
    """The user's words may rule them out, so it is no failure if they are never made again."""
    for call in (each for each in later if each.tool != REPLY):
        _start(run, call)
        summary = _not_run(call, "it was written before the user's answer or message")
        detail = "Make the call again if it is still wanted."
        outcome = Outcome(status="cancelled", summary=summary, detail=detail)
        run.commit(events.CallFinished(outcome=outcome, tail=call.tail))
    if later[-1].body is not None and later[-1].tool != REPLY:
        tell(run, NOTHING_AFTER)
    return []


def _not_run(call: Call, reason: str) -> str:
    name = f"{call.tool} {call.subject}".strip().partition("\n")[0][:200]
    return f"{name} was not run, as {reason}."


def _details(call: Call) -> dict[str, object]:
    return {"tool": call.tool, "lead": call.lead, "follows": call.follows}


def _start(run: Run, call: Call) -> Step:
    return steps.start(run, Head(call.head), subject=call.subject, **_details(call))


def _refuse(run: Run, call: Call, why: str) -> None:
    _start(run, call)
    _fail(
        run,
        why,
        call.tail,
        NOTHING_AFTER if call.body is not None else call.notice * bool(call.fault),
    )


def _fail(run: Run, why: str, tail: str, notice: str) -> None:
    run.unrun, _, more = why.partition("\n")
    detail = "\n".join(filter(None, [more, notice]))
    outcome = Outcome(status="failed", summary=run.unrun, detail=detail)
    run.commit(events.CallFinished(outcome=outcome, tail=tail))


def _write(run: Run, call: Call) -> list[Call]:
    try:
        path = run.workspace.relative(call.subject)
        file = _file_at(run, path)
    except WebideError as error:
        _refuse(run, call, str(error))
        return []
    call = replace(call, subject=path)
    if file and not privacy.may_show(run, path):  # A failed edit quotes the nearest lines.
        _start(run, call)
        privacy.deny(run, path)
        tell(run, NOTHING_AFTER * (call.body is not None))
    elif call.tool == "write_file" and file and file.text and not _knows(run, call, file):
        _read_instead(run, call)
    else:
        return _write_on(run, call, file)
    return []


def _file_at(run: Run, path: str) -> TextFile | None:
    try:
        return run.workspace.read(path)
    except NotFound:
        return None


def _knows(run: Run, call: Call, file: TextFile) -> bool:
    """Text that was written in the same breath as a read owes nothing to it."""
    is_written = call.follows and (call.body is None or call.body.strip())
    results = (each.outcome for each in run.history.unread if isinstance(each, Step))
    is_unread = any(each and each.view and each.view.path == file.path for each in results)
    return seen.has_seen(run, file) and not (is_written and is_unread)


def _read_instead(run: Run, call: Call) -> None:
    """A file written from memory would lose whatever the user has changed in it since."""
    path = call.subject
    run.commit(events.NoteAdded(title=f"Showing the model {path} before it may replace it"))
    head = head_for("read_file", path).text
    if run.policy.call_form == "hermes":
        head = hermes_call("read_file", {"path": path})
    read = checked_call("read_file", head, {"path": path})
    perform(run, replace(read, lead=call.lead, follows=call.follows, is_shown=True), [])
    run.unrun = f"Your write_file {path} was not run, as you had not seen the file."
    tell(run, f"{run.unrun} Nor was anything after it.")


def _write_on(run: Run, call: Call, file: TextFile | None) -> list[Call]:
    path, base = call.subject, file.hash if file else None
    if file and call.tool == "edit_file":
        base = seen.last_version(run, path) or base
    details = _details(call) | {"holds_body": call.body is None}
    step = steps.start_writing(
        run, Head(call.head), path, (base, file.lines if file else 0), **details
    )
    if body := _body_in(call) if call.body is None else call.body:
        run.commit(events.BodyGrew(text=body))
    if call.body is not None:
        return _stream(run, step, call.ends_turn)
    steps.execute(run, step, {**call.arguments, "path": path}, call.tail)
    steps.check_written(run, step)
    _tell_of_leftovers(run, step, {**call.arguments, "path": path})
    return []


def _tell_of_leftovers(run: Run, step: Step, arguments: dict[str, object]) -> None:
    is_misquoted = step.outcome and NOT_FOUND in step.outcome.summary
    if step.call.tool == "edit_file" and (step.revisions or is_misquoted):
        look = leftovers.notice_of if step.revisions else leftovers.right_file
        notice = look(run, step.call.subject, EditFile.model_validate(arguments).blocks)
        tell(run, notice, "Told the model where else the old text stands")


def _body_in(call: Call) -> str:
    """A native call's text, as the file's card shows it."""
    if call.tool != "edit_file":
        return str(call.arguments["content"])
    return spelled(EditFile.model_validate(call.arguments).blocks)


def _stream(run: Run, step: Step, has_ended: bool = False) -> list[Call]:
    """Has the model write the open call's body, runs it, and returns the calls that follow."""
    call, path = step.call, step.call.subject
    reader: CallReader
    if call.has_draft:
        reader = FileReader(call.head, path, reads_on=not run.policy.closes_briefly)
    else:
        reader = EditReader(call.head, run.version(call.base) or "")
    reader.feed(step.body)
    if has_ended:
        reader.end_turn()
    doing = Doing("drafting", f"{'Writing' if call.has_draft else 'Editing'} {path}")
    turn = conversation_turn(run, call.lead + call.head, doing)
    turn.repetition_penalty = 0.0 if call.base else run.policy.repetition_penalty
    is_held = run.policy.edits_need_care and call.head.endswith(EDIT_OPEN) and not step.body
    if not is_held:
        stream_body(run, step, turn, reader)
    elif not small_edits.stream(run, step, turn, reader):
        _fail(run, f"{path} was not changed. The edit was too long: make a small one.", "", "")
        return []
    tail = reader.tail + reader.after.tail
    try:
        arguments = {"path": path, **reader.arguments()}
        if is_held:
            small_edits.require_harmless(run, path, arguments)
    except WebideError as error:
        _fail(run, f"{path} was not changed. {error}", tail, NOTHING_AFTER)
        return []
    steps.execute(run, step, arguments, tail)
    steps.check_written(run, step)
    if not reader.after.calls:
        _tell_of_leftovers(run, step, arguments)
    if not step.unfinished:
        tell(run, reader.notice)
    return reader.after.calls
