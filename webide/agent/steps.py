"""Opens a call in the log, and closes it with its one result."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from webide.agent.run import Doing, Run
from webide.agent.window import result_fits
from webide.checks.syntax import check_syntax
from webide.core import events
from webide.core.call_syntax import Head
from webide.core.errors import NotFound
from webide.core.history import FILE_TOOLS, Step
from webide.core.outcome import FileChange, Outcome, Problem
from webide.tools.base import ToolContext
from webide.tools.registry import call_tool
from webide.workspace.files import TextFile


def start(run: Run, head: Head, **details: object) -> Step:
    fields = {"tool": head.tool, "subject": head.argument, "head": head.text} | details
    run.commit(events.CallStarted.model_validate(fields))
    assert run.history.open_step
    return run.history.open_step


def start_writing(run: Run, head: Head, path: str, old: TextFile | None, **details: object) -> Step:
    base = {"base": old.hash, "base_lines": old.lines} if old else {}
    return start(run, head, subject=path, aside=run.guided, **base, **details)


def existing(run: Run, path: str) -> TextFile | None:
    try:
        return run.workspace.read(path)
    except NotFound:
        return None


def execute(run: Run, step: Step, arguments: Mapping[str, object], tail: str = "") -> Outcome:
    call = step.call
    run.show(Doing("running_tool", f"Running {call.tool} {call.subject}"))
    context = ToolContext(
        run.workspace,
        run.jobs,
        result_fits(run, call.head),
        run.cancel,
        {call.subject: call.base} if call.tool in FILE_TOOLS else {},
        lambda text: run.commit(events.OutputGrew(text=text)),
        run.pages.drive,
    )
    tool = "write_file" if call.replaces_file else call.tool
    outcome = call_tool(tool, arguments, context, run.journal.approve)
    resumable = outcome.status == "cancelled" and call.has_draft
    run.commit(events.CallFinished(outcome=outcome, tail=tail, unfinished=resumable))
    return outcome


def fail(run: Run, message: str) -> None:
    run.commit(events.CallFinished(outcome=Outcome(status="failed", summary=message)))


def check_written(run: Run, step: Step, known: Sequence[Problem] = ()) -> None:
    """Logs the file's problems, less those that it had before this request touched it."""
    if not (step.outcome and (change := step.outcome.change)):
        return
    path, text = change.path, run.workspace.version_text(change.hash)
    run.show(Doing("checking", f"Checking {path}"))
    original = run.journal.state.tally.first_hashes.get(path, change.previous_hash)
    before = run.workspace.version_text(original) if original else None
    _tell_of_replaced_hand_edits(run, change, text)
    problems = new_problems(path, before, text)
    if not problems and before is None and is_page(path):
        problems = run.pages.check(path, text)
    run.commit(events.FileChecked(path=path, problems=(*known, *problems)))


def _tell_of_replaced_hand_edits(run: Run, change: FileChange, text: str) -> None:
    """The request may have asked for just that, so the lines are shown and not defended."""
    changes = (e.outcome.change for e in run.history.entries if isinstance(e, Step) and e.outcome)
    versions = [each.hash for each in changes if each and each.path == change.path]
    if len(versions) < 2 or change.previous_hash in (None, versions[-2]):
        return
    assert change.previous_hash
    known = {*run.workspace.version_text(versions[-2]).splitlines(), *text.splitlines()}
    theirs = run.workspace.version_text(change.previous_hash).splitlines()
    if gone := [line for line in theirs if line.strip() and line not in known]:
        title = f"This changed lines of {change.path} that you had edited. They were:"
        run.commit(events.NoteAdded(title=title, text="\n".join(gone)))


def new_problems(path: str, before: str | None, text: str) -> list[Problem]:
    problems = check_syntax(path, text)
    return problems if before is None or len(problems) > len(check_syntax(path, before)) else []


def is_page(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in (".html", ".htm")
