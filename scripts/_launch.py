"""`webide [DIR]`, except that DIR defaults to a playground. scripts/start runs it in `.venv`."""

import sys

from webide.cli import main
from webide.settings import Settings


def playground() -> str:
    folder = Settings().home / "playground"
    folder.mkdir(parents=True, exist_ok=True)
    return str(folder)


main(["serve", *sys.argv[1:]], "webide", default_map={"serve": {"folder": playground}})
