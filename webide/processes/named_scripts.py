"""The project's files that a command line names. A standing approval covers these versions only."""

import glob
import hashlib
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path

MAX_MATCHES = 1_000  # Of one pattern.
MAX_BYTES = 16 * 2**20  # A larger file is known by its size and time.

# A task runner names its script by being run.
_TASK_FILES = {
    **dict.fromkeys(("npm", "npx", "yarn", "pnpm", "bun"), ("package.json", ".npmrc")),
    **dict.fromkeys(("make", "gmake"), ("GNUmakefile", "makefile", "Makefile")),
    **dict.fromkeys(("uv", "poetry", "pdm", "hatch", "pip"), ("pyproject.toml", "setup.py")),
    "tox": ("tox.ini", "tox.toml", "pyproject.toml"),
    "nox": ("noxfile.py",),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "rake": ("Rakefile",),
    "deno": ("deno.json", "deno.jsonc", "package.json"),
    "composer": ("composer.json",),
    "cargo": ("Cargo.toml", "build.rs"),
    "mvn": ("pom.xml",),
    **dict.fromkeys(("gradle", "gradlew"), ("build.gradle", "build.gradle.kts")),
}
# What a program adds to a name that it is given, as in `python -m tool` or `node build`.
_ENDINGS = ("", ".py", "/__main__.py", ".js", "/index.js", ".bat", ".cmd")
_OUTPUT = re.compile(r">+\s*[^\s;&|<>()'\"`$]+")  # The command itself changes that file.
_WORD = re.compile(r"[^\s;&|<>()'\"`=]+")
_FOLDER_AFTER = ("cd", "pushd", "-C", "--prefix", "--cwd", "--directory")


def named_scripts(root: Path, command: str) -> dict[str, str]:
    """Each by its path in the project, with a digest of what it holds."""
    words = _words(command)
    folders = {root}
    for before, word in pairwise(words):
        if before in _FOLDER_AFTER:
            with suppress(OSError):
                entered = {Path(os.path.normpath(each / word)) for each in folders}
                folders |= {each for each in entered if each.is_dir()}
    names = {name for word in words for name in _spellings(word)}
    found: dict[str, str] = {}
    for place in {place for f in folders for name in names for place in _places(f, name)}:
        with suppress(OSError, ValueError):  # It is no file's name, or not one in the project.
            if place.is_file():
                found[Path(os.path.normpath(place)).relative_to(root).as_posix()] = _digest(place)
    return found


def _words(command: str) -> list[str]:
    """As the shell splits it, for names with spaces; and at every quote, for `sh -c '…'`."""
    command = _OUTPUT.sub(" ", command)
    words = _WORD.findall(command)
    with suppress(ValueError):
        lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words += lexer
    return words


def _spellings(word: str) -> Iterator[str]:
    yield from _TASK_FILES.get(Path(word).name, ())
    name = re.sub(r"^\$\{?PWD\}?/", "", word)
    module = name.partition(":")[0]  # As in `app:main` and `test_a.py::test_b`.
    for stem in filter(None, {name, module, module.replace(".", "/")}):
        yield from (stem + ending for ending in _ENDINGS)


def _places(folder: Path, name: str) -> Iterator[Path]:
    yield folder / name
    if glob.has_magic(name) and "\0" not in name:
        matches = glob.iglob(name, root_dir=folder)  # noqa: PTH207 (pathlib refuses some patterns)
        yield from (folder / match for match in islice(matches, MAX_MATCHES))


def _digest(file: Path) -> str:
    status = file.stat()
    if status.st_size > MAX_BYTES:
        return f"{status.st_size} bytes at {status.st_mtime_ns}"
    return hashlib.sha256(file.read_bytes()).hexdigest()
