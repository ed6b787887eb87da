"""Which of the project's files a request is sent along with."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from webide.checks.tests.bench import is_test_file
from webide.files.workspace import Workspace
from webide.outlines.pieces import is_page, is_program, language

MAX_SEARCHED_PATHS = 5_000
MAX_LISTED_CHARACTERS = 160


def files_to_mention(workspace: Workspace, request: str) -> tuple[tuple[str, ...], bool]:
    """Those that the request names, then source near the root; and whether there are more."""
    paths = [path for path in workspace.walk(MAX_SEARCHED_PATHS) if path.isprintable()]
    paths = [path for path in paths if not path.startswith(".continuity/")]  # It is given unasked.
    chosen: set[str] = set()
    size = 0
    for path in sorted(paths, key=lambda path: _remoteness(path, request)):
        size += len(path) + 2
        if size > MAX_LISTED_CHARACTERS:
            break
        chosen.add(path)
    return tuple(path for path in paths if path in chosen), len(chosen) < len(paths)


def _remoteness(path: str, request: str) -> tuple[bool, ...]:
    """Shown only the licence and the settings of a package, a model takes those for the subject."""
    name = PurePosixPath(path).name
    is_source = is_program(path) or is_page(path) or language(path) == "css"
    is_side_matter = is_test_file(path) or path.startswith((".", "doc")) or name.startswith("_")
    return name not in request, not is_source, is_side_matter


def named_file(request: str, paths: Iterable[str]) -> str | None:
    words = words_of(request)
    return next((path for path in paths if {path, PurePosixPath(path).name} & words), None)


def words_of(request: str) -> set[str]:
    """A path counts as one word."""
    return {word.rstrip(".") for word in re.findall(r"[\w./-]+", request)}
