"""A failing test that the user names may be the place to change, or only lead to it.

A small model goes for the test either way, and with enough attempts bends it until it passes. So
the test gets one attempt, without its failure shown. That mends it if the request says how.
"""

from dataclasses import dataclass
from pathlib import PurePosixPath

from webide.agent.mentioned_files import words_of
from webide.agent.run import Run
from webide.agent.tasks import locate, ranking, suspects, writing
from webide.agent.tasks.task import Attempts, Candidate, Place, Source
from webide.agent.tasks.writing import Brief
from webide.agent.verify.tests import FAILING_TEST, tests_now, tests_with
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.checks.tests.bench import is_test_file
from webide.checks.tests.results import TestResult
from webide.core.tally import DISPUTED

_VAGUE = ranking.stems("code function test")


@dataclass(frozen=True)
class Lead:
    code: list[Place]  # What the tests run, the likeliest first.
    test: Place | None  # The one that the request is about.
    failing: list[TestResult]  # That one's results.
    is_meant: bool  # The model's own words name the test or its file.

    def at_the_test(self, brief: Brief) -> Attempts:
        if not (test := self.test):
            return
        candidate = writing.rewrite(brief, writing.region(brief, test), 0.0)
        after = tests_with(brief.run, {test.path: candidate.text}).results.values()
        own = {test.path, *map(_without_parameters, self.failing)}
        if not after or any(t.status == "failed" and _without_parameters(t) in own for t in after):
            if brief.run.policy.candidates == 1:
                return  # The one attempt that counts is the code's.
            message = f"Rewriting {locate.title(test)} did not make it pass."
            unmended = fault(Level.UNUSABLE, test.path, FAILING_TEST, message)
            candidate.verdict += Verdict(faults=(unmended,))
        yield candidate

    def doubt(self, kept: Candidate) -> Verdict:
        """If the test was wrong, it proves nothing of code that was fitted to it."""
        if not self.is_meant or is_test_file(kept.source.path):
            return Verdict()
        message = (
            "It changed the code, and not the test. "
            "If the test is what is wrong, undo this and say what it should expect."
        )
        return Verdict(faults=(fault(Level.DOUBTFUL, kept.source.path, DISPUTED, message),))


def lead(brief: Brief, chosen: Source, hint: str) -> Lead | None:
    run = brief.run
    if locate.pointed_at(run) or not is_test_file(chosen.path):
        return None
    failing = _failing_tests_named(run, brief.words)
    if not (failing and (code := suspects.suspects(run, failing))):
        return None
    files = [locate.source_at(run, path) for path in dict.fromkeys(each.file for each in failing)]
    places = locate.places(run, files, chosen.path, lambda piece: not piece.children)
    found = ranking.ranked(places, locate.query(run, brief.words, hint))
    test = next((each for each in found if _results_of(each, failing)), None)
    said = ranking.query_of((hint, 1.0)).keys() - _VAGUE
    if found and found[0] is not test and said & ranking.stems(found[0].text):
        return None  # The model means another part of the file.
    paths = locate.named_paths(run, brief.words)
    code = suspects.likeliest([each for each in code if each.path in paths] or code)
    names = {chosen.path, PurePosixPath(chosen.path).name, *map(_name, failing)}
    own = _results_of(test, failing) if test else []
    return Lead(code, test, own, is_meant=not names.isdisjoint(words_of(hint)))


def _failing_tests_named(run: Run, words: str) -> list[TestResult]:
    """By their own names, or else by their file's."""
    tests, said = tests_now(run), words_of(words)
    known = [each for each in tests.results.values() if is_test_file(each.file)] if tests else []
    paths = locate.named_paths(run, words)
    named = [each for each in known if _name(each) in said]
    named = named or [each for each in known if each.file in paths]
    return [each for each in named if each.status == "failed"]


def _without_parameters(test: TestResult) -> str:
    return test.file + test.id.removeprefix(test.file).partition("[")[0]


def _name(test: TestResult) -> str:
    return _without_parameters(test).rpartition("::")[2]


def _results_of(place: Place, tests: list[TestResult]) -> list[TestResult]:
    lines = {number + 1 for number in place.span}
    return [each for each in tests if suspects.runs_through(each, place.path, lines)]
