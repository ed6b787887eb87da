"""`webide models`: list, fetch, import and remove models."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from threading import Event

import click

from webide.cli.narrator import harmless
from webide.core.setup import ModelStatus
from webide.engine.build import EngineBuild
from webide.models.disk import format_size
from webide.models.gguf_file import model_name, parts_of
from webide.models.install import Installer, name_for, parse_source
from webide.models.library import Library
from webide.settings.stored import load_settings


@click.group()
def models() -> None:
    """Manage the models on this machine."""


@models.command("list")
def list_models() -> None:
    """Show the catalog, what is installed, and what other programs have downloaded."""
    library = Library(load_settings())
    rows = [(c, "installed" if c.installed else "available") for c in library.choices()]
    rows += [(choice, "found") for choice in library.found()]
    width = max(len(choice.name) for choice, _ in rows)
    for choice, state in rows:
        state = state if choice.fits or choice.installed else "too large"
        size = format_size(choice.download_bytes)
        click.echo(harmless(f"{choice.name:{width}}  {state:9}  {size:>8}  {choice.description}"))
    for name, received in library.unfinished().items():
        size, hint = format_size(received), "Fetch it again to go on, or remove it"
        click.echo(harmless(f"{name:{width}}  {'stopped':9}  {size:>8}  {hint}"))
    click.echo(f"\nModels are kept in {click.format_filename(library.folder)}")


@models.command()
@click.argument("name")
def pull(name: str) -> None:
    """Download the catalog's model NAME."""
    with _installer() as installer:
        path = installer.pull(name)
    _announce(path)


@models.command("import")
@click.argument("source")
@click.option("--name", help="The name to install it under.  [default: taken from SOURCE]")
def import_model(source: str, name: str | None) -> None:
    """Install SOURCE: a Hugging Face repository, a checkpoint folder or a GGUF file.

    Llama and SmolLM3 safetensors are converted. Your own files are only read.
    """
    parsed = parse_source(source)
    with _installer() as installer:
        path = installer.add(name or name_for(parsed), parsed)
    _announce(path)


@models.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete the installed or partly downloaded model NAME.

    A file that it was imported from is kept.
    """
    Library(load_settings()).remove(name)
    click.echo(f"Removed {name}.")


def _announce(path: Path) -> None:
    size = format_size(sum(part.stat().st_size for part in parts_of(path)))
    click.echo(f"{model_name(path)} is installed ({size}): {click.format_filename(path)}")


@contextmanager
def _installer() -> Iterator[Installer]:
    settings = load_settings()
    with closing(EngineBuild(settings)) as engine, closing(_ProgressLine()) as line:
        yield Installer(Library(settings), line.show, engine.wait, Event())


class _ProgressLine:
    """One line a step, redrawn in a terminal, and repeated every tenth of the way in a log."""

    def __init__(self) -> None:
        self._redraws = sys.stderr.isatty()
        self._step = ""
        self._shown = ""

    def show(self, status: ModelStatus) -> None:
        step = f"{status.name}: {status.detail}"
        progress = status.progress or 0
        if not self._redraws:
            progress = int(progress * 10) / 10
        text = f"{step}, {progress:.0%}"
        if size := status.download_bytes:
            text += f", {format_size(size * progress)} of {format_size(size)}"
        if self._redraws and status.seconds_left is not None:
            text += f", {timedelta(seconds=status.seconds_left)} left"
        if step != self._step:
            self.close()
        if text != self._shown:
            click.echo(
                f"\r{text:{len(self._shown)}}" if self._redraws else text,
                err=True,
                nl=not self._redraws,
            )
        self._step, self._shown = step, text

    def close(self) -> None:
        if self._redraws and self._shown:
            click.echo(err=True)
