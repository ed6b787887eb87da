"""Repairs that make the tests pass by leaving work out, and so only hide the fault."""

import ast
from contextlib import suppress

from webide.agent.run import Run
from webide.agent.tasks.suspects import suspects
from webide.agent.tasks.task import Candidate, Place
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.code.navigation import whole_word
from webide.core.python_trees import parse_module
from webide.core.tally import DISPUTED
from webide.outlines.pieces import language


def doubts(run: Run, candidate: Candidate) -> Verdict:
    """For a candidate that passes. It is kept only if no other does, and is not verified."""
    source = candidate.source
    messages = [
        f"It passes by no longer using {each.piece.name}, where the fault may still be."
        for each in bypassed(run, candidate)
    ]
    if language(source.path) == "python":
        messages += [
            f"It sets {name} and never uses it, so it may pass by leaving work out."
            for name in sorted(_unused(candidate.text) - _assigned(source.text))
        ]
    return Verdict(faults=tuple(fault(Level.INERT, source.path, DISPUTED, m) for m in messages[:1]))


def bypassed(run: Run, candidate: Candidate) -> list[Place]:
    """The functions that a failing test ran, and that the mended place has stopped using."""
    if not (place := candidate.place):
        return []

    def is_dropped(name: str) -> bool:
        texts = place.text, candidate.source.text, candidate.text
        here, before, after = (len(whole_word(name).findall(text)) for text in texts)
        return 0 < here <= before - after

    functions = (each for each in suspects(run) if each.piece.kind == "function")
    return [each for each in functions if each.piece.name and is_dropped(each.piece.name)]


def _assigned(text: str) -> set[str]:
    """In functions, each by a plain `name = …`."""
    functions = (each for each in _nodes(text) if isinstance(each, ast.FunctionDef))
    statements = (e for each in functions for e in ast.walk(each) if isinstance(e, ast.Assign))
    targets = (target for each in statements for target in each.targets)
    return {each.id for each in targets if isinstance(each, ast.Name)} - {"_"}


def _unused(text: str) -> set[str]:
    names = (each for each in _nodes(text) if isinstance(each, ast.Name))
    return _assigned(text) - {each.id for each in names if isinstance(each.ctx, ast.Load)}


def _nodes(text: str) -> list[ast.AST]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return list(ast.walk(parse_module(text)))
    return []
