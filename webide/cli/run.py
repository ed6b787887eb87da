"""`webide run PROMPT`: one agent turn without a browser."""

import signal
import sys
from contextlib import closing
from pathlib import Path

import click

from webide.cli.options import folder_option, model_options
from webide.cli.printing import Narrator, SetupNarrator
from webide.core.errors import WebideError
from webide.core.outcome import Answer, Approval
from webide.settings import Settings
from webide.workspace.text import decode

ANSWERS: dict[str, Answer] = {"y": "once", "a": "always", "n": "deny"}


@click.command()
@click.argument("prompt")
@folder_option
@click.option("--yes", is_flag=True, help="Approve commands. Never a write that would delete much.")
@click.option("--continue", "extend", is_flag=True, help="Extend the folder's last conversation.")
@click.option("--json", "as_json", is_flag=True, help="Print one event a line.")
@model_options
def run(
    prompt: str, folder: Path, yes: bool, extend: bool, as_json: bool, settings: Settings
) -> None:
    """Run one agent turn. PROMPT `-` reads standard input. Exits with 0 only when done."""
    from webide.wiring import open_project

    if prompt == "-":
        prompt = decode("Standard input", sys.stdin.buffer.read()).text
    prompt = click.format_filename(prompt).strip()  # An argument can hold any bytes.
    if not prompt:
        raise WebideError("The prompt is empty.")
    with closing(open_project(folder, settings)) as project:
        project.backends.subscribe(SetupNarrator().tell)
        runner = project.conversation() if extend else project.new_conversation()
        runner.approver = lambda approval: _decide(approval, yes)
        runner.conversation.follow(
            (lambda event: click.echo(event.model_dump_json())) if as_json else Narrator().tell
        )
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: runner.stop())
        runner.send(prompt)
        while not runner.wait(1):  # Without a time-out, Windows would not deliver Ctrl-C.
            pass
        report = None if runner.state.running else runner.state.last_run
    sys.exit(0 if report and report.status == "done" else 1)


def _decide(approval: Approval, yes: bool) -> Answer:
    is_command = approval.kind == "command"
    if yes or not sys.stdin.isatty():
        if is_command and not yes:
            click.echo("No terminal to ask on. --yes approves commands.", err=True)
        return "once" if yes and is_command else "deny"
    question = (
        f"Run {approval.subject!r}? y: once, a: always, n: no"
        if is_command
        else f"Replace {approval.subject}? {approval.reason}"
    )
    choices = click.Choice(list(ANSWERS) if is_command else ["y", "n"])
    return ANSWERS[click.prompt(question, type=choices, default="n", err=True)]
