"""What a Python function is tried on: the user's examples, and inputs like them."""

import ast
import random
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from webide.agent import task_prompt
from webide.agent.run import Run
from webide.agent.verify.literals import Example, examples_in, loose_examples_in, values_in
from webide.agent.verify.verdict import Change
from webide.context.passages import both_ends
from webide.context.request import without_item_numbers
from webide.core.grammar import literal, one_of
from webide.core.python_trees import parse_expression, parse_module

USUALLY_TRANSCRIBED = 3
MOST_RULED_OUT = 2
MOST_VALUES = 40
NEAR_LINES = 4  # An example's values stand within this many lines of each other.
VARIANTS = 12
_LITERAL_RULES = r"""
value ::= simple | "[" (simple (", " simple){0,5})? "]" | "{" text ": " simple "}"
simple ::= "-"? [0-9]{1,6} ("." [0-9]{1,3})? | text | "True" | "False"
text ::= "\"" [^"\\\n]{0,40} "\""
"""


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[str, ...]  # Those that a call must give.
    docstring: str  # As it was before the change: one that the model wrote is no evidence.
    is_new: bool  # It had no body to speak of.


def is_stub(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return all(
        isinstance(each, ast.Pass | ast.Raise)
        or (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        for each in node.body
    )


def changed_functions(change: Change, path: str) -> list[Function]:
    old = _functions(change.origin(path) or "")
    return [
        _described(node, old.get(name))
        for name, node in _functions(change.after[path]).items()
        if name not in old or ast.dump(old[name]) != ast.dump(node)
    ]


def function_in(text: str, name: str) -> Function | None:
    node = _functions(text).get(name)
    return _described(node, node) if node else None


def _described(node: ast.FunctionDef, before: ast.FunctionDef | None) -> Function:
    given = [*node.args.posonlyargs, *node.args.args]
    needed = tuple(each.arg for each in given[: len(given) - len(node.args.defaults)])
    docstring = ast.get_docstring(before) if before else None
    return Function(node.name, needed, docstring or "", not before or is_stub(before))


def _functions(text: str) -> dict[str, ast.FunctionDef]:
    try:
        return {
            each.name: each for each in parse_module(text).body if isinstance(each, ast.FunctionDef)
        }
    except (SyntaxError, ValueError):
        return {}


def documented(run: Run, function: Function) -> list[Example]:
    written = examples_in(function.docstring, function.name)
    if written or not function.is_new or ">>>" in function.docstring:
        return written
    loose = loose_examples_in(function.docstring, function.name, function.parameters)
    return loose or transcribed(run, function, function.docstring)


def transcribed(
    run: Run, function: Function, source: str, wrong: Collection[object] = ()
) -> list[Example]:
    """The model can only choose among the values that stand in the source. No result is `wrong`."""
    source = both_ends(source, run.budget.within(run.budget.window // 3))
    unnumbered = without_item_numbers(source)
    values = values_in(unnumbered)
    results = [value for value in values if value not in wrong]
    count = len(function.parameters)
    # A text is full of "true" and "none", and they are seldom what goes in.
    inputs = [value for value in values if value not in ("True", "False", "None")]
    if not (count and inputs and results) or len(values) <= count:
        return []
    arguments = ' ", " '.join(["input"] * count)
    most = max(USUALLY_TRANSCRIBED, source.count(f"{function.name}("))
    grammar = "\n".join(
        [
            f'root ::= " none" | example{{1,{most}}}',
            f'example ::= "\\n" {literal(function.name + "(")} {arguments} ") == " value',
            f"input ::= {one_of(list(dict.fromkeys(inputs))[-MOST_VALUES:])}",
            f"value ::= {one_of(list(dict.fromkeys(results))[-MOST_VALUES:])}",
        ]
    )
    answer = task_prompt.ask(
        run, "examples", grammar, "Examples:", function=function, source=source
    )
    found = examples_in(answer, function.name)
    standing = [each for each in found if _stands_in(each, unnumbered)]
    used_twice = {each.result for each in found} - {*wrong}
    if standing or not used_twice or len(wrong) >= MOST_RULED_OUT:
        return standing
    return transcribed(run, function, source, {*wrong, *used_twice})


def _stands_in(example: Example, source: str) -> bool:
    """Each value is used up, so that one mention cannot serve as both input and result."""
    lines = source.split("\n")
    for first in range(len(lines)):
        near = values_in("\n".join(lines[first : first + NEAR_LINES]))
        with suppress(ValueError):
            for value in _arguments(example.call):
                near.remove(repr(value))
            near.remove(example.result or "")
            return True
    return False


def ordinary_inputs(run: Run, function: Function, words: str) -> list[Example]:
    """The model's own, so they can only rank candidates."""
    arguments = ' ", " '.join(["value"] * len(function.parameters))
    grammar = (
        f'root ::= ("\\n" {literal(function.name + "(")} {arguments} ")"){{2}}{_LITERAL_RULES}'
    )
    source = both_ends(function.docstring or words, run.budget.within(run.budget.window // 6))
    calls = task_prompt.ask(run, "inputs", grammar, "Calls:", function=function, source=source)
    return [Example(call) for call in calls.splitlines() if _arguments(call)]


def variants(examples: list[Example]) -> list[Example]:
    """Inputs near the examples', on which candidates that pass those may still differ."""
    chance, calls = random.Random(0), []
    for example in (examples * VARIANTS)[:VARIANTS]:
        if values := [_varied(each, chance) for each in _arguments(example.call)]:
            calls.append(f"{example.call.partition('(')[0]}({', '.join(map(repr, values))})")
    return [Example(call) for call in dict.fromkeys(calls)]


def _arguments(call: str) -> list[object]:
    try:
        node = parse_expression(call).body
        return list(map(ast.literal_eval, node.args)) if isinstance(node, ast.Call) else []
    except (SyntaxError, ValueError):
        return []


def _varied(value: object, chance: random.Random) -> object:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value + chance.randint(0, 9)
    if isinstance(value, str | list | tuple) and value:
        cut = chance.randrange(len(value))
        longer = value + value[cut:]  # type: ignore[operator]
        return chance.choice([value[::-1], value[cut:], value[: cut + 1], longer])
    return value
