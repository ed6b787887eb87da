"""Where the place to change is a test that fails, the fault may be in the code that it runs.

With enough attempts a small model bends a test until it passes. So the test gets one attempt,
without its failure shown, which mends it if the request says how. The code gets the rest.
"""

from dataclasses import dataclass
from pathlib import PurePosixPath

from webide.agent.mentioned_files import words_of
from webide.agent.run import Run
from webide.agent.tasks import locate, suspects, writing
from webide.agent.tasks.task import Attempts, Candidate, Place, Source
from webide.agent.tasks.writing import Brief
from webide.agent.verify.tests import FAILING_TEST
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.checks.tests.bench import is_test_file
from webide.checks.tests.results import TestResult
from webide.core.tally import DISPUTED


@dataclass(frozen=True)
class FailingTest:
    place: Place
    results: list[TestResult]
    code: list[Place]  # What it runs, the likeliest first.

    def attempt(self, brief: Brief) -> Attempts:
        run, path = brief.run, self.place.path
        candidate = writing.rewrite(brief, writing.region(brief, self.place), 0.0)
        files = sorted({each.file for each in self.results})
        after = run.bench.run({path: candidate.text}, only=files).results.values()
        own = {path, *map(_without_parameters, self.results)}
        if not after or any(t.status == "failed" and _without_parameters(t) in own for t in after):
            if run.policy.candidates == 1:
                return  # The one attempt that counts is the code's.
            message = f"Rewriting {locate.title(self.place)} did not make it pass."
            candidate.verdict += Verdict(
                faults=(fault(Level.UNUSABLE, path, FAILING_TEST, message),)
            )
        yield candidate


def at(run: Run, place: Place, words: str) -> FailingTest | None:
    results = results_at(run, place)
    if not (results and (code := suspects.suspects(run, results))):
        return None
    named = locate.named_paths(run, words)
    return FailingTest(
        place, results, suspects.likeliest([p for p in code if p.path in named] or code)
    )


def results_at(run: Run, place: Place) -> list[TestResult]:
    """The failures of the test that is at the place, if one is."""
    lines = {number + 1 for number in place.span}
    failing = suspects.failing_in(run, [place.path])
    through = (each for each in failing if suspects.runs_through(each, place.path, lines))
    return [each for each in through if name_of(each) in place.text]  # Not a helper of theirs.


def name_of(test: TestResult) -> str:
    return _without_parameters(test).rpartition("::")[2]


def doubt(
    run: Run, chosen: Source, hint: str, test: FailingTest | None, kept: Candidate
) -> Verdict:
    """A test that the model set out to change proves nothing of code that was fitted to it."""
    failing = [*suspects.failing_in(run, [chosen.path]), *(test.results if test else ())]
    names = {n for t in failing for n in (name_of(t), t.file, PurePosixPath(t.file).name)}
    if is_test_file(kept.source.path) or names.isdisjoint(words_of(hint)):
        return Verdict()
    message = (
        "It changed the code, and not the test. "
        "If the test is what is wrong, undo this and say what it should expect."
    )
    return Verdict(faults=(fault(Level.DOUBTFUL, kept.source.path, DISPUTED, message),))


def _without_parameters(test: TestResult) -> str:
    return test.file + test.id.removeprefix(test.file).partition("[")[0]
