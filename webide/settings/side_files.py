"""What the user must be told of the files in the home folder. None may keep webide from starting.

The list is the process's own: such files are read before there is a project or a page to tell.
"""

import logging
from itertools import count
from pathlib import Path

_problems: dict[tuple[Path, str], None] = {}


def report(path: Path, message: str) -> None:
    """Says it once in the terminal, and in the IDE until it is dismissed."""
    if (path, message) not in _problems:
        _problems[path, message] = None
        logging.getLogger(__name__).warning("%s", message)


def set_aside(path: Path, consequence: str = "webide went on without it.") -> Path:
    """Moves a damaged file out of the way, tells the user, and returns where it is now."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    report(path, f"{path} was damaged, and is kept as {kept.name}. {consequence}")
    return kept


def problems(home: Path) -> list[str]:
    return [message for path, message in list(_problems) if path.is_relative_to(home)]


def dismiss(messages: list[str]) -> None:
    for problem in list(_problems):
        if problem[1] in messages:
            _problems.pop(problem, None)
