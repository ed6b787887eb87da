"""Replaces one piece of a file. It needs no fresh base: `old` shows that it still applies."""

from webide.core.outcome import FileChange, Outcome
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.phrases import counted, line_range, read_or_suggest, written
from webide.workspace.edits import apply_edit


class EditFile(Arguments):
    path: str
    old: str
    new: str


def run(arguments: EditFile, context: ToolContext) -> Outcome:
    file = read_or_suggest(context.workspace, arguments.path)
    edited = apply_edit(file.path, file.text, arguments.old, arguments.new)
    change = context.workspace.write(file.path, edited.text, base=file.hash, author="agent")
    return written(change, f"Edited {file.path}: {_what_changed(change, edited.line)}.")


def _what_changed(change: FileChange, line: int) -> str:
    if not change.changed_ranges:
        return f"removed {counted(change.removed, 'line')} near line {line}"
    first, last = change.changed_ranges[0][0], change.changed_ranges[-1][1]
    return f"{'changed' if change.removed else 'added'} {line_range(first, last)}"


TOOL = Tool(
    "edit_file", "Replace the text `old`, which must occur once, with `new`.", EditFile, run
)
