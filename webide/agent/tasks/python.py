"""What writing one Python definition needs: its context, its opening and its end."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass

from webide.agent.literals import unfinished_python
from webide.agent.tasks.imports import undefined
from webide.agent.tasks.task import Place, Source
from webide.agent.verify.examples import is_stub
from webide.context.passages import Fits, text_of
from webide.core.python_trees import parse_module
from webide.files.lines import at_the_margin, split_lines
from webide.outlines.pieces import pieces_of

MOST_HELPERS = 4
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
        node = parse_module(function).body[0]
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
        node = parse_module(at_the_margin(place.text)[0]).body[0]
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
    source: Source,
    opening: str,
    write: Callable[[str, DefinitionsEnd], tuple[str, bool]],
    old: str = "",
) -> tuple[str, bool]:
    """One function, and then as many of the model's next definitions as it turns out to need.

    After a mere copy of the `old` one, the change is still to come.
    """
    for most in range(1, MOST_HELPERS + 2):
        answer, is_complete = write(opening, end := DefinitionsEnd(most))
        needs_more = answer.strip() == old.strip() or undefined(source, source.text + answer)
        if not (is_complete and end.saw_another and needs_more):
            break
        opening = f"{answer}\n\n"
    return answer, is_complete
