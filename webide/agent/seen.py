"""Which version of a file the model has seen, and which of its lines."""

from webide.agent.attachments import whole_file_key
from webide.agent.edit_notices import SOURCE as EDIT_NOTICE
from webide.agent.edit_notices import shown_key
from webide.agent.run import Run
from webide.core import events
from webide.core.history import Entry, Step
from webide.files.lines import count_lines
from webide.files.workspace import TextFile


def has_seen(run: Run, file: TextFile) -> bool:
    """Whether the window holds this version, or as much of it as a window can take."""
    last = next(reversed(run.history.since_request), None)
    if isinstance(last, Step) and (last.call.tool, last.call.subject) == ("read_file", file.path):
        view = last.outcome and last.outcome.view
        return not view or view.hash == file.hash
    return has_whole(run, file.hash)


def has_whole(run: Run, version: str | None) -> bool:
    return version in _whole_versions(run.history.visible)


def lines_seen(run: Run, version: str) -> set[int]:
    """Their indices."""
    entries = run.history.entries
    if version in _whole_versions(entries):
        return set(range(count_lines(run.workspace.version_text(version))))
    views = (each.outcome.view for each in entries if isinstance(each, Step) and each.outcome)
    return {
        n for v in views if v and v.hash == version for n in range(v.first_line - 1, v.last_line)
    }


def _whole_versions(entries: list[Entry]) -> set[str | None]:
    """Those that it was shown whole, and those that it made from one of them."""
    whole: set[str | None] = {None}
    for entry in entries:
        if isinstance(entry, events.ContextGiven):
            whole.update(
                each for each in entry.versions.values() if whole_file_key(each) in entry.keys
            )
        elif isinstance(entry, Step) and (outcome := entry.outcome):
            if (view := outcome.view) and view.last_line - view.first_line + 1 == view.lines:
                whole.add(view.hash)
            elif outcome.change and outcome.change.previous_hash in whole:
                whole.add(outcome.change.hash)
    return whole


def last_version(run: Run, path: str) -> str | None:
    """The one that an edit quotes. Being told that a file has changed is not seeing it."""
    for entry in reversed(run.history.entries):
        if isinstance(entry, events.ContextGiven) and (version := entry.versions.get(path)):
            if entry.source != EDIT_NOTICE or shown_key(version) in entry.keys:
                return version
        elif isinstance(entry, Step) and entry.outcome:
            shown = entry.outcome.change or entry.outcome.view
            if shown and shown.path == path:
                return shown.hash
    return None
