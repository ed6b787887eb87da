"""Which server reads which files, and where its program is.

The built-in servers come from webide's own installation or from PATH, never from the project.
"""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from ty import find_ty_bin

from webide.core.errors import WebideError
from webide.settings import Settings
from webide.settings.code import parse_servers

NODE_PACKAGES = (
    "typescript@5",
    "typescript-language-server@4",
    "vscode-langservers-extracted@4",
    "prettier@3",
)
INSTALL_SECONDS = 600

_LANGUAGE_IDS = {
    **dict.fromkeys(("py", "pyi", "pyw"), "python"),
    **dict.fromkeys(("js", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
    **{"jsx": "javascriptreact", "tsx": "typescriptreact", "htm": "html", "rs": "rust"},
    **{"rb": "ruby", "cs": "csharp", "kt": "kotlin", "sh": "shellscript", "yml": "yaml"},
    **{"h": "c", "cc": "cpp", "hpp": "cpp", "md": "markdown"},
}


@dataclass(frozen=True)
class Kind:
    """A language server, before it is started."""

    name: str
    extensions: tuple[str, ...]
    command: tuple[str, ...]
    options: Mapping[str, Any] = field(default_factory=dict, compare=False)
    # The servers for markup and data take templates and dialects for faults. The parsers do not.
    diagnoses: bool = True
    needs_node: bool = False


def _of_vscode(name: str, *extensions: str, **options: Any) -> Kind:
    command = (f"vscode-{name.lower()}-language-server", "--stdio")
    return Kind(name, extensions, command, options, diagnoses=False, needs_node=True)


# Their options keep them from fetching types and schemas from the network.
_NODE_KINDS = (
    Kind(
        "JavaScript and TypeScript",
        ("js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"),
        ("typescript-language-server", "--stdio"),
        {"disableAutomaticTypingAcquisition": True, "tsserver": {"useSyntaxServer": "never"}},
        needs_node=True,
    ),
    _of_vscode("HTML", "html", "htm"),
    _of_vscode("CSS", "css", "scss", "less"),
    _of_vscode("JSON", "json", "jsonc", handledSchemaProtocols=["file"]),
)


def extension(path: str) -> str:
    return PurePosixPath(path).suffix[1:].lower()


def language_id(path: str) -> str:
    return _LANGUAGE_IDS.get(extension(path), extension(path))


def kinds(settings: Settings) -> list[Kind]:
    """The user's come first, and so take the place of a built-in one."""
    if not settings.language_servers:
        return []
    own = [
        Kind(Path(command[0]).name, extensions, command)
        for extensions, command in parse_servers(settings.other_language_servers or "")
    ]
    return [*own, Kind("Python", ("py", "pyi", "pyw"), (find_ty_bin(), "server")), *_NODE_KINDS]


def node_folder(home: Path) -> Path:
    return home / "language-servers"


def find_program(name: str, home: Path) -> str | None:
    installed = node_folder(home) / "node_modules" / ".bin"
    return shutil.which(name, path=installed) or shutil.which(os.path.expanduser(name))  # noqa: PTH111


def options_for(kind: Kind, program: str) -> Mapping[str, Any]:
    """Left to choose, the TypeScript server would run the project's compiler and its plug-ins."""
    if "tsserver" not in kind.options:
        return kind.options
    folders = Path(program).resolve().parents
    beside = (each / "node_modules/typescript/lib/tsserver.js" for each in folders)
    if found := next((each for each in beside if each.is_file()), None):
        return {**kind.options, "tsserver": {**kind.options["tsserver"], "path": str(found)}}
    return kind.options


def install_node_servers(home: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise WebideError("These language servers need Node.js. Install it, and try again.")
    folder = node_folder(home)
    folder.mkdir(parents=True, exist_ok=True)
    options = ["--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund"]
    try:
        done = subprocess.run(
            [npm, "install", *options, "--loglevel=error", *NODE_PACKAGES],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise WebideError("npm did not finish in ten minutes. Is the network up?") from None
    if done.returncode:
        raise WebideError(f"npm could not install them: {done.stderr.strip()[:400]}")
