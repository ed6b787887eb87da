"""The command lines that Run types into a terminal: for a file, and for a project's scripts.

They are found by reading, and nothing is run here.
"""

import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from webide.core.errors import WebideError
from webide.files.workspace import Workspace

_MAX_FILES = 5_000
_MAX_DEPTH = 3
_IS_WINDOWS = os.name == "nt"
_VENV_PYTHON = "Scripts/python.exe" if _IS_WINDOWS else "bin/python"
_PROGRAMS = {".sh": "bash", ".rb": "ruby", ".php": "php", ".go": "go run", ".ps1": "pwsh"}
_PROGRAMS |= dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"), "node")
# By lock file: the package manager, and its option for another folder.
_MANAGERS = {"pnpm-lock.yaml": ("pnpm", "--dir"), "yarn.lock": ("yarn", "--cwd")}
_FLASK_APP = re.compile(
    r"^\w+ *(:.*)?= *(flask\.)?Flask\(|^def (create|make)_app\((?s:.*)\bFlask\(", re.MULTILINE
)
_HAS_MAIN = re.compile(r"^if __name__ *== *.__main__.", re.MULTILINE)
# A terminal acts on a control character, and shells disagree on a backslash in quotes.
_UNTYPABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\\\u2018-\u201b\ud800-\udfff]")


@dataclass(frozen=True)
class Script:
    name: str
    command: str
    #: What the command stands for, if it does not say so itself.
    detail: str = ""


def can_run(path: str) -> bool:
    return PurePosixPath(path).suffix in (".py", ".pyw", *_PROGRAMS)


def command_for(workspace: Workspace, path: str) -> str:
    text, file = workspace.peek(path), PurePosixPath(workspace.relative(path))
    root = workspace.root
    if file.suffix in (".py", ".pyw"):
        if makes_a_flask_app(text) and not _HAS_MAIN.search(text):
            return _flask(root, file)
        return _python_file(root, file)
    if file.suffix not in _PROGRAMS:
        raise WebideError(f"webide does not know how to run {file.name}. Use the terminal.")
    if file.suffix.endswith("ts") and (root / "node_modules/.bin/tsx").exists():
        return _line("node_modules/.bin/tsx", _argument(file))
    return _line(*_PROGRAMS[file.suffix].split(), _argument(file))


def scripts(workspace: Workspace) -> list[Script]:
    found: list[Script] = []
    for path in workspace.walk(_MAX_FILES):
        file = PurePosixPath(path)
        if len(file.parts) > _MAX_DEPTH or {"test", "tests"}.intersection(file.parts):
            continue
        try:
            if file.name == "package.json":
                found += _package_scripts(workspace, file)
            elif file.name == "__main__.py":
                found.append(Script(path, _python_file(workspace.root, file)))
            elif file.suffix == ".py" and makes_a_flask_app(workspace.peek(path)):
                found += _flask_scripts(workspace.root, file)
        except WebideError:
            continue  # One unreadable file costs only its own scripts.
    return found


def makes_a_flask_app(text: str) -> bool:
    return bool(_FLASK_APP.search(text))


def _flask_scripts(root: Path, file: PurePosixPath) -> Iterator[Script]:
    if _python(root) == "python" and (root / "requirements.txt").exists():
        python = f".venv/{_VENV_PYTHON}"
        install = _line(python, "-m", "pip", "install", "-r", "requirements.txt")
        command = _in_turn("python -m venv .venv", install, _flask(root, file, python))
        yield Script(f"Install into .venv, then start {file}", command)
    yield Script(f"Flask app: {file}", _flask(root, file))


def _package_scripts(workspace: Workspace, file: PurePosixPath) -> Iterator[Script]:
    try:
        manifest = json.loads(workspace.peek(str(file)))
        named = dict(manifest["scripts"])
    except (ValueError, LookupError, TypeError):
        return
    folders = [workspace.root / folder for folder in file.parents]
    locks = (lock for lock in _MANAGERS if any((each / lock).exists() for each in folders))
    manager, option = _MANAGERS.get(next(locks, ""), ("npm", "--prefix"))
    program = [manager, *([option, _argument(file.parent)] if file.parent.name else [])]
    has_needs = manifest.get("dependencies") or manifest.get("devDependencies")
    is_installed = any((each / "node_modules").exists() for each in folders)
    first = [_line(*program, "install")] if has_needs and not is_installed else []
    for name, text in named.items():
        if not (_UNTYPABLE.search(name) or name.startswith("-")):
            label = f"{file.parent}: {name}" if file.parent.name else name
            yield Script(label, _in_turn(*first, _line(*program, "run", name)), str(text))


def _flask(root: Path, file: PurePosixPath, python: str = "") -> str:
    app = _argument(file)
    return _line(python or _python(root), "-m", "flask", "--app", app, "run", "--debug")


def _python_file(root: Path, file: PurePosixPath) -> str:
    """A file in a package runs as a module, or its imports of that package would fail."""
    top = file.parent
    while top.name.isidentifier() and (root / top / "__init__.py").exists():
        top = top.parent
    if top == file.parent or not file.stem.isidentifier() or (top.name and _IS_WINDOWS):
        return _line(_python(root), _argument(file))
    module = ".".join(file.relative_to(top).with_suffix("").parts).removesuffix(".__main__")
    return _line(*["env", f"PYTHONPATH={top}"] * bool(top.name), _python(root), "-m", module)


def _python(root: Path) -> str:
    """Named in full, since a shell's own start-up may put another first on PATH."""
    own = (f"{name}/{_VENV_PYTHON}" for name in (".venv", "venv"))
    return next((path for path in own if (root / path).exists()), "python")


def _argument(path: PurePosixPath) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def _line(*words: str) -> str:
    if odd := next(filter(_UNTYPABLE.search, words), None):
        raise WebideError(f"{odd!r} cannot be typed into a terminal. Rename it first.")
    return " ".join(map(_for_powershell if _IS_WINDOWS else shlex.quote, words))


def _for_powershell(word: str) -> str:
    return word if re.fullmatch(r"[\w./-]+", word) else "'" + word.replace("'", "''") + "'"


def _in_turn(*commands: str) -> str:
    return ("; " if _IS_WINDOWS else " && ").join(commands)
