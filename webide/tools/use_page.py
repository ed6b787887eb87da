"""Loads a page of the project in a headless browser, acts on it, and reports what happened."""

from pydantic import Field

from webide.checks.steps import MAX_STEPS, Step
from webide.core.errors import WebideError
from webide.core.outcome import Outcome
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.fitting import listing
from webide.tools.phrases import read_or_suggest


class UsePage(Arguments):
    path: str
    steps: tuple[Step, ...] = Field(default=(), max_length=MAX_STEPS)


def run(arguments: UsePage, context: ToolContext) -> Outcome:
    if context.drive_page is None:
        raise WebideError("No browser is set up for this call.")
    path = read_or_suggest(context.workspace, arguments.path).path
    report = context.drive_page(path, arguments.steps)
    return listing(f"Loaded {path}.", report.splitlines(), "Use fewer steps.", context.fits)


TOOL = Tool("use_page", "Load a page, click and type, and read its console.", UsePage, run)
