"""The `webide` command. Each subcommand is a module, imported only when it is used."""

import io
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click
from pydantic import ValidationError

from webide.core.errors import WebideError
from webide.processes.shell import find_no_program_in_current_folder

SHARED_MODULES = ("options", "narrator")
COMMANDS = tuple(m.name for m in pkgutil.iter_modules(__path__) if m.name not in SHARED_MODULES)
OWN_FLAGS = ("--help", "-h", "--version")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"webide.cli.{cmd_name}").__dict__[cmd_name]
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in COMMANDS + OWN_FLAGS:
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WebideError as error:
            raise click.ClickException(str(error)) from error
        except ValidationError as error:
            if error.title != "Settings":
                raise
            faults = (f"WEBIDE_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
            raise click.ClickException("; ".join(faults)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="webide")
def main() -> None:
    """A local-first AI IDE. `webide [DIR]` serves it on DIR, or on the current folder.

    `webide serve --help` lists the options for that, such as --port, --no-browser and --model.
    """
    find_no_program_in_current_folder()
    if sys.stdin is None:  # It was closed, as some launchers do.
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows pipe would use the ANSI code page.
