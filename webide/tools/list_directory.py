"""Lists one folder."""

from webide.core.errors import NotFound
from webide.core.outcome import Outcome
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.phrases import counted, nearest_paths
from webide.tools.syntax import Syntax, only_a_path
from webide.tools.truncation import listing


class ListDirectory(Arguments):
    path: str | None = None


def run(arguments: ListDirectory, context: ToolContext) -> Outcome:
    path = context.workspace.relative(arguments.path or "")
    try:
        entries = context.workspace.list_folder(path)
    except NotFound as error:
        raise NotFound(f"{error} {nearest_paths(context.workspace, path, folders=True)}") from None
    name = f"{path}/" if path else "The project folder"
    if not entries:
        return Outcome(status="ok", summary=f"{name} is empty.")
    folders = sum(entry.kind == "folder" for entry in entries)
    contents = f"{counted(len(entries) - folders, 'file')} and {counted(folders, 'folder')}"
    # Whole paths, ready for the next call. Ignored ones go last, where a cut falls first.
    rows = [
        entry.path + "/" * (entry.kind == "folder") + " (ignored)" * entry.ignored
        for entry in sorted(entries, key=lambda entry: entry.ignored)
    ]
    return listing(f"{name} has {contents}.", rows, "", context.fits)


TOOL = Tool(
    "list_directory",
    "List a folder.",
    ListDirectory,
    run,
    syntax=Syntax("PATH", only_a_path, '" " path end'),
    order=60,
    level=0,
    needs="files",
    read_only=True,
)
