"""A region cannot reach the top of its file, so the model is asked for each import it needs."""

import json
import re
import sys
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import PurePosixPath

from webide.agent import task_prompt
from webide.agent.run import Run
from webide.agent.tasks import placing
from webide.agent.tasks.task import Source
from webide.agent.verify.syntax import new_problems
from webide.core.grammar import literal, one_of
from webide.outlines.outline import outline

MOST_IMPORTS = 4
_ANY_MODULE = 'word ("." word)? ("." word)? ("." word)?'
_WHO_HAS = """
import importlib, json, sys
modules, names = json.load(sys.stdin)
for module in modules:
    try:
        loaded = importlib.import_module(module)
    except BaseException:
        continue
    for name in names:
        if hasattr(loaded, name):
            print("\\nhas", module, name)
"""


def undefined(source: Source, text: str) -> list[str]:
    found = new_problems(source.path, source.text, text)
    names = (re.search(r"`(\w+)`", each.message) for each in found if each.kind == "undefined_name")
    return list(dict.fromkeys(name[1] for name in names if name))


def with_imports(run: Run, source: Source, text: str) -> str:
    missing = undefined(source, text)[:MOST_IMPORTS]
    modules = _modules(run, source.path, text) if missing else {}
    for module, name in _offered_by_libraries(run, text, missing):
        modules.setdefault(module, []).append(name)
    for name in missing:
        own = {module: names for module, names in modules.items() if name in names}
        # Left free, a small model says "none" even of a name that it is shown.
        alias = '(module " as ")? ' * (f"{name}." in text)  # Or any name could be made a module.
        plain = f'" none" | " import " {alias}name | ' * (not own)
        grammar = rf"""
        root ::= {plain}" from " module " import " name
        module ::= {one_of(list(own)) if own else _ANY_MODULE}
        word ::= [a-zA-Z_] [a-zA-Z0-9_]{{0,30}}
        name ::= {literal(name)}
        """
        line = next(line for line in text.split("\n") if re.search(rf"\b{name}\b", line))
        values = {"missing": name, "line": line.strip()[:200], "modules": own}
        values["imports"] = re.findall(r"(?m)^(?:from|import) .{1,80}", text)[-3:]
        statement = task_prompt.ask(run, "import", grammar, "Import:", **values)
        package = "".join(statement.split()[1:2]).partition(".")[0]
        is_known = package in modules or package in _installed()
        if is_known and (own or not _is_made_up(run, statement, package)):
            text = placing.merged(Source(source.path, text), statement + "\n", None)
    return text


def _is_made_up(run: Run, statement: str, package: str) -> bool:
    """A name that its library lacks would stop the whole file from loading, and hide the cause."""
    if not (statement.startswith("from ") and package in _installed() and run.may_run_checks()):
        return False
    return "cannot import name" in run.bench.run_python({}, statement).stderr


def _offered_by_libraries(run: Run, text: str, names: list[str]) -> list[list[str]]:
    """Each module that the text takes other names from, with a missing one that it has."""
    modules = [*dict.fromkeys(re.findall(r"(?m)^from (\w[\w.]*) import", text))]
    # A library also has the standard modules that it uses, and `datetime` has a `time`.
    names = [each for each in names if each not in sys.stdlib_module_names]
    if not (modules and names and run.may_run_checks()):
        return []
    done = run.bench.run_python({}, _WHO_HAS, stdin=json.dumps([modules, names]))
    found = re.findall(r"(?m)^has (\S+) (\S+)$", done.stdout)
    return [[module, name] for module, name in found if module in modules]


@cache
def _installed() -> frozenset[str]:
    """Here, which a project without an environment borrows. Nothing is imported to find out."""
    return sys.stdlib_module_names.union(packages_distributions())


def _modules(run: Run, path: str, text: str) -> dict[str, list[str]]:
    """Those beside the file with what they define, and the libraries that they or it import."""
    modules: dict[str, list[str]] = {}
    texts = [text]
    for other in map(PurePosixPath, run.paths):
        if (
            other.suffix == ".py"
            and other.parent == PurePosixPath(path).parent
            and str(other) != path
        ):
            texts.append(run.peek(str(other)))
            modules[other.stem] = [each.name for each in outline(str(other), texts[-1])]
    imported = re.findall(r"(?m)^(?:from|import) (\w+)", "\n".join(texts))
    return {name: [] for name in imported} | modules
