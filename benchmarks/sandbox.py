"""What the sandbox costs on a small project, under each kind that holds here. No model is needed.

python benchmarks/sandbox.py

Exits with 1 if starting takes 0.2 s or more. Processor time is given too, for a busy machine.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil

from webide.checks.tests.bench import TestBench
from webide.processes.sandbox import KINDS, Sandbox, try_out

ROUNDS = 11
MODULES = 50
TESTS = 10
MOST_SECONDS_TO_START = 0.2


def make_project(root: Path) -> None:
    for number in range(MODULES):
        (root / f"part_{number}.py").write_text("def add(a, b):\n    return a + b\n\n" * 30)
    tests = (f"def test_{n}():\n    assert add({n}, 1) == {n + 1}\n" for n in range(TESTS))
    (root / "test_parts.py").write_text("\n".join(["from part_0 import add", *tests]))


def measure(title: str, work: Callable[[int], object]) -> float:
    """Prints and returns the median time by the clock."""
    times, before = [], sum(os.times()[:4])
    for number in range(ROUNDS):
        started = time.perf_counter()
        work(number)
        times.append(time.perf_counter() - started)
    median, worked = statistics.median(times), (sum(os.times()[:4]) - before) / ROUNDS
    print(f"{title:52} {median:6.3f} s   processor {worked:6.3f} s")
    return median


def measure_start(root: Path, kind) -> float:
    def start(_: int) -> None:
        with Sandbox(root, using=kind) as sandbox:
            assert sandbox.run(["true"], seconds=30).exit_code == 0

    return measure(f"{kind}: copy, start, run `true`, remove", start)


def measure_candidates(root: Path) -> None:
    def candidate(number: int) -> dict[str, str]:
        return {"part_0.py": f"def add(a, b):\n    return b + a  # {number}\n"}

    with TestBench(root, Event()) as bench:

        def test(number: int, trace: bool = False) -> None:
            results = bench.run(candidate(number), trace=trace).results
            assert [result.status for result in results.values()] == ["passed"] * TESTS

        measure("a candidate: import it", lambda n: bench.run_python(candidate(n), "import part_0"))
        measure(f"a candidate: {TESTS} tests", test)
        measure(f"a candidate: {TESTS} tests, traced", lambda n: test(n, trace=True))


def main() -> None:
    print(f"{psutil.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}, median of {ROUNDS}")
    with TemporaryDirectory() as folder:
        make_project(root := Path(folder))
        kinds = [kind for kind in KINDS if not try_out(kind).fault] or [None]
        slowest = max(measure_start(root, kind) for kind in kinds)
        measure_candidates(root)
    sys.exit(slowest >= MOST_SECONDS_TO_START)


if __name__ == "__main__":
    main()
