"""Runs a project's tests, or a piece of code, on one candidate after another."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from threading import Event
from typing import Self

from webide.checks.tests import javascript, npm_suite, pytest_suite
from webide.checks.tests.pytest_suite import PytestSuite
from webide.checks.tests.results import Request, TestRun, combine
from webide.checks.tests.toolchain import Toolchain, python_for
from webide.core.errors import Cancelled
from webide.files.tree import walk
from webide.processes.capped import Finished
from webide.processes.listing import MAX_FILES, TooLarge
from webide.processes.mirror import Overlay
from webide.processes.sandbox import Sandbox

_TEST_FOLDERS = {"test", "tests", "__tests__", "__snapshots__", "__mocks__"}
_TEST_SETTINGS = ("pytest.ini", "pytest.toml", "vitest.config.", "jest.config.")
_COST_OF_TRACING = 2
_CANNOT_START = 127


def is_test_file(path: str) -> bool:
    """Whether it is a test, a helper that lies with the tests, or their settings."""
    *folders, name = PurePosixPath(path).parts or [""]
    if _TEST_FOLDERS.intersection(folders) or name.startswith(_TEST_SETTINGS):
        return True
    return holds_tests(path)


def holds_tests(path: str) -> bool:
    return pytest_suite.is_test_file(path) or javascript.is_test_file(path)


def has_tests(root: Path) -> bool:
    """Judged by names and by package.json: nothing is run. Doctests are not looked for."""

    def read(path: str) -> str:
        try:
            return (root / path).read_text("utf-8", "replace")
        except OSError:
            return ""

    paths = list(islice((path for _, files in walk(root.resolve()) for path in files), MAX_FILES))
    return bool(pytest_suite.find_tests(paths, read) or javascript.find_packages(paths, read))


class TestBench:
    """One scratch copy for many runs, made at the first. For one thread at a time."""

    __test__ = False

    def __init__(
        self, root: Path, cancel: Event, place: Callable[[Path, Event], Sandbox] | None = None
    ) -> None:
        """`place` makes what the tests run in, if that is not the sandbox."""
        self._root, self._cancel, self._place = root, cancel, place

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_sandbox" in vars(self):
            self._sandbox.close()

    @cached_property
    def _sandbox(self) -> Sandbox:
        return (self._place or Sandbox)(self._root, self._cancel)

    @cached_property
    def _pytest(self) -> PytestSuite:
        return PytestSuite(self._sandbox)

    def run(
        self,
        overlay: Overlay,
        *,
        only: Sequence[str] = (),
        doctests: Sequence[str] = (),
        trace: bool = False,
        seconds: float = 60,
        patience: float = 3,
    ) -> TestRun:
        """`only` has ids of tests or paths of test files. `doctests` has paths of source files.

        `seconds` is for the whole run. A test is taken never to end after `patience` seconds of
        processor time, or three times that by the clock.
        """
        started = time.monotonic()
        if obstacle := self._lay(overlay):
            return TestRun(not_run=obstacle, complete=False)
        patience *= _COST_OF_TRACING if trace else 1
        request = Request(overlay, only, doctests, trace, started + seconds, patience)
        runs = [self._pytest.run(request), *npm_suite.run(self._sandbox, request)]
        return combine(runs, time.monotonic() - started)

    def run_python(
        self, overlay: Overlay, code: str, *, stdin: str = "", seconds: float = 10
    ) -> Finished:
        """Runs it as a script in the project's root, with the project's Python and import path."""
        if obstacle := self._lay(overlay):
            return Finished(_CANNOT_START, "", obstacle)
        script = self._sandbox.exchange / "check.py"
        script.write_text(code, "utf-8", "replace")
        return self._run(python_for(self._sandbox), [str(script)], stdin, seconds)

    def _run(self, tools: Toolchain, arguments: list[str], stdin: str, seconds: float) -> Finished:
        return self._sandbox.run(
            [str(tools.program), *arguments],
            stdin=stdin,
            seconds=seconds,
            environment=tools.environment,
            toolchain=tools.folders,
        )

    def _lay(self, overlay: Overlay) -> str:
        """Returns why the copy could not be made, or nothing."""
        if self._cancel.is_set():
            raise Cancelled("Stopped.")
        try:
            self._sandbox.lay(overlay)
        except TooLarge as error:
            return str(error)
        except OSError as error:
            return f"The project could not be copied for a check: {error.strerror}."
        return ""
