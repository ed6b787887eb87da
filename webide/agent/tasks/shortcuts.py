"""Repairs that make the tests pass by leaving work out, and so only hide the fault."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from webide.agent.run import Run
from webide.agent.tasks.suspects import suspects
from webide.agent.tasks.task import Candidate, Place
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.code.navigation import whole_word
from webide.core.python_trees import parse_module
from webide.core.tally import DISPUTED
from webide.outlines.pieces import language, pieces_of


def doubts(run: Run, candidate: Candidate) -> Verdict:
    """For a candidate that passes. It is kept only if no other does, and is not verified."""
    source = candidate.source
    messages = [
        f"It passes by no longer using {each.piece.name}, where the fault may still be."
        for each in bypassed(run, candidate)
    ]
    if language(source.path) == "python":
        known = {each[:2] for each in _variables(source.text)}
        messages += [
            f"It sets {name} and never uses it, so it may pass by leaving work out."
            for function, name, is_read in _variables(candidate.text)
            if not is_read and (function, name) not in known
        ]
    return Verdict(faults=tuple(fault(Level.INERT, source.path, DISPUTED, m) for m in messages[:1]))


def bypassed(run: Run, candidate: Candidate) -> list[Place]:
    """The functions that a failing test ran, and that the mended place has stopped using.

    One that gave way to another of the project's was only the wrong one to call.
    """
    if not (place := candidate.place):
        return []

    def gain(name: str) -> int:
        return _uses(name, candidate.text) - _uses(name, candidate.source.text)

    def is_replaced(dropped: Place) -> bool:
        pieces = (p for s in (dropped.source, place.source) for p in pieces_of(s.path, s.text))
        return any(each.kind == "function" and each.name and gain(each.name) > 0 for each in pieces)

    functions = (each for each in suspects(run) if each.piece.kind == "function")
    return [
        each
        for each in functions
        if (name := each.piece.name) and 0 < _uses(name, place.text) <= -gain(name)
        if not is_replaced(each)
    ]


def _uses(name: str, text: str) -> int:
    return len(whole_word(name).findall(text))


def _variables(text: str) -> Iterator[tuple[str, str, bool]]:
    """For each plain `name = …`: its function, the name, and whether that is read."""
    with suppress(SyntaxError, ValueError, RecursionError):
        for function in ast.walk(parse_module(text)):
            if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
                assigned, read = set[str](), {"_"}
                for node in ast.walk(function):
                    match node:
                        case ast.Assign([ast.Name(name)]):
                            assigned.add(name)
                        case ast.Name(name, ast.Load()):
                            read.add(name)
                        case ast.Global(names) | ast.Nonlocal(names):
                            read.update(names)
                yield from ((function.name, name, name in read) for name in sorted(assigned))
