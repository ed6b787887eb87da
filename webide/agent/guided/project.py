"""Works through a request that lists files, with one todo and one fresh window for each."""

import posixpath
import re
from contextlib import suppress

from webide.agent import steps
from webide.agent.guided import briefs, site, todos
from webide.agent.guided.excerpt import revise_excerpt
from webide.agent.guided.listed_module import ListedModule
from webide.agent.guided.parts import write_in_parts
from webide.agent.guided.trials import WRONG_RESULT
from webide.agent.guided.whole import fits_twice, write_whole
from webide.agent.run import Run
from webide.context.request import layout_of
from webide.core import events
from webide.core.call_syntax import head_for
from webide.core.errors import NotFound
from webide.core.history import Step

# An item that starts with a path, or has one among its first three words.
_PATH = re.compile(r"""(?:\S+ ){0,2}?[`"'*]*(?P<path>[\w./-]*\w\.[A-Za-z]\w{0,4})(?![\w(])""")

# A file that is still to come may cure these.
_LOOSE_ENDS = ("dead_anchor", "missing_asset")
_OF_PARTS = ("missing_part", WRONG_RESULT)  # A check of the finished page does not find these.


def plan_files(run: Run, new_page: bool) -> bool:
    """Turns the request's files into todos, the first time that the model writes."""
    if any(isinstance(e, Step) and e.call.aside for e in run.history.since_request):
        return False
    if not (items := _listed_files(run) or (site.pages_in_prose(run) if new_page else [])):
        return False
    if (planned := _site(run)) and planned.stylesheet:  # Pages are tried as they will look.
        items.sort(key=lambda item: _path_in(item) != planned.stylesheet)
    todos.set_todos(run, items)
    return True


def work_through_files(run: Run) -> None:
    while item := _next_item(run):
        todos.mark(run, item, "active")
        head = head_for("write_file", _path_in(item))
        if not (target := steps.target(run, head)):
            todos.mark(run, item, "failed")
            continue
        path, file = target
        tool = "write_file" if not file or fits_twice(run, file.text) else "edit_file"
        finish_file(run, steps.start_writing(run, head, path, file, tool=tool))


def has_files_left(run: Run) -> bool:
    return bool(_next_item(run))


def is_stray(run: Run, path: str) -> bool:
    """A new file that nobody asked for. Once its list is done, a small model copies it into one."""
    is_done = run.history.todos_are_current and _listed_files(run) and not has_files_left(run)
    is_named = posixpath.basename(path).lower() in briefs.request(run).lower()
    return bool(is_done) and path not in run.paths and not is_named


def is_writing(run: Run, step: Step) -> bool:
    """Whether the step is for a listed file, and not for a file whose parts are the todos."""
    return has_files_left(run) and (step.plan is None or bool(_site(run)))


def finish_file(run: Run, step: Step) -> None:
    path = step.call.subject
    item = next((text for text in todos.open_todos(run) if _path_in(text).endswith(path)), path)
    task = f"{briefs.background(run)}\nWrite only this file, with nothing more than this: {item}"
    lines = _lines(run) | {path: item}
    is_new = step.call.has_draft and not step.call.base_lines
    planned = site.site_of(run, lines) if is_new else None
    writer = planned and site.writer_in(planned, run, step)
    if writer and step.plan is None and not step.body:
        run.commit(events.PartsPlanned(parts=tuple(writer.plan())))
    if writer and step.plan:
        write_in_parts(run, step, writer)
    elif step.call.has_draft:
        is_module = is_new and path.endswith(".py")
        write_whole(run, step, task, ListedModule(run, path, lines) if is_module else None)
    else:
        revise_excerpt(run, step, run.workspace.read(path), item)
    written = step.outcome and step.outcome.status == "ok"
    sound = all(problem.kind in _LOOSE_ENDS for problem in step.problems)
    todos.mark(run, item, "done" if written and sound else "failed")
    if not has_files_left(run):
        _settle_loose_ends(run)


def _settle_loose_ends(run: Run) -> None:
    """Checks again the pages that pointed at files which were not there yet."""
    for path, problems in list(run.journal.state.tally.problems.items()):
        if any(problem.kind in _LOOSE_ENDS for problem in problems):
            with suppress(NotFound):
                left = [problem for problem in problems if problem.kind in _OF_PARTS]
                left += run.pages.check(path, run.workspace.read(path).text)
                run.commit(events.FileChecked(path=path, problems=tuple(left)))
                for todo in run.history.todos if left else ():
                    if _path_in(todo.text).endswith(path):
                        todos.mark(run, todo.text, "failed")


def _site(run: Run) -> site.Site | None:
    return site.site_of(run, _lines(run))


def _lines(run: Run) -> dict[str, str]:
    return {path: item for item in _listed_files(run) if (path := _path_in(item))}


def _next_item(run: Run) -> str | None:
    items = todos.open_todos(run) if _listed_files(run) else []
    return next(filter(_path_in, items), None)


def _listed_files(run: Run) -> list[str]:
    for listing in layout_of(briefs.request(run)).lists:
        paths = {_path_in(item) for item in listing.items} - {""}
        if len(paths) >= 2 and 3 * len(paths) >= 2 * len(listing.items):
            return listing.items
    # The pages that the model found in prose.
    items = [todo.text for todo in run.history.todos if run.history.todos_are_current]
    return items if len(items) > 1 and all(steps.is_page(_path_in(each)) for each in items) else []


def _path_in(item: str) -> str:
    found = _PATH.match(item)
    return posixpath.normpath(found["path"]) if found else ""
