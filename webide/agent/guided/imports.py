"""A new Python file's imports: those that it forgot, and those that its project cannot supply."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from webide.agent.run import Run
from webide.checks.syntax import check_syntax
from webide.core import events
from webide.core.errors import WebideError
from webide.core.history import Step
from webide.core.outcome import Problem

_UNDEFINED = re.compile(r"`(\w+)`")


def undefined_name(problem: Problem) -> str:
    found = _UNDEFINED.match(problem.message) if problem.kind == "undefined_name" else None
    return found[1] if found else ""


def siblings(run: Run, path: str) -> dict[str, ast.Module]:
    """The modules that this request has written, by the name that `path` would import them by."""
    found = {}
    for written in map(PurePosixPath, run.journal.state.tally.last_hashes):
        if written.suffix == ".py" and str(written) != path:
            beside = written.parent == PurePosixPath(path).parent
            name = written.stem if beside else ".".join(written.with_suffix("").parts)
            with suppress(WebideError, SyntaxError, ValueError):
                found[name] = ast.parse(run.workspace.peek(str(written)))
    return found


def forgotten(path: str, text: str, modules: Mapping[str, ast.Module]) -> str:
    """Import lines for the undefined names that have one plain source."""
    sources = {name: f"import {name}" for name in (*sys.stdlib_module_names, *modules)}
    for module, tree in modules.items():
        for node in _imports_from(tree):
            sources |= {a.name: f"from {node.module} import {a.name}" for a in node.names}
        sources |= {name: f"from {module} import {name}" for name in _definitions(tree)}
    names = map(undefined_name, check_syntax(path, text))
    return "".join(sorted(f"{sources[name]}\n" for name in names if name in sources))


def add_forgotten(run: Run, step: Step) -> None:
    path = step.call.subject
    if path.endswith(".py") and (lines := forgotten(path, step.body, siblings(run, path))):
        tree = ast.parse(step.body)
        # A docstring and `__future__` must stay first.
        first = [node for node in _imports_from(tree) if node.module == "__future__"]
        last = (first or tree.body[: ast.get_docstring(tree) is not None] or [None])[-1]
        above = step.body.split("\n")[: last.end_lineno if last else 0]
        at = sum(len(line) + 1 for line in above)
        gap = "" if step.body[at:].lstrip().startswith(("import ", "from ")) else "\n\n"
        run.commit(events.BodyInserted(at=at, text=lines + gap))


def unmet(path: str, text: str, modules: Mapping[str, ast.Module]) -> list[Problem]:
    """`text` must parse."""
    problems = []
    for node in _imports_from(ast.parse(text)):
        if tree := modules.get(node.module or ""):
            bound = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name)} | {"*"}
            bound |= {n.asname or n.name for n in ast.walk(tree) if isinstance(n, ast.alias)}
            defined = list(_definitions(tree))
            for name in (a.name for a in node.names if a.name not in {*bound, *defined}):
                message = f"{node.module} has no `{name}`. It has {', '.join(defined)}."
                problems.append(
                    Problem(path=path, kind="undefined_name", message=message, line=node.lineno)
                )
    return problems


def hidden(path: str, text: str, modules: Mapping[str, ast.Module]) -> list[Problem]:
    """The shared collections that `text` imports, and then loses by reusing their names."""
    tree = ast.parse(text)
    own = set(_definitions(tree))
    return [
        Problem(
            path=path,
            kind="hidden_name",
            message=f"`{name}` is the data from {node.module}. Give the new one another name.",
        )
        for node in _imports_from(tree)
        if (source := modules.get(node.module or ""))
        for name in (each.name for each in node.names if not each.asname)
        if name in own and name in _collections(source)
    ]


def _collections(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if isinstance(value, ast.List | ast.Dict | ast.Set):
                    yield name


def _imports_from(tree: ast.Module) -> list[ast.ImportFrom]:
    return [node for node in tree.body if isinstance(node, ast.ImportFrom) and not node.level]


def _definitions(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                yield name
            case ast.ClassDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
                yield name
            case ast.Assign(targets=[ast.Name(id=name)]):
                yield name
