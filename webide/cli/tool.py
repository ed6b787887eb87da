"""`webide tool NAME`: one tool call through the agent's own path, with no model."""

import json
import sys
from contextlib import closing
from pathlib import Path
from threading import Event

import click

from webide.cli.options import folder_option
from webide.core.errors import WebideError
from webide.memory.decisions import Decisions
from webide.memory.wording import decisions_text
from webide.settings import Settings

# With no model there is no tokenizer, so results are capped as for a window of about 8k tokens.
RESULT_CHARACTERS = 16_000


@click.command()
@click.argument("name")
@folder_option
def tool(name: str, folder: Path) -> None:
    """Run one tool, approved, with JSON arguments on standard input."""
    from webide.agent.page_checks import PageChecks
    from webide.engine.provider import ModelProvider
    from webide.tools.base import ToolContext
    from webide.tools.registry import call_tool
    from webide.wiring import open_project

    arguments = _read_arguments()
    settings = Settings()
    with (
        closing(open_project(folder, settings, ModelProvider(settings))) as project,
        closing(PageChecks(folder, settings, lambda note: None, Event())) as pages,
    ):
        project.trust.grant_for_process()
        context = ToolContext(
            project.workspace,
            project.jobs,
            lambda text: len(text) <= RESULT_CHARACTERS,
            drive_page=pages.drive,
        )
        outcome = call_tool(name, arguments, context, lambda approval: True)
        click.echo(outcome.for_model.removesuffix("\n"))
        if (seen := outcome.view or outcome.change) and settings.decisions == "in-loop":
            _tell_decisions(project.memory.decisions, seen.path)
    sys.exit(0 if outcome.status == "ok" else 1)


def _tell_decisions(decisions: Decisions, path: str) -> None:
    try:
        if text := decisions_text(decisions.index().governing(path), path):
            click.echo(f"\n{text}")
    except WebideError as error:
        click.echo(error, err=True)


def _read_arguments() -> dict[str, object]:
    try:
        arguments = json.loads(sys.stdin.buffer.read().strip() or b"{}")
    except (ValueError, RecursionError) as error:
        raise WebideError(f"Standard input is not valid JSON: {error}") from error
    if not isinstance(arguments, dict):
        raise WebideError('The arguments must be a JSON object, such as {"path": "a.txt"}.')
    return arguments
