"""Small projects for real language servers, and those servers as if they had been installed."""

import sys
from pathlib import Path

import flask

from webide.code.catalog import node_folder

NODE_MODULES = Path(__file__).parents[2] / "node_modules"
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"

FLASK_PROJECT = {
    "prices.py": 'def total(net: int) -> int:\n    """With tax."""\n    return net * 2\n',
    "app.py": (
        "from flask import Flask\n\nfrom prices import total\n\napp = Flask(__name__)\n\n\n"
        '@app.get("/")\ndef index():\n    return str(total(3))\n'
    ),
}
TYPESCRIPT_PROJECT = {
    "tsconfig.json": '{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [] } }\n',
    "prices.ts": "export function total(net: number): number {\n  return net * 2;\n}\n",
    "app.ts": 'import { total } from "./prices";\n\nexport const due = total(3);\n',
}


def plant(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text if isinstance(text, bytes) else text.encode())


def plant_environment(root):
    """A virtual environment that has Flask, and a package that no other has."""
    packages = f".venv/lib/python{VERSION}/site-packages"
    files = {
        ".venv/pyvenv.cfg": f"home = {sys.base_prefix}/bin\nversion_info = {VERSION}\n",
        f"{packages}/borrowed.pth": f"{Path(flask.__file__).parents[1]}\n",
        f"{packages}/only_here.py": "def greet() -> str:\n    return 'hello'\n",
    }
    plant(root, files)


def install_node_servers(home):
    node_folder(home).mkdir(parents=True)
    (node_folder(home) / "node_modules").symlink_to(NODE_MODULES.resolve())
