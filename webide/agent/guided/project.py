"""Works through a request that lists files, with one todo and one fresh window for each."""

import re

from webide.agent import steps
from webide.agent.guided import briefs, todos
from webide.agent.guided.excerpt import revise_excerpt
from webide.agent.guided.listed_module import ListedModule
from webide.agent.guided.whole import fits_twice, write_whole
from webide.agent.run import Run
from webide.context.request import layout_of
from webide.core.call_syntax import head_for
from webide.core.history import Step

# An item that starts with a path, or has one among its first three words.
_PATH = re.compile(r"""(?:\S+ ){0,2}?[`"'*]*(?P<path>[\w./-]*\w\.[A-Za-z]\w{0,4})(?![\w(])""")


def plan_files(run: Run) -> bool:
    """Turns the request's list of files into todos, the first time that the model writes."""
    items = _listed_files(run)
    if not items or any(isinstance(e, Step) and e.call.aside for e in run.history.since_request):
        return False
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


def finish_file(run: Run, step: Step) -> None:
    path = step.call.subject
    item = next((text for text in todos.open_todos(run) if _path_in(text).endswith(path)), path)
    task = f"{briefs.background(run)}\nWrite only this file, with nothing more than this: {item}"
    if step.call.has_draft:
        lines = {_path_in(each): each for each in _listed_files(run)} | {path: item}
        is_new_module = path.endswith(".py") and not step.call.base_lines
        write_whole(run, step, task, ListedModule(run, path, lines) if is_new_module else None)
    else:
        revise_excerpt(run, step, run.workspace.read(path), item)
    written = step.outcome and step.outcome.status == "ok"
    todos.mark(run, item, "done" if written and not step.problems else "failed")


def _next_item(run: Run) -> str | None:
    items = todos.open_todos(run) if _listed_files(run) else []
    return next(filter(_path_in, items), None)


def _listed_files(run: Run) -> list[str]:
    for listing in layout_of(briefs.request(run)).lists:
        paths = {_path_in(item) for item in listing.items} - {""}
        if len(paths) >= 2 and 3 * len(paths) >= 2 * len(listing.items):
            return listing.items
    return []


def _path_in(item: str) -> str:
    found = _PATH.match(item)
    return found["path"] if found else ""
