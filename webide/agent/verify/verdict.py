"""A change, the evidence about it, and the order in which two verdicts compare."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from webide.core.outcome import Problem
from webide.core.python_trees import parse_module
from webide.files.lines import diff, split_lines
from webide.outlines.pieces import Piece, pieces_of

_WORD = re.compile(r"\w+")
_ASSIGNS = re.compile(r"(?:(?:export|const|let|var) )*(\w+)\s*(?::[^=]+)?=(?!=)")


@dataclass(frozen=True)
class Change:
    before: Mapping[str, str | None]  # None for a file that is new.
    after: Mapping[str, str]  # It lacks a file that was removed.
    words: str  # The user's, which may hold examples.
    is_final: bool = False  # It is on the disk, and the run's report will rest on its verdict.
    moved: Mapping[str, str] = field(default_factory=dict)  # The old paths, by the new ones.

    @property
    def removed(self) -> list[str]:
        return [path for path in self.before if path not in self.after]

    def lines_before(self, path: str) -> set[int]:
        """The 1-based lines of the old text that were replaced, or border on an insertion."""
        spans = ((hunk[0], hunk[1]) for hunk in self._hunks(path))
        return _numbers(spans)

    def origin(self, path: str) -> str | None:
        """The file's text before the change, also where it has only been renamed."""
        if path in self.moved:
            return self.before[self.moved[path]]
        removed = (text for each, text in self.before.items() if each not in self.after)
        return self.after[path] if self.after[path] in removed else self.before[path]

    def lines_after(self, path: str) -> set[int]:
        return _numbers((hunk[2], hunk[3]) for hunk in self._hunks(path))

    def is_exercised(self, path: str, ran: set[int]) -> bool:
        """Whether each changed function ran one of its changed lines, and each changed constant
        is used by a line that ran.
        """
        changed, pieces = self.lines_after(path), pieces_of(path, self.after[path])
        spans = ({n + 1 for n in each.span} for each in pieces if each.kind == "function")
        functions = [span & changed for span in spans if span & changed]
        lines = split_lines(self.after[path])
        used = {word for n in ran if 0 < n <= len(lines) for word in _WORD.findall(lines[n - 1])}
        are_used = self._changed_constants(path, pieces) <= used
        return 0 in ran or (are_used and all(ran & own for own in functions or [changed]))

    def _changed_constants(self, path: str, pieces: Iterable[Piece]) -> set[str]:
        changed, lines = self.lines_after(path), split_lines(self.after[path])
        statements = (each.span for each in pieces if not each.parent and each.kind != "function")
        touched = (span for span in statements if any(n + 1 in changed for n in span))
        old = set(split_lines(self.before[path] or ""))
        fresh = (span for span in touched if not old.issuperset(lines[span.start : span.stop]))
        return {found[1] for span in fresh if (found := _ASSIGNS.match(lines[span.start]))}

    def runs_as_before(self, path: str) -> bool:
        """Whether it is Python that only changed its comments or its spelling."""
        try:
            before, after = parse_module(self.before[path] or ""), parse_module(self.after[path])
        except (SyntaxError, ValueError, RecursionError):
            return False
        return path.endswith(".py") and ast.dump(before) == ast.dump(after)

    def _hunks(self, path: str) -> Iterable[tuple[int, int, int, int]]:
        return diff(split_lines(self.before[path] or ""), split_lines(self.after.get(path, "")))


def _numbers(spans: Iterable[tuple[int, int]]) -> set[int]:
    return {n for a, b in spans for n in (range(a + 1, b + 1) if b > a else (a, a + 1))}


class Level(IntEnum):
    """How much a fault weighs. One of an earlier level outweighs any number of a later one."""

    UNUSABLE = 0  # It is unfinished, does not parse, or changes nothing.
    BREAKS = 1  # It does not load, or a test that passed now fails.
    FAILS = 2  # A test or an example that it was meant to pass fails.
    INERT = 3  # Something in it does not react as it should.
    DOUBTFUL = 4  # It drops something, or lacks something that was asked for.


@dataclass(frozen=True)
class Fault:
    level: Level
    problem: Problem


def fault(level: Level, path: str, kind: str, message: str, line: int | None = None) -> Fault:
    return Fault(level, Problem(path=path, kind=kind, message=message, line=line))


@dataclass(frozen=True)
class Verdict:
    """One check's evidence, or the sum of several."""

    tried: tuple[str, ...] = ()  # What was run and what that showed, in sentences for the user.
    faults: tuple[Fault, ...] = ()
    # The lines that passing tests and examples ran, where the model did not write those.
    # Line 0 stands for all of a file whose change mended a test that cannot be traced.
    ran: frozenset[tuple[str, int]] = frozenset()
    behaviour: tuple[str, ...] = ()  # What it did with fixed inputs, to compare with others.
    mended: int = 0  # Tests that failed before it, and pass.
    is_partial: bool = False  # There are tests that could not be run, so nothing is verified.

    def __add__(self, other: "Verdict") -> "Verdict":
        return Verdict(
            self.tried + other.tried,
            tuple(sorted(self.faults + other.faults, key=lambda each: each.level)),
            self.ran | other.ran,
            self.behaviour + other.behaviour,
            self.mended + other.mended,
            self.is_partial or other.is_partial,
        )

    @property
    def rank(self) -> tuple[int, ...]:
        """Lower is better."""
        return tuple(sum(each.level == level for each in self.faults) for level in Level)

    def agrees_with(self, other: "Verdict") -> bool:
        """One may do more than the other, as a page with one more button does."""
        fewer, more = sorted((set(self.behaviour), set(other.behaviour)), key=len)
        return bool(fewer) and fewer <= more

    def has(self, level: Level) -> bool:
        """Whether it has a fault of this weight or more."""
        return any(each.level <= level for each in self.faults)

    def has_kind(self, *kinds: str) -> bool:
        return any(each.problem.kind in kinds for each in self.faults)

    @property
    def advice(self) -> str:
        """For the next attempt. Told that it changed nothing, a small model writes those words."""
        return "" if self.has_kind("unchanged", "unfinished") else self.failure

    @property
    def failure(self) -> str:
        """The gravest fault, for the model."""
        return min(self.faults, key=lambda each: each.level).problem.message if self.faults else ""
