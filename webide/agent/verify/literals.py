"""The values that stand in a text as written, and the calls that it gives as examples."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from webide.core.python_trees import parse_expression

_START = re.compile(r"""(?<![\w.'"])(?:[\[({'"]|-?\.?\d|(?:[Tt]rue|[Ff]alse|None|null)\b)""")
_END = re.compile(r"""[\])}'"]|\w\b(?!\.\d)""")
_RESULT = re.compile(r"\b(?:output|result|returns?)\b|->|=>", re.IGNORECASE)
_SPELLINGS = {"true": True, "false": False, "null": None}
LONGEST_VALUE = 400


@dataclass(frozen=True)
class Example:
    call: str  # Python, such as `total([1, 2])`.
    result: str | None = None  # A literal. Without one, the call is only an input to try.
    # It held before the change, so the user may have quoted it as the fault or as what must stay.
    is_unsure: bool = False


def values_in(text: str) -> list[str]:
    """Each as a Python literal, in order. What is inside one is not listed again."""
    found, done = [], 0
    for start in _START.finditer(text):
        if start.start() < done:
            continue
        for end in _END.finditer(text, start.start(), start.start() + LONGEST_VALUE):
            if (value := _literal(text[start.start() : end.end()])) is not None:
                found.append(value)
                done = end.end()
                break
    return found


def examples_in(text: str, name: str) -> list[Example]:
    """Calls of `name` on literals that are followed by one value, whatever stands between."""
    return list(dict.fromkeys(_examples(text.split("\n"), name)))


def loose_examples_in(text: str, name: str, parameters: Sequence[str]) -> list[Example]:
    """Those that give each parameter its value by name, or else leave the quotes off a word.

    One alone may be only a manner of speaking, so it takes two.
    """
    lines = [line for line in text.split("\n") if line.strip()]

    def quoted(found: re.Match[str]) -> str:
        return found[0] if found[1] in parameters else f"{name}({found[1]!r})"

    spelled = [re.sub(rf"\b{re.escape(name)}\(([^\W\d]\w*)\)", quoted, line) for line in lines]
    ways = _by_parameter(lines, name, parameters), _examples(spelled, name)
    return next((found for each in ways if len(found := list(dict.fromkeys(each))) > 1), [])


def _by_parameter(lines: list[str], name: str, parameters: Sequence[str]) -> Iterator[Example]:
    """The result is the one value after its mark, on that line or at the start of the next."""
    for line, below in pairwise([*lines, ""]):
        labels = [re.compile(rf"\b{re.escape(each)} ?[=:] ?") for each in parameters]
        ends = (found.end() for label in labels if (found := label.search(line)))
        if not (starts := [end for end in ends if _START.match(line, end)]):
            continue
        inputs = [value for start in starts for value in values_in(line[start:])[:1]]
        said = _RESULT.search(line, max(starts)) or _RESULT.match(below.lstrip())
        results = values_in(said.string[said.end() :]) if said else []
        if len(inputs) == len(parameters) and len(results) == 1:
            yield Example(f"{name}({', '.join(inputs)})", results[0])


def _examples(lines: list[str], name: str) -> Iterator[Example]:
    for number, line in enumerate(lines):
        found = re.match(rf"[^(]*?(?<![\w.])(?={re.escape(name)} ?\()", line)
        if not found or not (split := _split_call(line[found.end() :], name)):
            continue
        call, rest = split
        if re.search(r"\w\(|[<!]=", rest):  # It is compared with something that is no value.
            continue
        values = values_in(rest)
        if not values and ">>>" in line and not rest.partition("#")[0].strip():
            shown = _literal("".join(lines[number + 1 : number + 2]).strip())
            values = [shown] if shown else []
        elif len(values) > 1:
            values = values_in(re.split(r"\s#\s", rest.lstrip(" #"))[0])
        if len(values) == 1:
            yield Example(call, values[0])


def _split_call(text: str, name: str) -> tuple[str, str] | None:
    for closing in re.finditer(r"\)", text):
        try:
            node = parse_expression(text[: closing.end()]).body
        except (SyntaxError, ValueError):
            continue
        if not isinstance(node, ast.Call):
            return None
        values = [_literal(ast.unparse(each)) for each in node.args]
        named = {each.arg: _literal(ast.unparse(each.value)) for each in node.keywords}
        if None in (*values, *named, *named.values()):
            return None
        arguments = [*map(str, values), *(f"{key}={value}" for key, value in named.items())]
        return f"{name}({', '.join(arguments)})", text[closing.end() :]
    return None


class _Respelled(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_SPELLINGS[node.id]) if node.id in _SPELLINGS else node


def _literal(source: str) -> str | None:
    try:
        return repr(ast.literal_eval(_Respelled().visit(parse_expression(source))))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None
