"""Replaces one piece of a file. It needs no fresh base: `old` shows that it still applies."""

from contextlib import suppress

from webide.core.errors import WebideError
from webide.core.outcome import FileChange, Outcome
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.changes import noting_merge
from webide.tools.phrases import counted, line_range, read_or_suggest, written
from webide.workspace.edits import Edited, apply_edit


class EditFile(Arguments):
    path: str
    old: str
    new: str


def run(arguments: EditFile, context: ToolContext) -> Outcome:
    base, edited = _applied(arguments, context)
    change = context.workspace.write(arguments.path, edited.text, base=base, author="agent")
    outcome = written(change, f"Edited {change.path}: {_what_changed(change, edited.line)}.")
    return noting_merge(outcome, context.bases.get(change.path) or base, context)


def _applied(arguments: EditFile, context: ToolContext) -> tuple[str, Edited]:
    """Where the user has changed `old` meanwhile, the edit is made on its base, to be merged."""
    file = read_or_suggest(context.workspace, arguments.path)
    try:
        return file.hash, apply_edit(file.path, file.text, arguments.old, arguments.new)
    except WebideError:
        if (base := context.bases.get(file.path)) and base != file.hash:
            with suppress(WebideError):
                text = context.workspace.version_text(base)
                return base, apply_edit(file.path, text, arguments.old, arguments.new)
        raise


def _what_changed(change: FileChange, line: int) -> str:
    if not change.changed_ranges:
        return f"removed {counted(change.removed, 'line')} near line {line}"
    first, last = change.changed_ranges[0][0], change.changed_ranges[-1][1]
    return f"{'changed' if change.removed else 'added'} {line_range(first, last)}"


TOOL = Tool(
    "edit_file", "Replace the text `old`, which must occur once, with `new`.", EditFile, run
)
