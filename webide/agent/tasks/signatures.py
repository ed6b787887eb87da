"""The functions that the user spelled out for a new Python module, as `name(parameters)`.

A small model likes to wrap them in a class of its own, where no caller of the user's finds them.
"""

import ast
import builtins
import re

from webide.agent.tasks.ranking import stems
from webide.agent.tasks.task import Candidate
from webide.agent.tasks.wording import LACKS
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.code.navigation import whole_word
from webide.core.python_trees import parse_module
from webide.outlines.pieces import language

_PARAMETER = r"[A-Za-z_]\w*(?: ?= ?[\w.'\"-]+)?"
# "file(s)" is prose.
_SIGNATURE = re.compile(rf"(?<![\w.])([a-z_]\w*)\((?!e?s\))({_PARAMETER}(?:, ?{_PARAMETER})*)\)")


def undefined(candidate: Candidate, words: str) -> list[str]:
    """Those that it lacks altogether, or has only in a class that nobody spoke of."""
    if language(candidate.source.path) != "python":
        return []
    try:
        statements = parse_module(candidate.text).body
    except (SyntaxError, ValueError, RecursionError):
        return []
    said = stems(re.sub(r"\S+\.py\b", "", words))
    own: set[str] = set()
    wrapped: set[str] = set()
    for each in statements:
        if not isinstance(each, ast.ClassDef):
            own |= _functions([each])
        else:
            is_meant = said & stems(f"class {each.name} method")
            (own if is_meant else wrapped).update(_functions(each.body))

    def is_lacking(name: str) -> bool:
        is_used = hasattr(builtins, name) or whole_word(name).search(candidate.text)
        return name not in own and (name in wrapped or not is_used)

    spelled = {found[1]: found[0] for found in _SIGNATURE.finditer(words)}
    return [signature for name, signature in spelled.items() if is_lacking(name)]


def _functions(statements: list[ast.stmt]) -> set[str]:
    kinds = ast.FunctionDef, ast.AsyncFunctionDef
    return {each.name for each in statements if isinstance(each, kinds)}


def doubts(candidate: Candidate, words: str) -> Verdict:
    path = candidate.source.path
    messages = (f"It lacks the function {each}." for each in undefined(candidate, words)[:3])
    return Verdict(faults=tuple(fault(Level.DOUBTFUL, path, LACKS, each) for each in messages))
