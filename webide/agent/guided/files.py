"""Picks the way in which a guided model writes a file."""

from webide.agent import steps
from webide.agent.guided.excerpt import revise_excerpt
from webide.agent.guided.whole import fits_twice, write_whole
from webide.agent.run import Run
from webide.core.call_syntax import Head
from webide.core.history import Step
from webide.workspace.files import TextFile


def write(run: Run, head: Head, path: str, file: TextFile | None) -> None:
    """A small model rewrites text far better than it quotes and replaces it."""
    if file and not fits_twice(run, file.text):
        revise_excerpt(run, steps.start_writing(run, head, path, file, tool="edit_file"), file)
    else:
        resume(run, steps.start_writing(run, head, path, file, rewrites=file is not None))


def resume(run: Run, step: Step) -> None:
    write_whole(run, step)
