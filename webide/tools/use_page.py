"""Loads a page of the project in a headless browser, acts on it, and reports what happened."""

from pydantic import Field

from webide.checks.steps import MAX_STEPS, Step
from webide.core.errors import WebideError
from webide.core.outcome import Outcome
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.fitting import listing
from webide.tools.phrases import read_or_suggest
from webide.tools.syntax import Syntax, unquoted


class UsePage(Arguments):
    path: str
    steps: tuple[Step, ...] = Field(default=(), max_length=MAX_STEPS)


def run(arguments: UsePage, context: ToolContext) -> Outcome:
    if context.drive_page is None:
        raise WebideError("No browser is set up for this call.")
    path = read_or_suggest(context.workspace, arguments.path).path
    report = context.drive_page(path, arguments.steps)
    return listing(f"Loaded {path}.", report.splitlines(), "Use fewer steps.", context.fits)


def parse(text: str) -> dict[str, object]:
    path, *steps = text.split(" | ")
    return {"path": unquoted(path), "steps": list(map(_step, steps))}


def _step(text: str) -> dict[str, str]:
    """Such as `click #save`, or `type #name = Ada`."""
    action, _, rest = text.strip().partition(" ")
    selector, _, typed = rest.partition(" = ")
    return {"action": action, "selector": selector, "text": typed}


TOOL = Tool(
    "use_page",
    "Try a page in a browser, and read its console.",
    UsePage,
    run,
    syntax=Syntax("PATH | click SELECTOR | type SELECTOR = TEXT", parse),
    needs="files",
)
