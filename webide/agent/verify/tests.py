"""Runs the project's tests on a change, and compares them with the run before it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from webide.agent.run import Doing, Run
from webide.agent.verify.examples import changed_functions
from webide.agent.verify.literals import examples_in
from webide.agent.verify.verdict import Change, Level, Verdict, fault
from webide.checks.tests.bench import has_tests, holds_tests, is_test_file
from webide.checks.tests.results import TestResult, TestRun
from webide.context.passages import text_of
from webide.core.history import Step
from webide.core.tally import DISPUTED
from webide.files.lines import split_lines
from webide.outlines.pieces import is_program, is_prose, language, pieces_of
from webide.tools.failures import failing_lines
from webide.tools.phrases import counted

QUICK_SECONDS = 2.0  # A slower suite is not run whole for every candidate.
FEW_TESTS = 30  # Starting these takes longer than running them.
FAILING_TEST, BROKEN_TEST = "failing_test", "broken_test"
_UNMENDED = "The agent saw tests fail before its first edit, and has mended none of them."
_CONFIGURATION = ("package.json", "pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")


def tests_now(run: Run) -> TestRun | None:
    """None where there are no tests, or they may not run."""
    if not (has_tests(run.workspace.root) and run.may_run_checks()):
        return None
    return tests_with(run, {})


def tests_with(
    run: Run, overlay: Mapping[str, str | None], doctests: Sequence[str] = ()
) -> TestRun:
    """Once for each state of the files that this request has touched."""
    first, state = run.history.originals, dict[str, str | None]()
    for path in {*first, *overlay}:
        now = run.peek(path) if run.workspace.current_hash(path) else None
        was = run.version(first[path]) if path in first else now
        state |= {path: text} if (text := overlay.get(path, now)) != was else {}
    key = frozenset(state.items()), tuple(doctests)
    if key not in run.test_runs:
        run.show(Doing("checking", "Running the tests"))
        run.test_runs[key] = run.bench.run(overlay, doctests=doctests, trace=True)
    return run.test_runs[key]


def check(run: Run, change: Change) -> Verdict:
    if all(is_prose(path) or language(path) == "css" for path in change.before):
        return Verdict(known_failures(run) if change.is_final else ())
    doctests = [path for path in change.after if _has_doctests(change, path)]
    runs_code = any(map(is_program, change.before)) or change.removed or run.may_check
    if not (runs_code and (doctests or has_tests(run.workspace.root)) and run.may_run_checks()):
        return Verdict()
    before = tests_with(run, change.before, doctests)
    reached = _reached(change, before)
    meant = [test for test in reached if test.status == "failed" and _may_mend(change, test)]
    run.show(Doing("checking", "Running the tests"))
    if change.is_final:
        after = run.bench.run({}, doctests=doctests, trace=True)
        unmended = _unmended(run, change, before, after)
        mended = [test for test in reached if test.status == "failed" and _passes(test, after)]
        meant += [test for test in [*unmended, *mended] if test not in meant]
        verdict = _compared(run, change, before, after, meant, None)
        verdict += Verdict((_UNMENDED,) if unmended and verdict.faults else ())
        return verdict if verdict.faults or not mended else verdict + _passed_over(change, after)
    only = None
    if before.seconds > QUICK_SECONDS and reached and len(before.results) > FEW_TESTS:
        # Most candidates fail the tests that they were meant to mend, and those are few.
        for only in filter(None, ([t.id for t in meant], [t.id for t in reached])):
            after = run.bench.run(change.after, only=only, doctests=doctests)
            if meant and not any(_passes(test, after) for test in meant):
                break
        if only and _need_the_others(run, change, before, after, only):
            only, after = None, run.bench.run(change.after, doctests=doctests)
    else:
        after = run.bench.run(change.after, doctests=doctests)
    return _compared(run, change, before, after, meant, only)


def _passed_over(change: Change, after: TestRun) -> Verdict:
    """A request may name several failing tests, and the work mend only some."""
    left = _named_in(change.words, after)[:1]
    said = ((t.file, f"{t.id.rpartition('::')[2]}, which you named, still fails.") for t in left)
    return Verdict(faults=tuple(fault(Level.DOUBTFUL, path, DISPUTED, m) for path, m in said))


def _need_the_others(
    run: Run, change: Change, before: TestRun, after: TestRun, only: list[str]
) -> bool:
    """Whether tests that now fail do so without the change too, when they are run apart."""
    failed = (each for each in after.results.values() if each.status == "failed")
    if not (broken := [each for each in failed if _passes(each, before)]):
        return False
    if (key := (frozenset(change.before.items()), *only)) not in run.test_runs:
        run.test_runs[key] = run.bench.run(change.before, only=only)
    apart = run.test_runs[key]
    return any(each.id in apart.results and not _passes(each, apart) for each in broken)


def known_failures(run: Run) -> tuple[str, ...]:
    """For a turn that changed no code: that the tests fail, if the model has run them."""
    report = _failure_report(each for each in run.history.turn if isinstance(each, Step))
    names_tests = any(PurePosixPath(p).stem in report for p in run.paths if holds_tests(p))
    if not (names_tests and (now := tests_now(run)) and (failing := _named_in(report, now))):
        return ()
    others = " and others" * (len(failing) > 1)
    return (*_told(now, 0, set()), f"Still failing: {failing[0].id}{others}.")


def _unmended(run: Run, change: Change, before: TestRun, after: TestRun) -> list[TestResult]:
    """The failures that the model saw and then set to work on, if its work has mended no test."""
    failed = (test for test in before.results.values() if test.status == "failed")
    if not any(map(is_program, change.before)) or any(_passes(test, after) for test in failed):
        return []
    steps = (each for each in run.history.turn if isinstance(each, Step))
    unchanged = takewhile(lambda step: not any(is_program(e.path) for e in step.revisions), steps)
    return _named_in(_failure_report(unchanged), before)


def _failure_report(steps: Iterable[Step]) -> str:
    """What those that ran something said had failed. A pipe hides a command's exit code."""
    said = []
    for step in steps:
        if step.outcome and step.call.tool in ("run_tests", "run_command", "read_job"):
            lines = step.outcome.detail.splitlines()
            has_failed = step.outcome.status == "failed"
            said += lines if has_failed else [lines[number] for number in failing_lines(lines)]
    return "\n".join(said)


def _named_in(report: str, tests: TestRun) -> list[TestResult]:
    def is_named(test: TestResult) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(test.id.rpartition('::')[2])}(?!\w)", report))

    return [test for test in tests.results.values() if test.status == "failed" and is_named(test)]


def _has_doctests(change: Change, path: str) -> bool:
    """Those that are plain calls are run as examples, which forgives their notation."""
    functions = changed_functions(change, path) if language(path) == "python" else []
    return any(
        ">>>" in each.docstring and not examples_in(each.docstring, each.name) for each in functions
    )


def _reached(change: Change, before: TestRun) -> list[TestResult]:
    """The tests that ran a definition which has changed, or could not load a file that has."""
    # What changed outside any function may matter to all of them.
    lines = {
        path: _definitions(change, path) or set(range(1, (text or "").count("\n") + 2))
        for path, text in change.before.items()
    }

    def reaches(test: TestResult) -> bool:
        if not test.lines:  # It cannot be traced, or never started.
            frames = {path for path, _ in test.frames}
            is_unloaded = test.id == test.file and test.status == "failed"
            return is_unloaded or not (frames | before.loaded).isdisjoint(lines)
        return any(not lines[path].isdisjoint(test.lines.get(path, ())) for path in lines)

    return [test for test in before.results.values() if reaches(test)]


def _may_mend(change: Change, test: TestResult) -> bool:
    """A change that only adds definitions can mend only a test that misses one of them."""
    added: set[str] = set()
    for path, text in change.before.items():
        if not (text and language(path) == "python" and path in change.after):
            return True
        old, new = (_innermost(path, side) for side in (text, change.after[path]))
        if not old < new:
            return True
        if any(map(_works_unnamed, new - old)):
            return True
        # An import goes by its last word.
        added |= {name or own.split()[-1] for name, own in new - old}
    return any(each in test.message for each in added)


def _works_unnamed(piece: tuple[str, str]) -> bool:
    """An operator, a route or a bare statement has its effect though no test names it."""
    name, text = piece[0], piece[1].lstrip()
    is_bare = not name and not text.startswith(("import ", "from "))
    return is_bare or name.startswith("__") or text.startswith("@")


def _innermost(path: str, text: str) -> set[tuple[str, str]]:
    """The name and the text of each function, and of each statement outside them."""
    pieces = (p for p in pieces_of(path, text) if p.kind == "function" or not p.children)
    lines = split_lines(text)
    return {(each.name, text_of(lines, each.span)) for each in pieces}


def _definitions(change: Change, path: str) -> set[int]:
    """The old lines of the functions that have changed."""
    changed, pieces = change.lines_before(path), pieces_of(path, change.before[path] or "")
    spans = ({n + 1 for n in each.span} for each in pieces if each.kind == "function")
    return set[int]().union(*(span for span in spans if span & changed))


def _passes(test: TestResult, after: TestRun) -> bool:
    if test.id == test.file and test.id not in after.results:  # Its file loads now.
        return any(each.file == test.file for each in after.results.values())
    return test.id in after.results and after.results[test.id].status == "passed"


def _compared(
    run: Run,
    change: Change,
    before: TestRun,
    after: TestRun,
    meant: list[TestResult],
    only: list[str] | None,
) -> Verdict:
    if after.not_run and before.not_run:
        return Verdict((f"The tests could not be run here: {after.not_run}",), is_partial=True)
    touched = [*change.before, *run.journal.state.tally.changed_by_commands]
    edited = set(filter(is_test_file, touched))
    out_of_time = not (after.complete or after.not_run)
    asked = [t for t in before.results.values() if only is None or t.id in only]
    asked = [t for t in asked if t.id in after.results or not out_of_time]
    passed_before = [t for t in asked if t.status == "passed"]
    still_there = [t for t in passed_before if t.id in after.results or t.file not in edited]
    broken = [test for test in still_there if not _passes(test, after)]
    # One that was to be mended has not been if it is now skipped or gone.
    failing = [test for test in meant if test in asked and not _passes(test, after)]
    fails_now = [test for test in after.results.values() if test.status == "failed"]
    failing += [test for test in fails_now if test.id not in before.results]
    # A file that is no text cannot be put back for the run before, so its tests failed there too.
    gone = [PurePosixPath(path).name for path in change.removed if change.before[path] == ""]
    missing = [test for test in fails_now if any(name in test.message for name in gone)]
    failing += [test for test in missing if test not in [*broken, *failing]]
    path = next(iter(change.after or change.before))
    faults = [fault(Level.BREAKS, path, BROKEN_TEST, _failure(t, after, True)) for t in broken]
    faults += [fault(Level.FAILS, path, FAILING_TEST, _failure(t, after, False)) for t in failing]
    old = {test.id for test in fails_now} - {test.id for test in [*broken, *failing]}
    return Verdict(
        _told(after, len(old), edited),
        tuple(faults),
        _lines_run(change, before, after, edited),
        mended=sum(_passes(test, after) for test in meant),
        is_partial=not after.complete,
    )


def _told(after: TestRun, old_failures: int, edited: set[str]) -> tuple[str, ...]:
    if not (ran := [test for test in after.results.values() if test.status != "skipped"]):
        return ()
    passed = sum(test.status == "passed" for test in ran)
    told = [f"{passed} of {counted(len(ran), 'test')} {'passes' if passed == 1 else 'pass'}."]
    if old_failures:
        told.append(f"{old_failures} of them failed before too, and do not reach the change.")
    if not after.complete:
        told.append("Not all tests could be run.")
    if edited:
        names = ", ".join(sorted(edited))
        told.append(f"This run wrote or edited {names}, so those tests prove nothing.")
    return tuple(told)


def _failure(test: TestResult, after: TestRun, passed_before: bool) -> str:
    now = after.results.get(test.id) or after.results.get(test.file)
    name = test.id.rpartition("::")[2]
    said = f"{name} passed before, and now fails" if passed_before else f"{name} fails"
    return f"{said}:\n{now.message}" if now and now.message else f"{said}."


def _lines_run(
    change: Change, before: TestRun, after: TestRun, edited: set[str]
) -> frozenset[tuple[str, int]]:
    """A changed helper, fixture or configuration may have changed any test, so then none counts."""
    holders = {test.file for test in [*before.results.values(), *after.results.values()]}
    is_reconfigured = any(PurePosixPath(path).name in _CONFIGURATION for path in change.before)
    if is_reconfigured or not edited <= holders:
        return frozenset()
    ran = set[tuple[str, int]]()
    for test in after.results.values():
        was = before.results.get(test.id) or before.results.get(test.file)
        if test.status != "passed" or test.file in edited or not was:
            continue
        for path in change.after:
            if test.file == path and was.id == test.id and _is_rewritten_doctest(change, path):
                continue
            ran.update((path, line) for line in test.lines.get(path, ()))
            # A change outside any function shows only in what it mends.
            is_untraced = path in after.loaded if not test.lines else not _definitions(change, path)
            if was.status == "failed" and len(change.after) == 1 and is_untraced:
                ran.add((path, 0))
    return frozenset(ran)


def _is_rewritten_doctest(change: Change, path: str) -> bool:
    old, new = (
        [block for block in (text or "").split('"""')[1::2] if ">>>" in block]
        for text in (change.before[path], change.after[path])
    )
    return old != new
