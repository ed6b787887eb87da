"""Turns a call that names a change into a task, and carries it out."""

from contextlib import suppress

from webide.agent import privacy, steps, task_prompt
from webide.agent.run import Run, Unfinishable
from webide.agent.tasks import (
    adding,
    changing,
    locate,
    plans,
    ranking,
    rearranging,
    renaming,
    restyling,
)
from webide.agent.tasks.attempts import carry_out
from webide.agent.tasks.task import Source, Task
from webide.agent.tasks.writing import Brief
from webide.agent.verify.routes import left_for_another_file
from webide.core import events
from webide.core.call_syntax import Head, Operation
from webide.core.errors import Cancelled, NotFound, WebideError
from webide.core.history import Step
from webide.core.outcome import Outcome
from webide.outlines.pieces import is_program, language
from webide.tools.phrases import one_line


def write_as_task(run: Run, head: Head) -> None:
    """A small model rewrites text far better than it quotes and replaces it."""
    try:
        source = _source(run, head)
        if source.hash and not source.text.strip() and head.tool == "edit_file":
            source = _instead_of_empty(run, source, head.operation)
        if source.hash and not privacy.may_show(run, source.path):
            steps.start(run, head, subject=source.path, aside=True)
            privacy.deny(run, source.path)
        elif source.text.strip():
            words = "\n".join(filter(None, [task_prompt.request(run), left_for_another_file(run)]))
            carry_out(run, task_for(Brief(run, head, words), source, head.operation))
        else:
            plans.write_new(run, head, source)
    except (Cancelled, Unfinishable):
        raise
    except WebideError as error:
        if run.history.open_step:
            raise
        steps.start(run, head, aside=True)
        steps.fail(run, str(error))


def _source(run: Run, head: Head) -> Source:
    path = run.workspace.relative(head.argument)
    with suppress(NotFound):
        return locate.source_at(run, path)
    return Source(path)


def _instead_of_empty(run: Run, empty: Source, operation: Operation) -> Source:
    """The model has seen only the files' names. Shown that this one is empty, it chooses again."""
    if operation.verb != "code" or run.history.originals:
        return empty
    words = task_prompt.request(run)
    files = locate.sources(run, None, f"{words} {operation.what}")
    files = [each for each in files if is_program(each.path)]
    places = locate.places(run, files, None, lambda piece: piece.kind != "import")
    if not (found := ranking.ranked(places, locate.query(run, words, operation.what))):
        return empty
    gists = {found[0].path: one_line(found[0].text, 160), empty.path: "an empty file"}
    return empty if locate.chosen_title(run, gists, words) == empty.path else found[0].source


def task_for(brief: Brief, source: Source, operation: Operation) -> Task:
    task, verb, what = None, operation.verb, operation.what
    is_style = language(source.path) == "css" and verb not in ("remove", "rename")
    match "CSS" if is_style else verb:
        case "add":
            task = adding.add(brief, source, what)
        case "CSS":
            task = restyling.restyle(brief, source, what)
        case "remove":
            task = rearranging.remove(brief, source, what)
        case "order":
            task = rearranging.reorder(brief, source, what)
        case "rename":
            task = renaming.rename(brief, source, *what.partition(" to ")[::2])
    return task or changing.change(brief, source, what, verb)


def resume(run: Run, step: Step) -> None:
    """A new file goes on from its draft. A change is made again, on the file as it now is."""
    if not step.call.base_lines:
        plans.go_on(run, step)
        return
    summary = f"The change to {step.call.subject} was interrupted, and starts again."
    run.commit(events.CallFinished(outcome=Outcome(status="cancelled", summary=summary)))
    if not plans.is_under_way(run):
        write_as_task(run, Head(step.call.head))
