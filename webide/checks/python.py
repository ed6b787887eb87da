"""Python: does it compile, and is every name that it uses defined?

The running Python and pyflakes pass most files at once. What they refuse goes to Ruff, which knows
the newest Python's grammar and built-in names, and `# noqa`.
"""

import json
import subprocess
from collections.abc import Container
from typing import Any

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedName
from ruff import find_ruff_bin

from webide.checks.fault import Fault, last_line, quoting, shorten
from webide.checks.unreached import maybe_unreached_names, unreached_names
from webide.core.errors import WebideError
from webide.core.python_trees import parse_module, parsing

_NEWEST = "py315"
_UNDEFINED_NAME = "F821"


def check_python(text: str, name: str = "__init__.py") -> list[Fault]:
    """Under the default `name`, `__path__` is defined too."""
    tree = None
    try:
        with parsing():
            tree = parse_module(text)
            compile(text, "<checked>", "exec", dont_inherit=True)  # Finds more than the parser.
    except SyntaxError as error:
        fault = quoting(text, error.lineno, f"{type(error).__name__}: {error.msg}")
        return [fault] if tree or "\0" in text else _second_opinion(text, name, fault)
    except ValueError as error:  # A null character, before Python 3.12.
        return [Fault(None, f"SyntaxError: {error}.")]
    with parsing():  # pyflakes parses annotations that are in quotes.
        messages = Checker(tree, filename=name).messages
    if any(isinstance(each, UndefinedName) for each in messages):
        found = [each for each in _ruff(text, name) if each["code"] == _UNDEFINED_NAME]
        return _undefined_names(text, found, unreached_names(tree))
    return []


def check_stub(text: str) -> list[Fault]:
    """A stub is never run, so only its syntax can be at fault."""
    return [fault for fault in check_python(text, "__init__.pyi") if fault.kind == "syntax"]


def _second_opinion(text: str, name: str, fault: Fault) -> list[Fault]:
    findings = _ruff(text, name)
    errors = [finding for finding in findings if finding["code"] != _UNDEFINED_NAME]
    if not errors:
        return _undefined_names(text, findings, maybe_unreached_names(text))
    # Python words an error better, but it may have stopped early, at something newer than itself.
    line = min(errors[0]["location"]["row"], last_line(text))
    if fault.line and line > fault.line + 1 and _knows_line(text, name, fault.line):
        return [quoting(text, line, f"SyntaxError: {errors[0]['message']}")]
    return [fault]


def _knows_line(text: str, name: str, line: int) -> bool:
    """Whether Ruff accepts the text up to and with this line, given a body if it opens a block."""
    start = text.split("\n")[:line]
    ending = " pass" if start[-1].rstrip().endswith(":") else ""
    return all(found["code"] == _UNDEFINED_NAME for found in _ruff("\n".join(start) + ending, name))


def _undefined_names(
    text: str, findings: list[dict[str, Any]], unreached: Container[tuple[int, str]]
) -> list[Fault]:
    if "globals()" in text:
        return []  # It may define any name as it runs.
    lines = text.split("\n")
    first_use: dict[str, int] = {}
    for finding in findings:
        line, name = finding["location"]["row"], finding["message"].split("`")[1]
        if "# type: ignore" not in lines[line - 1] and (line, name) not in unreached:
            first_use.setdefault(name, line)
    return [
        Fault(line, f"`{name}` is not defined or imported.", "undefined_name")
        for name, line in first_use.items()
    ]


def _ruff(text: str, name: str) -> list[dict[str, Any]]:
    """Its findings in line order. It reads no configuration, and writes nothing."""
    options = ["--isolated", "--no-cache", "--no-fix", "--exit-zero", "--output-format=json"]
    options += [f"--target-version={_NEWEST}", f"--select={_UNDEFINED_NAME}"]
    done = subprocess.run(
        [find_ruff_bin(), "check", *options, f"--stdin-filename={name}", "-"],
        input=text.encode(),
        capture_output=True,
        check=False,
    )
    if b"overflowed its stack" in done.stderr:
        raise RecursionError
    if done.returncode:
        raise WebideError(f"Ruff failed: {shorten(done.stderr.decode(errors='replace'))}")
    findings: list[dict[str, Any]] = json.loads(done.stdout)
    return findings
