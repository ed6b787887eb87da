"""`webide decisions`: search, add and list a project's decisions."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from pydantic import ValidationError

from webide.cli.narrator import harmless
from webide.cli.options import folder_option
from webide.core.errors import WebideError
from webide.memory.decision_file import DecisionFile, Wording
from webide.settings.stored import load_settings

if TYPE_CHECKING:
    from webide.conversation.project import Project

json_option = click.option("--json", "as_json", is_flag=True, help="Print the records as JSON.")


@click.group()
def decisions() -> None:
    """The project's decisions, in .continuity/decisions.json."""


@decisions.command()
@click.argument("query")
@click.option("--limit", type=click.IntRange(1), default=5, show_default=True)
@folder_option
@json_option
def search(query: str, limit: int, folder: Path, as_json: bool) -> None:
    """Print the decisions that fit QUERY, best first. None of them is superseded."""
    with _opened(folder) as project:
        index = project.memory.decisions.index()
        _print([index.records[each.id] for each in index.search(query, limit)], as_json)


@decisions.command("list")
@folder_option
@json_option
def list_decisions(folder: Path, as_json: bool) -> None:
    """Print every decision, superseded ones too."""
    with _opened(folder) as project:
        _print(DecisionFile(project.workspace).records, as_json)


@decisions.command()
@click.argument("question")
@click.argument("answer")
@click.option("--tag", "tags", multiple=True)
@click.option("--file", "files", metavar="PATH_OR_GLOB", multiple=True, help="What it governs.")
@click.option("--supersedes", metavar="ID", default="", help="The decision that it replaces.")
@folder_option
@json_option
def add(folder: Path, as_json: bool, supersedes: str, **wording: Any) -> None:
    """Record a decision."""
    try:
        checked = Wording(**wording)
    except ValidationError as error:
        raise WebideError(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}.") from None
    with _opened(folder) as project:
        _print([DecisionFile(project.workspace).add(checked, "user", supersedes)], as_json)


@contextmanager
def _opened(folder: Path) -> Iterator["Project"]:
    from webide.engine.provider import ModelProvider
    from webide.wiring import open_project

    settings = load_settings()
    with closing(open_project(folder, settings, ModelProvider(settings))) as project:
        yield project


def _print(records: Sequence[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(records, indent=2, ensure_ascii=False))
        return
    for each in records:
        title = f"{each['id']} ({each.get('status') or 'active'}): {each.get('question', '')}"
        click.echo(harmless(f"{title}\n  {each['answer']}\n"))
    if not records:
        click.echo("No decisions.")
