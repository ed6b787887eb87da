"""The names in a module that Python may never look up, so that an undefined one is no error."""

import ast
import re
from collections.abc import Iterable, Iterator


def unreached_names(tree: ast.Module) -> set[tuple[int, str]]:
    """Each with its line: those in lazy annotations, and in code for other versions of Python."""
    is_lazy = any(
        isinstance(node, ast.ImportFrom)
        and node.module == "__future__"
        and any(alias.name == "annotations" for alias in node.names)
        for node in tree.body
    )
    switches = {"TYPE_CHECKING", "version_info"}
    for node in tree.body:
        if isinstance(node, ast.Assign) and "version_info" in _words(node.value):
            switches.update(*map(_words, node.targets))
    parts = (part for node in ast.walk(tree) for part in _unreached(node, is_lazy, switches))
    return {name for part in parts for name in _names(part)}


def maybe_unreached_names(text: str) -> set[tuple[int, str]]:
    """For a module too new to be parsed here: those in quotes, or all if it has such code."""
    has_such = re.search(
        "TYPE_CHECKING|version_info|(Import|NotFound)Error|import annotations", text
    )
    return {
        (number, name)
        for number, line in enumerate(text.split("\n"), 1)
        for part in ([line] if has_such else re.split("[\"']", line)[1::2])
        for name in re.findall(r"\w+", part)
    }


def _unreached(node: ast.AST, is_lazy: bool, switches: set[str]) -> Iterable[ast.AST]:
    match node:
        case (
            ast.arg(annotation=ast.expr() as annotation)
            | ast.AnnAssign(annotation=annotation)
            | ast.FunctionDef(returns=ast.expr() as annotation)
            | ast.AsyncFunctionDef(returns=ast.expr() as annotation)
        ):
            quoted = (each for each in ast.walk(annotation) if isinstance(each, ast.Constant))
            return [annotation] if is_lazy else quoted
        case ast.If() if switches & _words(node.test):
            return [*node.body, *node.orelse]
        case ast.ExceptHandler(type=ast.Name("ImportError" | "ModuleNotFoundError")):
            return node.body
    return ()


def _names(part: ast.AST) -> Iterator[tuple[int, str]]:
    for node in ast.walk(part):
        if isinstance(node, ast.Name):
            yield node.lineno, node.id
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from ((node.lineno, word) for word in re.findall(r"\w+", node.value))


def _words(node: ast.AST) -> set[str]:
    return {getattr(each, "id", "") or getattr(each, "attr", "") for each in ast.walk(node)} - {""}
