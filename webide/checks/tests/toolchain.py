"""Which Python and which Node a project means, and the folders that they need to read."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from webide.processes.sandbox import Sandbox

GUEST = Path(__file__).with_name("guest")
NO_NODE = "Node.js is not installed."

# The first entry of the path is the project, whose json.py must not run outside the sandbox.
_ASK_PYTHON = """import sys
sys.path = [path for path in sys.path if path]
import importlib.util, json, site
is_fit = sys.version_info >= (3, 11) or (
    sys.version_info >= (3, 8) and importlib.util.find_spec("pytest")
)
facts = [sys.executable, sys.prefix, sys.base_prefix, site.USER_BASE, sys.path]
print(json.dumps(facts) if is_fit else "")
"""


@dataclass(frozen=True)
class Toolchain:
    program: Path
    folders: list[Path]
    environment: dict[str, str] = field(default_factory=dict)


def python_for(sandbox: Sandbox) -> Toolchain:
    """The project's environment, else the Python on PATH, else the one that runs webide."""
    root = sandbox.root
    found = _in_project(sandbox) or _on_path(root, os.environ.get("PATH", "")) or _webides()
    # The copy comes first on the import path, ahead of any installed form of the project.
    has_src = "src/__init__.py" not in sandbox.files
    imported = [GUEST, sandbox.folder, *([sandbox.folder / "src"] if has_src else [])]
    environment = found.environment | {
        "PATH": sandbox.path_with(found.program.parent),
        "PYTHONPATH": os.pathsep.join(map(str, imported)),
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
        # So that candidates which agree also print their sets in the same order.
        "PYTHONHASHSEED": "0",
        "WEBIDE_ROOT": str(root),
        "WEBIDE_COPY": str(sandbox.folder),
    }
    outside = [folder for folder in found.folders if not folder.is_relative_to(root)]
    return Toolchain(found.program, [GUEST, *outside, *_installation(found.program)], environment)


def node_for(sandbox: Sandbox) -> Toolchain | None:
    program = _real_node(os.environ.get("PATH", ""))
    if program is None:
        return None
    environment = {
        "PATH": sandbox.path_with(sandbox.folder / "node_modules" / ".bin", program.parent),
        "CI": "1",
        "npm_config_update_notifier": "false",
        "npm_config_offline": "true",
    }
    return Toolchain(program, [GUEST, *_installation(program)], environment)


def _in_project(sandbox: Sandbox) -> Toolchain | None:
    """Found without running it, since starting a Python runs what its environment holds."""
    usual = {".venv": 0, "venv": 1}
    names = sorted(sandbox.listing.environments, key=lambda n: (n.count("/"), usual.get(n, 2), n))
    for folder in (sandbox.root / name for name in names):
        for program in (
            folder / "bin/python",
            folder / "Scripts/python.exe",
            folder / "python.exe",
        ):
            if program.exists():
                return Toolchain(program, _named_by_pth_files(folder))
    return None


def _named_by_pth_files(environment: Path) -> list[Path]:
    folders = []
    for file in environment.glob("lib/*/site-packages/*.pth"):
        with suppress(OSError):
            lines = file.read_text("utf-8", "replace").splitlines()
            folders += [Path(line) for line in lines if Path(line).is_absolute()]
    return folders


@lru_cache(maxsize=16)
def _on_path(root: Path, path: str) -> Toolchain | None:
    """Asked, because what is on PATH is often a version manager's script."""
    found = shutil.which("python", path=path) or shutil.which("python3", path=path)
    answer = _ask([found, "-E", "-c", _ASK_PYTHON], root) if found else ""
    if not answer:
        return None
    program, prefix, base, user_base, imported = json.loads(answer.splitlines()[-1])
    folders = [Path(prefix, "pyvenv.cfg"), Path(prefix, "bin"), Path(prefix, "lib")]
    folders += [Path(base, "lib"), *map(Path, imported)]
    return Toolchain(Path(program), folders, {"PYTHONUSERBASE": user_base})


def _webides() -> Toolchain:
    return Toolchain(Path(os.path.realpath(sys.executable)), [Path(sys.base_prefix, "lib")])


@lru_cache(maxsize=16)
def _real_node(path: str) -> Path | None:
    found = shutil.which("node", path=path)
    answer = _ask([found, "-p", "process.execPath"], GUEST) if found else ""
    return Path(answer) if answer else None


def _ask(command: list[str], folder: Path) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.check_output(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            timeout=20,
        ).strip()
    return ""


def _installation(program: Path) -> list[Path]:
    """The programs and libraries beside it, and beside each link on the way to it.

    Not the folder above them, which may be ~/.local.
    """
    steps = [program]
    while steps[-1].is_symlink() and len(steps) < 20:
        steps.append(Path(os.path.normpath(steps[-1].parent / steps[-1].readlink())))
    return [folder for step in steps for folder in (step.parent, step.parent.parent / "lib")]
