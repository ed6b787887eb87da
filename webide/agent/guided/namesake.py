"""A small model copies a file's name from the request, and so misses the folder that it is in."""

from webide.agent.guided import briefs
from webide.agent.listing import named_file
from webide.agent.run import Run
from webide.core.call_syntax import Head, head_for


def meant(run: Run, head: Head) -> Head:
    """A new file that has a namesake in a folder is made only if the model says that it is new."""
    ask = run.history.requests[-1]
    if head.tool != "write_file" or head.argument in run.paths:
        return head
    namesakes = [path for path in ask.files if path.endswith(f"/{head.argument}")]
    if len(namesakes) != 1 or not named_file(ask.text, namesakes):
        return head
    aim = briefs.choose(run, "namesake", ("change", "create"), "Aim:", task=briefs.background(run))
    return head_for("edit_file", namesakes[0]) if aim == "change" else head
