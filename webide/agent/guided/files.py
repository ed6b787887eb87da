"""Picks the way in which a guided model writes a file."""

from webide.agent import recalling, steps
from webide.agent.guided import addition, briefs, pointing, project, removal, restyling
from webide.agent.guided.document import DocumentWriter
from webide.agent.guided.excerpt import revise_excerpt, revise_lines
from webide.agent.guided.module import ModuleWriter
from webide.agent.guided.page import PageWriter
from webide.agent.guided.parts import PartWriter, write_in_parts
from webide.agent.guided.whole import fits_twice, write_whole
from webide.agent.run import Run
from webide.core import events
from webide.core.call_syntax import Head
from webide.core.history import Step
from webide.core.outcome import Outcome
from webide.workspace.files import TextFile

PART_WRITERS: dict[str, type[PartWriter]] = {
    "html": PageWriter,
    "javascript": ModuleWriter,
    "markdown": DocumentWriter,
    "python": ModuleWriter,
}


def write(run: Run, head: Head, path: str, file: TextFile | None) -> None:
    """A small model rewrites text far better than it quotes and replaces it."""
    run.guidance = recalling.guidance(run, path)  # It counts towards what fits.
    new_page = steps.is_page(path) and not file
    if project.plan_files(run, new_page) or project.has_files_left(run):
        project.work_through_files(run)
    elif file and (place := pointing.place_in(run, file)):
        _change_place(run, head, file, place)
    elif file and not fits_twice(run, file.text):
        _change_large_file(run, head, file)
    else:
        _draft(run, steps.start_writing(run, head, path, file, rewrites=file is not None))


def _change_place(run: Run, head: Head, file: TextFile, place: pointing.Place) -> None:
    need = pointing.need_at(run, place)
    has_styles = briefs.language(file.path) in ("css", "html")
    restyles = need == "CSS" and has_styles and restyling.is_one_rule(file.text, place.span)
    rewrites = restyles or need == "delete"
    step = steps.start_writing(run, head, file.path, file, tool="edit_file", rewrites=rewrites)
    if restyles:
        restyling.restyle(run, step, file.text, place.span)
    elif need == "delete":
        removal.remove(run, step, file.text, place.span)
    else:
        revise_lines(run, step, file, briefs.request(run), place)


def _change_large_file(run: Run, head: Head, file: TextFile) -> None:
    path, task = file.path, briefs.request(run)
    kind = briefs.kind_of_change(run, path, task)
    language = addition.language_to_add(path, kind)
    span = removal.lines_to_remove(run, path, file.text, task) if kind == "delete" else None
    rewrites = bool(language or span)
    step = steps.start_writing(run, head, path, file, tool="edit_file", rewrites=rewrites)
    if language:
        addition.add(run, step, file.text, task, language)
    elif span:
        removal.remove(run, step, file.text, span)
    else:
        revise_excerpt(run, step, file, task)


def resume(run: Run, step: Step) -> None:
    """Half of a change may be a piece rather than the file, so it is made again."""
    if step.call.base_lines:
        summary = f"The change to {step.call.subject} was interrupted, and starts again."
        run.commit(events.CallFinished(outcome=Outcome(status="cancelled", summary=summary)))
        head = Head(step.call.head)
        if target := steps.target(run, head):
            write(run, head, *target)
    else:
        _draft(run, step)


def _draft(run: Run, step: Step) -> None:
    writer = PART_WRITERS.get(briefs.language(step.call.subject))
    if project.is_writing(run, step):
        project.finish_file(run, step)
        return
    if writer and step.plan is None and not (step.body or step.call.base_lines):
        run.commit(events.PartsPlanned(parts=tuple(writer(run, step).plan())))
    if writer and step.plan:
        write_in_parts(run, step, writer(run, step))
    else:
        write_whole(run, step, briefs.request(run))
