"""The shell that runs commands, and the environment that it is given."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

# Nobody is at a terminal: no prompt, no colour, and no output held back in a buffer.
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "NO_COLOR": "1",
    "TERM": "dumb",
    "PYTHONUNBUFFERED": "1",
    "PYTHONIOENCODING": "utf-8",
    # Vim, unlike other editors, waits even with no input. This lets its `-c` commands run first.
    "VIMINIT": "set nocompatible nomore | autocmd VimEnter * cquit",
}
# An editor that leaves the text as it is. These outrank a program's own settings, such as git's.
_EDITORS = (
    *("EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "HGEDITOR", "SVN_EDITOR"),
    *("GH_EDITOR", "JJ_EDITOR", "KUBE_EDITOR", "PSQL_EDITOR", "SYSTEMD_EDITOR"),
)
_PAGERS = ("PAGER", "GIT_PAGER", "MANPAGER", "GH_PAGER", "AWS_PAGER", "PSQL_PAGER", "BAT_PAGER")
_UNATTENDED |= dict.fromkeys(_EDITORS, "true") | dict.fromkeys(_PAGERS, "cat")
_SKIP_CURRENT_FOLDER = "NoDefaultCurrentDirectoryInExePath"  # Windows looks there first.
_as_launched: dict[str, str | None] = {}


def find_no_program_in_current_folder() -> None:
    """It is often the project. Commands and terminals still get the user's own search path."""
    entries = os.get_exec_path()
    safe = {_SKIP_CURRENT_FOLDER.upper(): "1"} if os.name == "nt" else {}
    if (absolute := [entry for entry in entries if Path(entry).is_absolute()]) != entries:
        safe["PATH"] = os.pathsep.join(absolute)
    for name, value in safe.items():
        _as_launched.setdefault(name, os.environ.get(name))
        os.environ[name] = value


def describe_system() -> tuple[str, str]:
    """The names of the operating system and of the shell that `start` uses."""
    system = platform.system()
    return "macOS" if system == "Darwin" else system, Path(_shell()).name


def start(command: str, root: Path) -> "subprocess.Popen[bytes]":
    """Starts the command in a process group of its own, with both outputs on one pipe."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        arguments = f'"{_shell()}" /d /s /c "{command}"'
    else:
        flags = 0
        arguments = [_shell(), "-c", command]
    return subprocess.Popen(
        arguments,
        cwd=root,
        env=environment(root) | _UNATTENDED,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,
        creationflags=flags,
    )


def interactive() -> list[str]:
    """The command line of the user's own shell, for a terminal."""
    system = platform.system()
    if system == "Windows":
        return [shutil.which("pwsh") or "powershell.exe", "-NoLogo"]
    # macOS sets PATH in the profile, which only a login shell reads.
    return [os.environ.get("SHELL") or _shell(), *(["-l"] if system == "Darwin" else [])]


def _shell() -> str:
    # Not the login shell: models write bash, which fish and nushell do not run.
    if platform.system() == "Windows":
        return os.environ.get("COMSPEC", "cmd.exe")
    return shutil.which("bash") or "/bin/sh"


def environment(root: Path) -> dict[str, str]:
    """The user's environment, less webide's own variables, any of which may be a secret."""
    inherited = {
        name: value
        for name, value in {**os.environ, **_as_launched}.items()
        if value is not None and not name.startswith("WEBIDE_")
    }
    path = inherited.get("PATH", os.defpath)
    if folder := _python_folder(root, path):
        path = folder + os.pathsep + path
    return inherited | {"PATH": path}


def _python_folder(root: Path, path: str) -> str | None:
    """A folder to put first on PATH, so that `python` is the one that the user would mean."""
    for name in (".venv", "venv"):
        scripts = str(root / name / ("Scripts" if os.name == "nt" else "bin"))
        if shutil.which("python", path=scripts):
            return scripts
    found = shutil.which("python", path=path)
    # Windows ships a `python` in WindowsApps that only opens its store.
    if found and "WindowsApps" not in found:
        return None
    if os.name == "nt":
        return sys.base_prefix
    return _alias_folder(shutil.which("python3", path=path) or sys.executable).name


@cache  # Which also keeps the folder until exit.
def _alias_folder(python: str) -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="webide-python-")
    # A script, since macOS's python3 and virtual environments both misbehave behind a link.
    alias = Path(folder.name, "python")
    alias.write_text(f'#!/bin/sh\nexec {shlex.quote(python)} "$@"\n', encoding="utf-8")
    alias.chmod(0o755)
    return folder
