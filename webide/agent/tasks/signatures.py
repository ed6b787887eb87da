"""The functions that the user spelled out for a new Python module, as `name(parameters)`.

A small model likes to wrap them in a class of its own, or to leave one out.
"""

import ast
import builtins
import math
import re
from collections.abc import Iterable
from contextlib import suppress

from webide.agent.tasks.ranking import stems
from webide.agent.tasks.task import Candidate
from webide.agent.tasks.wording import LACKS
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.core.python_trees import parse_module

_SIGNATURE = re.compile(r"(?<![\w.])(\w+)\((?!self\b)[^()\n]{0,200}\)")
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef


def spelled_out(text: str, words: str) -> dict[str, str]:
    """The signatures, by name, that an attempt shows to be the module's own.

    It defines them, or makes them methods of a class that nobody spoke of, or never mentions
    them. The last counts only with several parameters, as `log(n)` may be a manner of speaking.
    """
    statements = _statements(text)
    said = stems(" ".join(word for word in words.split() if ".py" not in word))
    classes = (each for each in statements if isinstance(each, ast.ClassDef))
    unasked = (each for each in classes if not said & stems(f"class {each.name} method"))
    own = {*_names(statements), *(name for each in unasked for name in _names(each.body))}
    known = {*re.findall(r"\w+", text), *dir(builtins), *dir(math)}
    found: dict[str, str] = {}
    for each in _SIGNATURE.finditer(words) if statements else ():
        signature, name = each[0], each[1]
        is_left_out = "," in signature and name.islower() and len(name) > 1 and name not in known
        if (name in own or is_left_out) and _statements(f"def {signature}: pass"):  # Not a call.
            found.setdefault(name, signature)
    return found


def lacking(text: str, wanted: dict[str, str]) -> list[str]:
    defined = set(_names(_statements(text)))
    return [signature for name, signature in wanted.items() if name not in defined]


def doubts(candidate: Candidate, wanted: dict[str, str]) -> Verdict:
    path = candidate.source.path
    messages = (f"It lacks the function {each}." for each in lacking(candidate.text, wanted)[:3])
    return Verdict(faults=tuple(fault(Level.DOUBTFUL, path, LACKS, each) for each in messages))


def _names(statements: list[ast.stmt]) -> Iterable[str]:
    for each in statements:
        if isinstance(each, _FUNCTIONS):
            yield each.name
        elif isinstance(each, ast.Assign):
            yield from map(ast.unparse, each.targets)


def _statements(text: str) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return parse_module(text).body
    return []
