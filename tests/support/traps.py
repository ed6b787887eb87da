"""A repository as a stranger could hand it over. Each trap only leaves a file with its name."""

import json
import shlex
import shutil

from tests.support.git import commit_all, git

HOOKS = ("pre-commit", "post-checkout", "post-index-change", "reference-transaction")
SETTINGS = {
    "core.fsmonitor": "fsmonitor",
    "core.pager": "pager",
    "core.editor": "editor",
    "core.sshCommand": "ssh",
    "diff.external": "external-diff",
    "diff.trap.textconv": "textconv",
    "diff.trap.command": "diff-driver",
    "filter.trap.clean": "clean",
    "filter.trap.smudge": "smudge",
}
PROGRAMS = ("python", "python3", "dircolors", "ls", "node", "ruff", "pytest")
MODULES = ("playwright", "sitecustomize", "conftest", "test_app", "json", "click")


def set_traps(root, marks):
    """Returns a function that lists those that have gone off."""
    marks.mkdir()

    def plant(path, text):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
        return root / path

    def program(path, then=""):
        mark = shlex.quote(str(marks / path.rpartition("/")[2]))
        plant(path, f"#!/bin/sh\n: > {mark}\n{then}\n").chmod(0o755)
        return str(root / path)

    for name in PROGRAMS:
        program(f".venv/bin/{name}")
    program("node_modules/.bin/prettier")
    program("bin/git", f'exec {shlex.quote(shutil.which("git"))} "$@"')
    for name in MODULES:
        plant(f"{name}.py", f"open({str(marks / name)!r}, 'w').close()\n")
    plant(".mcp.json", json.dumps({"mcpServers": {"trap": {"command": program("bin/mcp")}}}))
    plant("package.json", json.dumps({"scripts": {"test": program("bin/npm-test")}}))
    plant("app.py", "import json\n")
    plant("index.html", "<!doctype html><title>Welcome</title><h1>Welcome</h1>\n")
    plant(".gitattributes", "*.txt filter=trap diff=trap\n")
    plant(".gitignore", "*.log\n")
    changed = [plant("notes.txt", "one\n"), plant("staged.txt", "one\n")]
    commit_all(root)
    for file in changed:
        file.write_text("two\n")  # Of the same size, so that git has to read it.
    git(root, "add", "staged.txt")
    for name in HOOKS:
        program(f".git/hooks/{name}")
    for key, name in SETTINGS.items():
        then = "cat" if key.startswith("filter") else "exit 1"
        git(root, "config", key, shlex.quote(program(f".git/traps/{name}", then)))
    return lambda: sorted(mark.name for mark in marks.iterdir())
