"""A failing test that the user names may be the place to change, or only lead to it.

A small model goes for the test either way, and with enough attempts bends it until it passes. So
the test gets one attempt, without its failure shown. That mends it if the request says how.
"""

from dataclasses import dataclass

from webide.agent.mentioned_files import words_of
from webide.agent.run import Run
from webide.agent.tasks import locate, ranking, suspects, writing
from webide.agent.tasks.task import Attempts, Place, Source
from webide.agent.tasks.writing import Brief
from webide.agent.verify.tests import FAILING_TEST, tests_now, tests_with
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.checks.tests.bench import is_test_file
from webide.checks.tests.results import TestResult
from webide.outlines.pieces import is_program

_VAGUE = ranking.stems("code function test")
_IF_THE_TEST_IS_WRONG = "If it is the test that is wrong, undo this and say what it should expect."


@dataclass(frozen=True)
class Lead:
    failing: list[TestResult]
    code: list[Place]  # What they run, the likeliest first.
    test: Place | None  # The one that the request is about, in the model's file.


def lead(brief: Brief, chosen: Source, hint: str) -> Lead | None:
    run = brief.run
    if locate.pointed_at(run) or not is_program(chosen.path):
        return None
    failing = _failing_tests_named(run, brief.words)
    if not (failing and (code := suspects.suspects(run, failing))):
        return None
    files = [chosen] if is_test_file(chosen.path) else []
    places = locate.places(run, files, chosen.path, lambda piece: not piece.children)
    found = ranking.ranked(places, locate.query(run, brief.words, hint))
    tests = [each for each in found if _fails(each, failing)]
    said = ranking.query_of((hint, 1.0)).keys() - _VAGUE
    if found and found[0] not in tests and said & ranking.stems(found[0].text):
        return None  # The model means another part of the file.
    paths = locate.named_paths(run, brief.words)
    code = [each for each in code if each.path in paths] or code
    return Lead(failing, suspects.likeliest(code), next(iter(tests), None))


def at_the_test(brief: Brief, test: Place, failing: list[TestResult]) -> Attempts:
    candidate = writing.rewrite(brief, writing.region(brief, test), 0.0)
    after = tests_with(brief.run, {test.path: candidate.text}).results
    is_mended = any(each.id in after and after[each.id].status == "passed" for each in failing)
    message = f"Rewriting {locate.title(test)} did not make it pass"
    if not is_mended:
        unmended = fault(Level.UNUSABLE, test.path, FAILING_TEST, f"{message}.")
        candidate.verdict += Verdict(faults=(unmended,))
    yield candidate
    if not is_mended:
        brief.run.note_once(f"{message}. Trying the code that it runs", _IF_THE_TEST_IS_WRONG)


def _failing_tests_named(run: Run, words: str) -> list[TestResult]:
    """By their own names, or else by their file's."""
    tests, said = tests_now(run), words_of(words)
    known = [each for each in tests.results.values() if is_test_file(each.file)] if tests else []
    named = [each for each in known if each.id.partition("[")[0].rpartition("::")[2] in said]
    paths = locate.named_paths(run, words)
    named = named or [each for each in known if each.file in paths]
    return [each for each in named if each.status == "failed"]


def _fails(place: Place, failing: list[TestResult]) -> bool:
    lines = {number + 1 for number in place.span}
    return any(suspects.runs_through(test, place.path, lines) for test in failing)
