"""Python's tests: pytest, which also runs unittest and doctests.

`guest/webide_pytest.py` runs them and reports. When a test takes the process down, that test
fails, and a new process runs the rest.
"""

import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from webide.checks.tests.failures import NEVER_ENDS, Failure, failed, last_words, plain
from webide.checks.tests.results import Request, TestResult, TestRun, merge_lines
from webide.checks.tests.toolchain import GUEST, python_for
from webide.processes.capped import Finished
from webide.processes.sandbox import Sandbox

_LENT = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "colorama")
_TEST_NAME = re.compile(r"(tests?|test_.*|test[A-Z\d].*|.*_tests?|conftest)\.py")
_STACK_LINE = re.compile(r'^  File "(.+)", line (\d+) in ', re.MULTILINE)
_IN_TEST_FOLDER = re.compile(r"(.*/)?(tests?|testing)/.*\.py")
_TEST_CODE = re.compile(r"TestCase\b|^\s*(async )?def test|^class Test|^assert ", re.MULTILINE)
_SETTINGS = re.compile(r"pyproject\.toml|setup\.(cfg|py)|(tox|pytest)\.ini|.*requirements.*\.txt")
_NAMES_A_PLUG_IN = re.compile(r"pytest-(?!cov|xdist|timeout)\w|DJANGO_SETTINGS_MODULE")
_LACKS_A_PLUG_IN = re.compile(r"There is no fixture|async def functions? ")
_NO_TESTS = 5


def is_test_file(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(PurePosixPath(path).name))


def find_tests(files: Iterable[str], read: Callable[[str], str]) -> list[str]:
    """A scrap of code named test.py is no test, and is not run."""
    named = (path for path in files if is_test_file(path) or _IN_TEST_FOLDER.fullmatch(path))
    return [path for path in named if _TEST_CODE.search(read(path))]


def owns(id: str) -> bool:
    return id.partition("::")[0].endswith((".py", ".txt", ".rst", ".md"))


class PytestSuite:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        # How long each test took when it passed, so that a slow one is given its time.
        self._durations: dict[str, float] = {}
        self._needs_plug_ins = False

    def run(self, request: Request) -> TestRun:
        order = self._order(request)
        if not order["paths"] and not order["doctests"] and not order["everything"]:
            return TestRun()
        run = self._run_to_the_end(order, request)
        messages = [run.not_run, *(result.message for result in run.results.values())]
        if not order["plug_ins"] and any(map(_LACKS_A_PLUG_IN.search, messages)):
            self._needs_plug_ins = True
            self._sandbox.lay(request.overlay)
            return self.run(request)
        return run

    def _run_to_the_end(self, order: dict[str, Any], request: Request) -> TestRun:
        report = _Report(self._sandbox, request, self._durations)
        while True:
            known = len(report.results)
            finished = self._start(order | {"done": list(report.results)}, request, known)
            report.read(self._sandbox.read(f"pytest-{known}.jsonl"))
            if report.ending or finished.timed_out or not report.running:
                return report.summary(finished)
            had_started = report.running != "conftest.py"
            report.blame_the_running_step(finished, self._sandbox.read("stacks.txt"))
            if len(report.results) == known or not had_started:
                return report.summary(finished)

    def _order(self, request: Request) -> dict[str, Any]:
        files, source = self._sandbox.files, self._sandbox.source
        tests = find_tests(files, source)
        asked = sorted({id.partition("::")[0] for id in request.only if owns(id)})
        everything = not request.only or any(path.endswith("conftest.py") for path in asked)
        paths = [] if everything else [path for path in asked if path in files]
        doctests = [*request.doctests, *(path for path in paths if path not in tests)]
        named = [path for path in tests if is_test_file(path)]
        return {
            "everything": everything and bool(tests),
            "only": [] if everything else list(request.only),
            "paths": paths,
            # With those that unittest would find and pytest would not.
            "names": [PurePosixPath(path).name for path in named],
            "scripts": [
                path for path in named if re.search("^assert ", source(path), re.MULTILINE)
            ],
            "doctests": [path for path in doctests if path in files and ">>>" in source(path)],
            "asked_doctests": list(request.doctests),
            "changed": list(request.overlay),
            "plug_ins": self._wants_plug_ins(),
            "trace": request.trace,
            "patience": request.patience,
            "durations": self._durations,
            "never_ends": NEVER_ENDS,
            "lent": dict(_lent()),
        }

    def _wants_plug_ins(self) -> bool:
        """A Python that many projects share has many plug-ins, which take seconds to load."""
        if self._needs_plug_ins or self._sandbox.listing.environments:
            return True
        settings = map(self._sandbox.source, filter(_SETTINGS.fullmatch, self._sandbox.files))
        return any(map(_NAMES_A_PLUG_IN.search, settings))

    def _start(self, order: dict[str, Any], request: Request, number: int) -> Finished:
        sandbox, python = self._sandbox, python_for(self._sandbox)
        order["report"] = str(sandbox.exchange / f"pytest-{number}.jsonl")
        order["stacks"] = str(sandbox.exchange / "stacks.txt")
        return sandbox.run(
            [str(python.program), str(GUEST / "webide_pytest.py")],
            stdin=json.dumps(order),
            seconds=request.deadline - time.monotonic(),
            environment=python.environment | {"WEBIDE_TRACE": "1" * request.trace},
            toolchain=[*python.folders, *map(Path, order["lent"].values())],
        )


def _lent() -> Iterator[tuple[str, str]]:
    for name in _LENT:
        if (spec := find_spec(name)) and spec.origin:
            yield name, str(Path(spec.origin).parents[bool(spec.submodule_search_locations)])


def _unescaped(path: str) -> str:
    """Python's dump of a stack is in ASCII."""
    escape = r"\\(x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8})"
    return re.sub(escape, lambda found: chr(int(found[1][1:], 16)), path)


class _Report:
    """The guest's events, folded."""

    def __init__(self, sandbox: Sandbox, request: Request, durations: dict[str, float]) -> None:
        self._sandbox, self._request, self._durations = sandbox, request, durations
        self.results: dict[str, TestResult] = {}
        self.running = ""
        self.ending: dict[str, Any] = {}
        self._lines: list[dict[str, list[int]]] = []
        self._import_lines: list[dict[str, list[int]]] = []
        self._loaded: set[str] = set()

    def read(self, report: str) -> None:
        for line in report.split("\n"):
            # A kill can cut a line short, and the code under test can write here too.
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                self._fold(json.loads(line))

    def _fold(self, event: dict[str, Any]) -> None:
        match event["event"]:
            case "started":
                self.running, self._lines = event["id"], []
            case "ran":
                self._lines.append(event["lines"])
                self._import_lines.append(event["import_lines"])
                self._loaded.update(event["loaded"], event["lines"], event["import_lines"])
            case "ended":
                self.running = ""
                if event["status"]:
                    self._add(event)
            case "finished":
                self.ending = event

    def _add(self, event: dict[str, Any]) -> None:
        id, status = event["id"], event["status"]
        file = id.partition("::")[0]
        if status == "failed":
            failure = Failure(
                **{key: event[key] for key in Failure.__annotations__ if key in event}
            )
            if not owns(id) or id == "conftest.py":  # A folder, whose conftest.py failed.
                id = file = failure.frames[0][0] if failure.frames else id
            result = failed(self._sandbox, self._request.overlay, id, file, failure)
        else:
            result = TestResult(id, file, status, plain(self._sandbox, event.get("text", "")))
        if status == "passed":
            self._durations[id] = event.get("seconds", 0)
        self.results[id] = replace(result, lines=merge_lines(self._lines))

    def blame_the_running_step(self, finished: Finished, stacks: str) -> None:
        # The main thread's stack is the last, and its innermost frame is the first.
        found = _STACK_LINE.findall(stacks.rpartition("most recent call first")[2])[::-1]
        places = [(plain(self._sandbox, _unescaped(file)), int(line)) for file, line in found]
        frames = [place for place in places if place[0] in self._sandbox.files]
        if stacks.startswith("Timeout"):
            text = NEVER_ENDS
        elif stacks:
            text = stacks.partition("\n")[0]
        elif finished.exceeded:
            text = last_words(self._sandbox, finished)
        else:
            text = f"It ended the whole process, with exit code {finished.exit_code}."
        self._add({"id": self.running, "status": "failed", "text": text, "frames": frames})
        self.running = ""

    def summary(self, finished: Finished) -> TestRun:
        if self.ending.get("ran_the_original"):
            return TestRun(not_run="The environment loads the project's own files, not the copy's.")
        complete = self.ending.get("code") in (0, 1, _NO_TESTS)
        not_run = ""
        if finished.timed_out and not self.results:
            not_run = "No test had finished when the time for tests ran out."
        elif not complete and not self.results:
            not_run = f"pytest could not start: {last_words(self._sandbox, finished)}"
        loaded = frozenset(self._loaded.intersection(self._sandbox.files))
        return TestRun(self.results, not_run, merge_lines(self._import_lines), loaded, complete)
