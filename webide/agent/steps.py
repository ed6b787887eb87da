"""Opens a call in the log, and closes it with its one result."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from webide.agent import modes, overwrites, privacy, recall
from webide.agent.mentioned_files import named_file
from webide.agent.run import Doing, Run
from webide.agent.verify.syntax import brought, new_problems
from webide.agent.window import next_turn_prompt, prompt_now, result_fits
from webide.core import events
from webide.core.call_syntax import Head
from webide.core.errors import WebideError
from webide.core.history import FILE_TOOLS, Step
from webide.core.outcome import Outcome, Problem
from webide.outlines.pieces import is_page
from webide.tools.base import Tool, ToolContext
from webide.tools.registry import TOOLS, call_tool

MOST_PATHS_TRIED = 20
SHOWN_PROBLEMS = 10
MOST_OF_A_GLANCE = 400  # Tokens.
_LIKE_A_PATH = re.compile(r"""[^\s:"'`|;<>]+""")


def start(run: Run, head: Head, **details: object) -> Step:
    fields = {"tool": head.tool, "subject": head.argument, "head": head.text} | details
    run.commit(events.CallStarted.model_validate(fields))
    assert run.history.open_step
    return run.history.open_step


def start_writing(
    run: Run, head: Head, path: str, base: tuple[str | None, int], **details: object
) -> Step:
    """`base` is the version that the body is written against, and its number of lines."""
    as_task = run.policy.writes_as_task
    if notes := recall.notes_on_file(run, path):
        recall.give(run, notes)
        if not as_task and run.budget.room_after(prompt_now(run)) < run.budget.least_room:
            next_turn_prompt(run)  # Compacts, or the body would start without them.
    run.guidance = recall.guidance(run, path)
    return start(
        run, head, subject=path, aside=as_task, base=base[0], base_lines=base[1], **details
    )


def execute(run: Run, step: Step, arguments: Mapping[str, object], tail: str = "") -> Outcome:
    call = step.call
    run.show(Doing("running_tool", f"Running {call.tool} {call.subject}"))
    touched = [] if call.tool in FILE_TOOLS else _files_in(run, call.subject)
    known = TOOLS.get(call.tool)
    if known and known.shows_file:
        given = (each if isinstance(each, list) else [each] for each in arguments.values())
        touched = _existing(run, [name for each in given for name in each if isinstance(name, str)])
        if withheld := next((path for path in touched if not privacy.may_show(run, path)), None):
            return privacy.deny(run, withheld)
    notes = recall.notes_on_file(run, touched[0]) if touched else []
    fits, beside = (
        result_fits(run, "" if call.holds_body else call.head),
        "".join(f"\n\n{note.text}" for note in notes),
    )
    is_brief, is_a_glance = run.budget.within(MOST_OF_A_GLANCE), _is_a_glance(run, known, touched)
    context = ToolContext(
        run.workspace,
        run.jobs,
        lambda text: fits(text + beside) and (not is_a_glance or is_brief(text)),
        run.cancel,
        {call.subject: call.base} if call.tool in FILE_TOOLS else {},
        lambda text: run.commit(events.OutputGrew(text=text)),
        run.pages.drive,
        run.mcp,
        drive_server=run.pages.drive_server,
        trash=run.journal.trash,
        asks_first=run.history.requests[-1].mode == "ask",
        on_revised=run.commit,
        bench=lambda: run.bench if run.may_run_checks() else None,
        ask=run.journal.ask,
    )
    tool = "write_file" if call.replaces_file else call.tool
    asking = run, step, arguments
    question = modes.question_about(*asking) or overwrites.question_about(*asking)
    if not question or run.journal.approve(question):
        # Whoever has approved the change itself has seen what it deletes.
        seen = question and question.kind == "edit"
        approve = (lambda approval: True) if seen else run.journal.approve
        outcome = call_tool(tool, arguments, context, approve)
    elif run.cancel.is_set():
        outcome = Outcome(status="cancelled", summary=f"{tool} was stopped. Nothing changed.")
    else:
        outcome = Outcome(status="denied", summary=f"The user declined the edit of {call.subject}.")
    resumable = outcome.status == "cancelled" and call.has_draft
    run.commit(events.CallFinished(outcome=outcome, tail=tail, unfinished=resumable))
    recall.give(run, notes)
    for path in _files_in(run, outcome.detail) if known and known.finds_files else touched[1:]:
        recall.give(run, recall.notes_on_file(run, path))
    return outcome


def _is_a_glance(run: Run, tool: Tool[Any] | None, paths: Sequence[str]) -> bool:
    """A list of matches, or a file picked by its name from a project too large to list.

    Behind much text that is beside the point, a small model loses the request.
    """
    if not (tool and run.policy.writes_as_task):
        return False
    ask = run.history.requests[-1]
    is_meant = any(e.references or named_file(e.text, paths) for e in run.history.requests[-2:])
    return tool.finds_files or (tool.shows_file and ask.more_files and not is_meant)


def _files_in(run: Run, text: str) -> list[str]:
    """Those that a call's subject or result names: as a whole, at a line's start, or as a word."""
    lines = (line.partition(":")[0] for line in text.splitlines())
    names = dict.fromkeys([*lines, *_LIKE_A_PATH.findall(text[:500])])
    return _existing(run, list(names)[:MOST_PATHS_TRIED])


def _existing(run: Run, names: Sequence[str]) -> list[str]:
    files = []
    for name in names:
        with suppress(WebideError, OSError):
            files += [run.workspace.relative(name)] * run.workspace.resolve(name).is_file()
    return files


def fail(run: Run, message: str) -> None:
    run.commit(events.CallFinished(outcome=Outcome(status="failed", summary=message)))


def check_written(run: Run, step: Step, known: Sequence[Problem] = ()) -> None:
    """Logs the file's problems, less those that it had before this request touched it."""
    if not (step.outcome and (change := step.outcome.change)):
        return
    path, text = change.path, run.workspace.version_text(change.hash)
    run.show(Doing("checking", f"Checking {path}"))
    before = run.version(run.history.originals[path])
    problems = new_problems(path, before, text)
    if not problems and is_page(path) and (problems := run.pages.check(path, text)) and before:
        problems = brought(run.pages.check(path, before), problems)
    note_checked(run, step, [*known, *problems])


def note_checked(run: Run, step: Step, problems: Sequence[Problem]) -> None:
    assert step.outcome and step.outcome.change
    change = step.outcome.change
    replaced, text = run.version(change.previous_hash) or "", run.version(change.hash) or ""
    if gone := hand_edits_missing(run, change.path, replaced, text):
        # The request may have asked for just that, so the lines are shown and not defended.
        title = f"This changed lines of {change.path} that you had edited. They were:"
        run.commit(events.NoteAdded(title=title, text="\n".join(gone)))
    run.commit(events.FileChecked(path=change.path, problems=tuple(problems[:SHOWN_PROBLEMS])))


def hand_edits_missing(run: Run, path: str, old: str, new: str) -> list[str]:
    """Lines of `old` that the agent's last version of the file did not have, and `new` lacks."""
    earlier = (e for e in run.history.entries if e is not run.history.last_step)
    changes = (revision for e in earlier if isinstance(e, Step) for revision in e.revisions)
    versions = [change.hash for change in changes if change.path == path]
    if not (versions and versions[-1]):
        return []
    known = run.workspace.version_text(versions[-1]).splitlines() + new.splitlines()
    kept = {"", *map(str.strip, known)}
    return [line for line in old.splitlines() if line.strip() not in kept]
