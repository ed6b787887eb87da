"""`webide [DIR]`: serve the IDE until interrupted."""

import signal
import threading
import time
import webbrowser
from contextlib import closing, suppress
from pathlib import Path

import click

from webide.cli.options import FOLDER, model_options
from webide.settings import Settings


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=FOLDER)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="Port to serve on, remembered for next time. 0 picks any free port.",
)
@click.option("--no-browser", is_flag=True, help="Print the URL without opening it.")
@model_options
def serve(folder: Path, port: int | None, no_browser: bool, settings: Settings) -> None:
    """Serve the IDE on DIR (default: the current folder)."""
    from webide.web.server import Server
    from webide.wiring import open_project

    _interrupt_on_signals()
    with (
        suppress(KeyboardInterrupt),
        closing(open_project(folder, settings)) as project,
        closing(Server(project, settings, port)) as server,
    ):
        project.start_watching()
        server.start()
        if server.note:
            click.echo(server.note, err=True)
        click.echo(f"webide is serving {click.format_filename(folder)}. Press Ctrl-C to stop.")
        click.echo(f"\n  {server.url}\n")
        if not no_browser:  # In a thread, because some launchers wait for the browser to exit.
            url = server.one_time_url()
            threading.Thread(
                target=webbrowser.open, args=(url,), name="browser", daemon=True
            ).start()
        while True:
            time.sleep(24 * 3600)  # Unlike waiting on a lock, Ctrl-C ends this on Windows too.


def _interrupt_on_signals() -> None:
    """Makes every request to stop unwind like Ctrl-C, so background jobs end with us."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        under_nohup = name == "SIGHUP" and number and signal.getsignal(number) == signal.SIG_IGN
        if number and not under_nohup:
            signal.signal(number, signal.default_int_handler)
