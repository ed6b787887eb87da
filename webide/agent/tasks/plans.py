"""Large work is the same loop over a plan. The model makes it, and each part is a todo and a task.

A plan points at the request's lines, so the user's own words reach each part.
"""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from webide.agent import privacy, steps, task_prompt, todos
from webide.agent.kit import pages
from webide.agent.run import Run, Unfinishable
from webide.agent.tasks import adding, changing, creating, drafts, locate, programs
from webide.agent.tasks.attempts import carry_out
from webide.agent.tasks.task import Source
from webide.agent.tasks.writing import Brief
from webide.agent.verify.verdict import Level
from webide.context.request import layout_of
from webide.core import events
from webide.core.call_syntax import Head, head_for
from webide.core.errors import Cancelled, NotFound, WebideError
from webide.core.grammar import literal, one_of
from webide.core.history import Step
from webide.outlines.pieces import is_page, is_program, language

FEWEST_PARTS = 3
MOST_FILES = 30
_FILE_NAME = re.compile(r"[\w./-]*\w\.[A-Za-z]\w{0,4}")
_SITE_GRAMMAR = r"""
root ::= " " [^\n,]{3,80} "\nPages: " ("1" | [2-8] "\n- " first page ("\n- " name page){1,7})
name ::= [a-z] [a-z0-9-]{1,24} ".html"
page ::= " with " [^\n]{3,160}
"""


def write_new(run: Run, head: Head, source: Source) -> None:
    if not run.history.plan and (plan := _plan(run, source.path)):
        run.commit(events.PlanMade(parts=tuple(plan)))
        todos.set_todos(run, (part.text for part in plan))
        work_through(run)
    else:
        _write_file(run, Brief(run, head, task_prompt.request(run)), source)


def _plan(run: Run, path: str) -> list[events.PlannedPart]:
    return _files(run, path) or _site(run, path) or _pieces(run, path)


def _files(run: Run, path: str) -> list[events.PlannedPart]:
    """The model says which of the files that the request mentions are to be written, in order."""
    request = task_prompt.request(run)
    said = [word for word in re.findall(r"[\w./-]*\w", request) if _FILE_NAME.fullmatch(word)]
    names = [name for name in dict.fromkeys(said) if name not in run.paths][:MOST_FILES]
    if path not in names and PurePosixPath(path).name in names:  # In a folder that it made up.
        path = PurePosixPath(path).name
    names += [path] * (path not in names)
    if len(names) < 2:
        return []
    grammar = f'root ::= ("\\n- " {one_of(names)}){{1,{len(names)}}}'
    answer = task_prompt.ask(
        run, "plan_files", grammar, "Files to write:", task=task_prompt.short_request(run)
    )
    planned = list(dict.fromkeys([*task_prompt.listed_lines(answer), path]))
    items = [item for listing in layout_of(request).lists for item in listing.items]
    parts = []
    for name in planned:
        own = (item for item in items if next(iter(_FILE_NAME.findall(item)), "") == name)
        with suppress(WebideError):
            parts.append(
                events.PlannedPart(path=run.workspace.relative(name), text=next(own, name))
            )
    if len(parts) < 2:
        return []
    return pages.styles_first(run, parts if items else _main_first(run, parts))


def _main_first(run: Run, parts: list[events.PlannedPart]) -> list[events.PlannedPart]:
    """A module gets only the sentences about it, or the whole program is written into each."""
    modules = [each for each in parts if creating.is_module(each.path)]
    if len(modules) < 2:
        return parts
    main = creating.main_file(run, [each.path for each in modules])
    if main == "none":
        return parts
    later = []
    for part in (each for each in modules if each.path != main):
        own = _sentences_on(part.text, [each.text for each in parts], task_prompt.request(run))
        later.append(part.model_copy(update={"text": f"{part.text}: {' '.join(own)}"}))
    first = [each for each in modules if each.path == main]
    return first + later + [each for each in parts if each not in modules]


def _sentences_on(name: str, names: list[str], request: str) -> list[str]:
    """Those that name the file, each with those after it up to the next that names another."""
    own, is_own = [], False
    for sentence in task_prompt.sentences(request):
        if any(each in sentence for each in names):
            is_own = name in sentence
        own += [sentence] * is_own
    return own


def _site(run: Run, path: str) -> list[events.PlannedPart]:
    """The model says whether more pages go with the one that it set out to write."""
    if not is_page(path):
        return []
    first, task = PurePosixPath(path), task_prompt.short_request(run)
    grammar = f"{_SITE_GRAMMAR}first ::= {literal(first.name)}"
    answer = task_prompt.ask(run, "plan_site", grammar, "Asks for:", task=task)
    lines: dict[str, str] = {}
    for line in task_prompt.listed_lines(answer):
        lines.setdefault(str(first.with_name(line.partition(" with ")[0])), line)
    if len(lines) < 2 or any(page in run.paths for page in lines):
        return []
    return [events.PlannedPart(path=page, text=line) for page, line in lines.items()]


def _pieces(run: Run, path: str) -> list[events.PlannedPart]:
    """A module function by function, or a document section by section."""
    noun = "section" if language(path) == "markdown" else "function" if is_program(path) else ""
    lists = [
        each
        for each in layout_of(task_prompt.request(run)).lists
        if len(each.items) >= FEWEST_PARTS
    ]
    for listing in sorted(lists, key=lambda each: -len(each.items)) if noun else ():
        grammar = f'root ::= " " ({literal(f"one {noun} each")} | "rules for the whole")'
        values = {"path": path, "title": listing.title, "items": listing.items[:4]}
        if noun in task_prompt.ask(run, "plan_pieces", grammar, "These are:", **values):
            return [
                events.PlannedPart(path=path, text=item, is_piece=True) for item in listing.items
            ]
    return []


def is_under_way(run: Run) -> bool:
    return bool(run.history.plan and todos.open_todos(run))


def work_through(run: Run) -> None:
    """The user may edit the todos at any moment, so they are read again before each."""
    while is_under_way(run):
        text = todos.open_todos(run)[0]
        todos.mark(run, text, "active")
        part = _part_for(run, text)
        try:
            _do(run, part)
        except (Cancelled, Unfinishable):
            raise
        except WebideError as error:
            if run.history.open_step:
                raise
            steps.start(run, head_for("write_file", part.path), aside=True)
            steps.fail(run, str(error))
            todos.mark(run, text, "failed")


def _part_for(run: Run, text: str) -> events.PlannedPart:
    plan = run.history.plan
    named = next(iter(_FILE_NAME.findall(text)), plan[-1].path)
    added = events.PlannedPart(
        path=plan[0].path if plan[0].is_piece else named, text=text, is_piece=plan[0].is_piece
    )
    return next((part for part in plan if part.text == text), added)


def _do(run: Run, part: events.PlannedPart, begun: Step | None = None) -> None:
    head, source = head_for("write_file", part.path), Source(part.path)
    with suppress(NotFound):
        source = locate.source_at(run, part.path)
    if source.hash and not privacy.may_show(run, source.path):
        raise WebideError(f"{source.path} may not be sent to the model's server.")
    is_own_line = part.text != PurePosixPath(part.path).name and part.text != part.path
    whole = "\n\n".join([task_prompt.request(run), *task_prompt.said_meanwhile(run)])
    brief = Brief(run, head, part.text if is_own_line else whole, is_part=is_own_line)
    if part.is_piece:
        kept = carry_out(run, adding.piece(brief, source))
        is_sound = bool(kept and not kept.verdict.has(Level.INERT))
    elif source.text.strip():
        is_sound = bool(carry_out(run, changing.change(brief, source, "")))
    else:
        is_sound = _write_file(run, brief, source, begun)
    todos.mark(run, part.text, "done" if is_sound else "failed")


def _write_file(run: Run, brief: Brief, source: Source, begun: Step | None = None) -> bool:
    step = drafts.step_for(run, brief.head, source)
    if (begun is None or begun.plan) and pages.write_with_kit(run, step):
        is_whole = not any(part.problems for part in step.finished_parts)
        return bool(is_whole and step.outcome and step.outcome.status == "ok")
    coming = [part.path for part in run.history.plan if part.path != source.path]
    if modules := _modules_of(run, brief, source):
        task = programs.create(brief, source, {part.path: part.text for part in modules})
    else:
        task = creating.create(brief, source, coming, begun.body if begun else "")
    kept = carry_out(run, task)
    is_sound = bool(kept and not kept.verdict.has(Level.FAILS))
    for part in modules if kept else ():
        todos.mark(run, part.text, "done" if is_sound else "failed")
    return is_sound


def _modules_of(run: Run, brief: Brief, main: Source) -> list[events.PlannedPart]:
    """Those that are written along with the main file, whose words are the whole request."""
    if brief.is_part or not creating.is_module(main.path):
        return []
    waiting = [part for part in run.history.plan if part.text in todos.open_todos(run)]
    new = [part for part in waiting if part.path != main.path and part.path not in run.paths]
    modules = [part for part in new if creating.is_module(part.path)]
    planned = [part.path for part in run.history.plan]
    return modules if modules and creating.main_file(run, planned) != "none" else []


def go_on(run: Run, step: Step) -> None:
    """With a new file's draft, whose call is open again."""
    if is_under_way(run):
        part = _part_for(run, todos.open_todos(run)[0])
        if part.path == step.call.subject:
            _do(run, part, step)
        else:
            steps.fail(run, f"{step.call.subject} is no longer on the todo list.")
    else:
        brief = Brief(run, Head(step.call.head), task_prompt.request(run))
        _write_file(run, brief, Source(step.call.subject), step)
