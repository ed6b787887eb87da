"""Options that several commands share."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from webide.settings import SMALLEST_WINDOW, Effort, Strategy
from webide.settings.stored import load_settings

_MODEL_FLAGS = ("model", "server", "context", "seed", "strategy", "effort")

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)

folder_option = click.option(
    "--dir", "folder", type=FOLDER, default=".", help="The project folder.  [default: this one]"
)


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags that apply wherever a model runs, and passes them on as `settings`."""

    @click.option("--model", metavar="NAME_OR_GGUF_PATH", help="The model to run.")
    @click.option("--server", metavar="URL", help="Run the model on this server.")
    @click.option("--context", type=click.IntRange(SMALLEST_WINDOW), help="The window, in tokens.")
    @click.option("--seed", type=click.IntRange(0, 2**31 - 1), help="Makes sampling repeatable.")
    @click.option(
        "--strategy",
        type=click.Choice(get_args(Strategy)),
        help="Write in the conversation, or each part in its own prompt.  [default: auto]",
    )
    @click.option(
        "--effort",
        type=click.Choice(get_args(Effort)),
        help="How many attempts work that fails its checks may get.  [default: normal]",
    )
    @wraps(command)
    def with_settings(**options: Any) -> None:
        flags = {name: options.pop(name) for name in _MODEL_FLAGS}
        given = {name: value for name, value in flags.items() if value is not None}
        settings = load_settings(**given)
        os.environ.pop("WEBIDE_SERVER_KEY", None)  # Or a command could print it into the log.
        command(settings=settings, **options)

    return with_settings
