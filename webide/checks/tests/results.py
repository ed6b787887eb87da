"""What running a project's tests showed, whichever framework ran them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from webide.processes.mirror import Overlay

Lines = Mapping[str, frozenset[int]]


@dataclass(frozen=True)
class TestResult:
    """One test. A file that could not be loaded is one failed result, with its path as its id."""

    __test__ = False

    id: str
    file: str
    status: Literal["passed", "failed", "skipped"]
    #: Short, for a small model: the failing line, and the values or the exception.
    message: str = ""
    #: The project's part of the traceback, innermost last.
    frames: tuple[tuple[str, int], ...] = ()
    #: The project's lines that this test ran, if they were traced.
    lines: Lines = field(default_factory=dict)
    #: Skipped because it needs what the sandbox lacks, which `message` names.
    unavailable: bool = False


@dataclass(frozen=True)
class TestRun:
    __test__ = False

    results: Mapping[str, TestResult] = field(default_factory=dict)
    #: Why the tests could not be run here. Empty if any passed or failed, or if there are none.
    not_run: str = ""
    import_lines: Lines = field(default_factory=dict)
    loaded: frozenset[str] = frozenset()
    #: False if time ran out, or a framework could not start, so that some tests have no result.
    complete: bool = True
    seconds: float = 0.0
    #: Why each framework that could not start could not, though another may have run.
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Request:
    """What a framework is asked to run, in a copy over which `overlay` has been laid."""

    overlay: Overlay
    only: Sequence[str]
    doctests: Sequence[str]
    trace: bool
    #: By `time.monotonic`.
    deadline: float
    #: The processor time after which a test is taken never to end.
    patience: float


def merge_lines(parts: Iterable[Mapping[str, Iterable[int]]]) -> Lines:
    merged: dict[str, frozenset[int]] = {}
    for part in parts:
        for path, lines in part.items():
            merged[path] = merged.get(path, frozenset()).union(lines)
    return merged


def combine(runs: Sequence[TestRun], seconds: float) -> TestRun:
    results = {id: result for run in runs for id, result in run.results.items()}
    reasons = [run.not_run for run in runs if run.not_run]
    reasons += [result.message for result in results.values() if result.unavailable]
    any_ran = any(result.status != "skipped" for result in results.values())
    return TestRun(
        results,
        not_run=reasons[0] if reasons and not any_ran else "",
        import_lines=merge_lines(run.import_lines for run in runs),
        loaded=frozenset().union(*(run.loaded for run in runs)),
        complete=all(run.complete and not run.not_run for run in runs),
        seconds=seconds,
        reasons=tuple(run.not_run for run in runs if run.not_run),
    )
