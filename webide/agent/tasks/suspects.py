"""Where the project's failing tests point: the code that they run and passing ones do not."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

from webide.agent.run import Run
from webide.agent.tasks.locate import source_at
from webide.agent.tasks.ranking import stems
from webide.agent.tasks.task import Place
from webide.agent.verify.tests import tests_now
from webide.checks.tests.bench import is_test_file
from webide.checks.tests.results import TestResult
from webide.core.errors import WebideError
from webide.files.secrets import is_secret
from webide.outlines.pieces import is_program, pieces_of

MOST_FILES = 12
MOST_PLACES = 3
RUNNER_UP = 0.6  # Of the best place's score.
IN_TRACEBACK, IN_TEST = 0.25, 0.2  # Added to a line's score, which is at most 1.


def suspects(run: Run, only: Sequence[TestResult] = ()) -> list[Place]:
    """The likeliest first, each with the message of a test that fails on it."""
    tests = tests_now(run)
    failing = [each for each in tests.results.values() if each.status == "failed"] if tests else []
    if not (tests and (failing := [*only] or failing)):
        return []
    scores = _ochiai(failing, [each for each in tests.results.values() if each.status == "passed"])
    for test in failing:
        for path, line in [frame for frame in test.frames if not is_test_file(frame[0])][-1:]:
            scores[path][line] = scores[path].get(line, 0) + IN_TRACEBACK / len(failing)
    untraced = [path for path in tests.loaded if not any(each.lines for each in failing)]
    paths = sorted(scores, key=lambda path: -max(scores[path].values())) + untraced
    found = []
    for path in [each for each in dict.fromkeys(paths) if _may_change(run, each)][:MOST_FILES]:
        with suppress(WebideError):
            found += _in_file(run, path, scores.get(path, {}), failing, path in untraced)
    return sorted(found, key=lambda place: (-place.score, len(place.span)))


def failing_in(run: Run, paths: Sequence[str]) -> list[TestResult]:
    """The tests that fail in those of the files that are test files."""
    files = [path for path in paths if is_test_file(path)]
    results = tests.results.values() if files and (tests := tests_now(run)) else ()
    return [each for each in results if each.status == "failed" and each.file in files]


def likeliest(suspected: list[Place]) -> list[Place]:
    return [p for p in suspected[:MOST_PLACES] if p.score >= RUNNER_UP * suspected[0].score]


def _may_change(run: Run, path: str) -> bool:
    return is_program(path) and not is_test_file(path) and not is_secret(path, run.workspace.root)


def _ochiai(failing: list[TestResult], passing: list[TestResult]) -> dict[str, dict[int, float]]:
    failed, passed = (
        Counter((path, line) for test in tests for path, ran in test.lines.items() for line in ran)
        for tests in (failing, passing)
    )
    scores: dict[str, dict[int, float]] = defaultdict(dict)
    for (path, line), count in failed.items():
        scores[path][line] = count / math.sqrt(len(failing) * (count + passed[path, line]))
    return scores


def _in_file(
    run: Run, path: str, scores: dict[int, float], failing: list[TestResult], is_untraced: bool
) -> list[Place]:
    source, found = source_at(run, path), []
    for piece in pieces_of(path, source.text):
        if piece.children or piece.kind == "import":
            continue
        lines = {number + 1 for number in piece.span}
        through = [test for test in failing if runs_through(test, path, lines)]
        named = [t for t in through or failing if piece.name and stems(piece.name) <= _words(t)]
        if through or (is_untraced and piece.kind == "function"):
            score = max((scores.get(line, 0.0) for line in lines), default=0.0)
            test = min(named or through or failing, key=lambda each: len(each.message))
            suspicion = {number: scores.get(number + 1, 0.0) for number in piece.span}
            score += IN_TEST * bool(named)
            found.append(Place(source, piece, score, test.message, suspicion))
    return found


def runs_through(test: TestResult, path: str, lines: set[int]) -> bool:
    in_frames = any(frame[0] == path and frame[1] in lines for frame in test.frames)
    return in_frames or not lines.isdisjoint(test.lines.get(path, ()))


def _words(test: TestResult) -> set[str]:
    return stems(f"{test.id.rpartition('/')[2].partition('::')[2]} {test.message}")


def with_failures(places: list[Place], suspected: list[Place]) -> list[Place]:
    known = {(each.path, each.span): each for each in suspected}
    return [known.get((each.path, each.span), each) for each in places]
