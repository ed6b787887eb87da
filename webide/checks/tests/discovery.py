"""Lists a project's tests by reading them. Nothing is run, so it needs no trust.

A test whose name is computed is known only once it has run.
"""

import ast
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from webide.checks.tests import javascript, pytest_suite
from webide.core.errors import WebideError
from webide.core.python_trees import parse_module
from webide.files.workspace import Workspace
from webide.outlines.languages.javascript import Dialect, parse
from webide.processes.listing import MAX_FILES

if TYPE_CHECKING:
    from tree_sitter import Node

_GROUPS, _CASES = {"describe", "suite"}, {"test", "it"}
_MODIFIERS = {"only", "skip", "todo", "concurrent", "sequential", "fails", "failing"}
_DIALECTS: dict[str, Dialect] = dict.fromkeys((".ts", ".mts", ".cts"), "typescript")
_DIALECTS[".tsx"] = "tsx"


@dataclass(frozen=True)
class FoundTest:
    #: As a `TestResult` has it. A file whose tests cannot be told apart is its own id.
    id: str
    file: str
    line: int


def find(workspace: Workspace) -> list[FoundTest]:
    def read(path: str) -> str:
        try:
            return workspace.peek(path)
        except WebideError:
            return ""

    paths = workspace.walk(MAX_FILES)
    files = [p for p in pytest_suite.find_tests(paths, read) if pytest_suite.is_test_file(p)]
    scripts = []
    for package in javascript.find_packages(paths, read):
        if package.words[:1] in (["vitest"], ["jest"]) or "--test" in package.words:
            inside = (package.prefix + path for path in package.files)
            files += filter(_holds_javascript_tests, inside)
        else:
            manifest = f"{package.prefix}package.json"
            scripts.append(FoundTest(f"{manifest}::npm test", manifest, 1))
    files = sorted(path for path in files if not path.endswith("conftest.py"))
    return [test for path in files for test in _tests_in(path, read(path))] + scripts


def _holds_javascript_tests(path: str) -> bool:
    lies_with_tests = "/__tests__/" in f"/{path}" and javascript.SOURCE.fullmatch(path)
    return bool(lies_with_tests) or javascript.is_test_file(path)


@lru_cache(maxsize=2_000)
def _tests_in(path: str, text: str) -> Sequence[FoundTest]:
    try:
        if path.endswith(".py"):
            with warnings.catch_warnings(action="ignore"):
                found = dict(_python(parse_module(text).body, path))
        else:
            source = text.encode(errors="replace")
            root = parse(source, _DIALECTS.get(Path(path).suffix, "javascript"))
            found = dict(_javascript(root, path))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        found = {}
    return [FoundTest(id, path, line) for id, line in (found or {path: 1}).items()]


def _python(body: list[ast.stmt], parent: str) -> Iterator[tuple[str, int]]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            bases = "".join(map(ast.unparse, node.bases))
            if node.name.startswith("Test") or "Test" in bases:
                yield from _python(node.body, f"{parent}::{node.name}")
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            is_fixture = "fixture" in "".join(map(ast.unparse, node.decorator_list))
            if node.name.startswith("test") and not is_fixture:
                yield f"{parent}::{node.name}", node.lineno


def _javascript(node: "Node", parent: str) -> Iterator[tuple[str, int]]:
    for child in node.named_children:
        callee = child.child_by_field_name("function") if child.type == "call_expression" else None
        name, *modifiers = _text(callee).partition("(")[0].split(".")
        arguments = child.child_by_field_name("arguments")
        if not arguments or name not in _GROUPS | _CASES:
            yield from _javascript(child, parent)
        elif _MODIFIERS.issuperset(modifiers) and (title := _title(arguments)):
            if name in _CASES:
                yield f"{parent}::{title}", child.start_point.row + 1
            else:
                yield from _javascript(arguments, f"{parent}::{title}")


def _title(arguments: "Node") -> str:
    """Nothing unless the first argument is plain text."""
    first = arguments.named_child(0) if arguments.named_child_count else None
    if not first or first.type not in ("string", "template_string"):
        return ""
    is_plain = all(part.type == "string_fragment" for part in first.named_children)
    return _text(first)[1:-1] if is_plain else ""


def _text(node: "Node | None") -> str:
    return node.text.decode(errors="replace") if node and node.text else ""
