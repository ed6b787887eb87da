"""What writing one Python definition needs: its context, its opening, its end and its imports."""

import ast
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import PurePosixPath

from webide.agent import task_prompt
from webide.agent.literals import unfinished_python
from webide.agent.run import Run
from webide.agent.tasks import placing
from webide.agent.tasks.task import Place, Source
from webide.agent.verify.examples import is_stub
from webide.agent.verify.syntax import new_problems
from webide.context.passages import Fits, text_of
from webide.core.grammar import literal
from webide.files.lines import at_the_margin, split_lines
from webide.outlines.outline import outline
from webide.outlines.pieces import pieces_of

MOST_IMPORTS = MOST_HELPERS = 4
_AT_THE_MARGIN = re.compile(r"^(?=[^\s)\]}`#])(?:\w+\W|\W)", re.MULTILINE)
_LAST_COMMENTS = re.compile(r"^(?:#.*\n\n*)+\Z", re.MULTILINE)
_DEFINES = ("def ", "async ", "class ", "@")


def context_for(place: Place, fits: Fits) -> str:
    """The imports and definitions of its module that a function mentions, as far as they fit."""
    source, shown = place.source, list[str]()
    used = set(re.findall(r"\w+", place.text))
    others = [p for p in pieces_of(source.path, source.text) if not p.parent]
    others = [p for p in others if set(p.span).isdisjoint(place.span)]
    for piece in others:
        text = text_of(source.lines, piece.span)
        names = re.findall(r"\w+", text.rpartition("import ")[2]) if piece.kind == "import" else []
        is_wanted = used.intersection([piece.name, *names]) or (
            len(others) <= 3 and piece.kind != "statement"
        )
        if is_wanted and fits("\n".join([*shown, text])):
            shown.append(text)
    return "\n\n".join(shown)


def opening(function: str, keeps_docstring: bool) -> str:
    """Reading is faster than writing, and a model that is handed a docstring keeps it."""
    try:
        node = ast.parse(function).body[0]
    except (SyntaxError, ValueError):
        return ""
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return ""
    lines, first = split_lines(function), node.body[0]
    if keeps_docstring and ast.get_docstring(node) is not None and first.lineno > node.lineno:
        return "".join(lines[: first.end_lineno]).rstrip("\n") + "\n"
    return "".join(lines[: node.lineno - 1]) + lines[node.lineno - 1].partition("(")[0]


def is_unwritten(place: Place) -> bool:
    """Whether it is a function with no body to speak of."""
    try:
        node = ast.parse(at_the_margin(place.text)[0]).body[0]
    except (SyntaxError, ValueError, IndexError):
        return False
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and is_stub(node)


@dataclass
class DefinitionsEnd:
    """Definitions are complete at a line at the margin, unless it starts one that may follow."""

    most: int
    saw_another: bool = False  # It ended the answer where one more definition began.

    def __call__(self, text: str) -> int | None:
        found = [*_AT_THE_MARGIN.finditer(text)][-1:]
        if not found or "\n" in text[found[0].end() :]:
            return None
        above = _LAST_COMMENTS.sub("", text[: found[0].start()])  # They head what follows.
        last = [line for line in above.split("\n") if line.strip()][-1:]
        count = len(re.findall(r"(?m)^(async )?def ", above))
        if not (last and last[0][0] in " \t" and count) or unfinished_python(above):
            return None
        self.saw_another = found[0][0].startswith(_DEFINES)
        if self.saw_another and count < self.most:
            return None
        return len(above.rstrip()) + 1


def with_helpers(
    source: Source, opening: str, write: Callable[[str, DefinitionsEnd], tuple[str, bool]]
) -> tuple[str, bool]:
    """One function, and then as many of the model's next definitions as it turns out to need."""
    for most in range(1, MOST_HELPERS + 2):
        answer, is_complete = write(opening, end := DefinitionsEnd(most))
        if not (is_complete and end.saw_another and _undefined(source, source.text + answer)):
            break
        opening = f"{answer}\n\n"
    return answer, is_complete


def _undefined(source: Source, text: str) -> list[str]:
    found = new_problems(source.path, source.text, text)
    names = (re.search(r"`(\w+)`", each.message) for each in found if each.kind == "undefined_name")
    return list(dict.fromkeys(name[1] for name in names if name))


def with_imports(run: Run, source: Source, text: str) -> str:
    """A region cannot reach the top of its file, so the model is asked for each import it needs."""
    for name in _undefined(source, text)[:MOST_IMPORTS]:
        modules = _modules(run, source.path, text)
        grammar = rf"""
        root ::= " none" | " import " (module " as ")? name | " from " module " import " name
        module ::= [a-zA-Z_] [a-zA-Z0-9_.]{{0,40}}
        name ::= {literal(name)}
        """
        line = next(line for line in text.split("\n") if re.search(rf"\b{name}\b", line))
        own = {module: names for module, names in modules.items() if name in names}
        values = {"missing": name, "line": line.strip()[:200], "modules": own}
        values["imports"] = re.findall(r"(?m)^(?:from|import) .{1,80}", text)[-3:]
        statement = task_prompt.ask(run, "import", grammar, "Import:", **values)
        package = "".join(statement.split()[1:2]).partition(".")[0]
        if package in modules or package in _installed():
            text = placing.merged(Source(source.path, text), statement + "\n", None)
    return text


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
