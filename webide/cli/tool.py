"""`webide tool NAME`: one tool call through the agent's own path, with no model."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import click

from webide.cli.options import folder_option
from webide.core.errors import WebideError
from webide.memory.decisions import Decisions
from webide.memory.prompt_text import decisions_text
from webide.settings.stored import load_settings

if TYPE_CHECKING:
    from webide.conversation.project import Project
    from webide.tools.base import ToolContext

# With no model there is no tokenizer, so results are capped as for a window of about 8k tokens.
RESULT_CHARACTERS = 16_000


@click.command()
@click.argument("name")
@folder_option
def tool(name: str, folder: Path) -> None:
    """Run one tool, approved, with JSON arguments on standard input.

    NAME `-` runs a call from each line, written as NAME and its JSON, until one fails.
    """
    from webide.engine.provider import ModelProvider
    from webide.tools.registry import call_tool
    from webide.wiring import open_project

    calls = _calls_on_lines() if name == "-" else [(name, _arguments(sys.stdin.buffer.read()))]
    settings = load_settings()
    with (
        closing(open_project(folder, settings, ModelProvider(settings))) as project,
        _context(project) as context,
    ):
        project.trust.grant_for_process()
        for called, arguments in calls:
            outcome = call_tool(called, arguments, context, lambda approval: True)
            click.echo(outcome.for_model.removesuffix("\n"))
            if (seen := outcome.view or outcome.change) and settings.decisions == "in-loop":
                _tell_decisions(project.memory.decisions, seen.path)
            if outcome.status != "ok":
                sys.exit(1)


@contextmanager
def _context(project: "Project") -> Iterator["ToolContext"]:
    from webide.agent.page_checks import PageChecks
    from webide.checks.tests.bench import TestBench
    from webide.files.trash import Trash
    from webide.tools.base import ToolContext

    root, jobs = project.workspace.root, project.jobs
    pages = PageChecks(
        root,
        project.settings,
        lambda note: None,
        Event(),
        jobs.loopback_ports,
        project.site_root.get(),
    )
    with closing(pages), TestBench(root, Event()) as bench:
        yield ToolContext(
            project.workspace,
            jobs,
            lambda text: len(text) <= RESULT_CHARACTERS,
            drive_page=pages.drive,
            drive_server=pages.drive_server,
            trash=Trash(root, project.state_folder),
            bench=lambda: bench,
        )


def _calls_on_lines() -> Iterator[tuple[str, dict[str, object]]]:
    for line in filter(bytes.strip, sys.stdin.buffer):
        name, _, arguments = line.strip().partition(b" ")
        yield name.decode(errors="replace"), _arguments(arguments)


def _tell_decisions(decisions: Decisions, path: str) -> None:
    try:
        if text := decisions_text(decisions.index().governing(path), path):
            click.echo(f"\n{text}")
    except WebideError as error:
        click.echo(error, err=True)


def _arguments(data: bytes) -> dict[str, object]:
    try:
        arguments = json.loads(data.strip() or b"{}")
    except (ValueError, RecursionError) as error:
        raise WebideError(f"Standard input is not valid JSON: {error}") from error
    if not isinstance(arguments, dict):
        raise WebideError('The arguments must be a JSON object, such as {"path": "a.txt"}.')
    return arguments
