"""Takes a call from its head to its one result."""

from collections.abc import Mapping

from webide.agent.body_reader import BodyReader
from webide.agent.literals import fence_ends_file
from webide.agent.run import Doing, Run
from webide.agent.streaming import stream_body
from webide.agent.window import prompt_now, result_fits
from webide.checks.syntax import check_syntax
from webide.core import events
from webide.core.call_syntax import EDIT_CLOSE, Head, line_arguments, parse_edit
from webide.core.errors import NotFound, WebideError
from webide.core.history import FILE_TOOLS, Step
from webide.core.outcome import Outcome
from webide.tools.base import ToolContext
from webide.tools.registry import call_tool

TODO_GRAMMAR = r'root ::= item ("\n" item){0,39}' "\n" r'item ::= "- [" [ x] "] " [^\n]{1,200}'


def perform(run: Run, head: Head) -> None:
    if head.cut:
        _start(run, head)
        _fail(run, "The call was too long for the window, and was not run.")
    elif head.tool in FILE_TOOLS:
        _write(run, head)
    elif head.tool == "write_todos":
        _write_todos(run, head)
    else:
        _start(run, head)
        _execute(run, line_arguments(head))


def resume_draft(run: Run, draft: Step) -> None:
    run.commit(draft.call.model_copy(update={"resumes": True}))
    _finish_body(run, draft)


def _write(run: Run, head: Head) -> None:
    try:
        path = run.workspace.relative(head.argument)
        try:
            file = run.workspace.read(path)
        except NotFound:
            file = None
    except WebideError as error:
        _start(run, head)
        _fail(run, str(error))
        return
    step = _start(
        run, head, subject=path, base=file and file.hash, base_lines=file.lines if file else 0
    )
    _finish_body(run, step)


def _finish_body(run: Run, step: Step) -> None:
    call, path = step.call, step.call.subject
    arguments: dict[str, object] = {"path": path}
    if call.tool == "edit_file":
        reader = BodyReader(EDIT_CLOSE, lambda body: True)
        stream_body(run, step, reader, Doing("drafting", f"Editing {path}"))
        text = run.workspace.version_text(call.base) if call.base else ""
        arguments |= vars(parse_edit(step.body, text))
    else:
        fence = Head(call.head).fence
        reader = BodyReader(fence, lambda body: fence_ends_file(path, body), step.body)
        stream_body(run, step, reader, Doing("drafting", f"Writing {path}"))
        arguments["content"] = step.body
    outcome = _execute(run, arguments, tail=reader.tail, bases={path: call.base})
    if outcome.change:
        run.show(Doing("checking", f"Checking {path}"))
        problems = check_syntax(path, run.workspace.version_text(outcome.change.hash))
        run.commit(events.FileChecked(path=path, problems=tuple(problems)))


def _write_todos(run: Run, head: Head) -> None:
    step = _start(run, head)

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
        _execute(run, {"items": [line.removeprefix("- ") for line in step.body.splitlines()]})
    else:
        _fail(run, "The list was too long for the window, and was not saved.")


def _start(run: Run, head: Head, **details: object) -> Step:
    fields = {"tool": head.tool, "subject": head.argument, "head": head.text} | details
    run.commit(events.CallStarted.model_validate(fields))
    assert run.history.open_step
    return run.history.open_step


def _execute(
    run: Run,
    arguments: Mapping[str, object],
    tail: str = "",
    bases: Mapping[str, str | None] | None = None,
) -> Outcome:
    assert run.history.open_step
    call = run.history.open_step.call
    run.show(Doing("running_tool", f"Running {call.tool} {call.subject}"))
    context = ToolContext(
        run.workspace,
        run.jobs,
        result_fits(run, call.head),
        run.cancel,
        bases or {},
        lambda text: run.commit(events.OutputGrew(text=text)),
    )
    outcome = call_tool(call.tool, arguments, context, run.journal.approve)
    run.commit(events.CallFinished(outcome=outcome, tail=tail))
    return outcome


def _fail(run: Run, message: str) -> None:
    run.commit(events.CallFinished(outcome=Outcome(status="failed", summary=message)))
