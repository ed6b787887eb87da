"""Runs pytest as the request on its input says, and reports each step as a line of JSON.

A step's start is reported before it runs, so the bench knows which one took the process down.
"""

from __future__ import annotations

import faulthandler
import gc
import importlib.util
import json
import os
import signal
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from sitecustomize import COPY, ROOT, Tracer, loaded_files, project_path
from webide_failures import NeverEnds, describe

REQUEST = json.load(sys.stdin)

gc.disable()  # Until pytest has started, which makes many objects and no garbage.

# These would spread the tests over processes, stop them early, or refuse an absent plug-in's keys.
_UNWANTED = ("-n", "--numprocesses", "--dist", "--strict", "--pdb", "--sw", "--stepwise")
_WAITING_PER_WORKING = 3


class Lender:
    """Finds pytest and what it needs among webide's packages, and nothing else there."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        folder = REQUEST["lent"].get(name)
        return PathFinder.find_spec(name, [folder]) if folder else None


if importlib.util.find_spec("pytest") is None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The project's Python has no pytest, and is too old for webide's. Install pytest.")
    sys.meta_path.append(Lender)
if Lender in sys.meta_path or not REQUEST["plug_ins"]:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

import pytest  # noqa: E402

Wrapper = Generator  # A hook wrapper, in the form that every pytest since 7 takes.


class Reporter:
    def __init__(self) -> None:
        self._report = Path(REQUEST["report"]).open("a", encoding="utf-8", buffering=1)  # noqa: SIM115
        self._stacks = Path(REQUEST["stacks"]).open("w")  # noqa: SIM115
        self._tracer = Tracer(REQUEST["scripts"])
        self._patience: float = REQUEST["patience"]
        self._outcome: dict[str, Any] = {}
        self._loaded: set[str] = set()
        self._step = ""
        faulthandler.enable(self._stacks, all_threads=False)

    def tell(self, event: str, **fields: Any) -> None:
        self._report.write(json.dumps({"event": event, **fields}) + "\n")

    @contextmanager
    def _watching(self, id: str, patience: float) -> Iterator[None]:
        self._step, self._outcome = id, {}
        self.tell("started", id=id)
        waiting = patience * _WAITING_PER_WORKING
        # The last resort, for a loop inside C or one that catches everything.
        faulthandler.dump_traceback_later(waiting + 2, exit=True, file=self._stacks)
        self._set_alarms(patience, waiting)
        try:
            yield
        finally:
            self._set_alarms(0, 0)
            faulthandler.cancel_dump_traceback_later()
            loaded = set(loaded_files()) - self._loaded
            self._loaded |= loaded
            self.tell("ran", loaded=sorted(loaded), **self._tracer.take())

    @contextmanager
    def _tracing(self) -> Iterator[None]:
        if REQUEST["trace"]:
            self._tracer.start()
        try:
            yield
        finally:
            self._tracer.stop()

    def _set_alarms(self, working: float, waiting: float) -> None:
        """Processor time is the first limit, so that a busy machine fails no test."""
        if sys.platform != "win32":
            for number in (signal.SIGPROF, signal.SIGALRM):
                signal.signal(number, self._on_alarm)
            signal.setitimer(signal.ITIMER_PROF, working)
            signal.setitimer(signal.ITIMER_REAL, waiting)

    def _on_alarm(self, number: int, frame: Any) -> None:
        # One endless loop usually hangs many tests, and each would take as long.
        self._patience = REQUEST["patience"] / 3
        raise NeverEnds(REQUEST["never_ends"])

    def _end_step(self, id: str, status: str = "", **fields: Any) -> None:
        self.tell("ended", id=id, status=status, **fields)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(
        self, parser: Any, args: list[str]
    ) -> Wrapper[None, Any, None]:
        gc.freeze()
        gc.enable()
        with self._watching("conftest.py", 2 * self._patience), self._tracing():
            outcome = yield
        if outcome.excinfo and not isinstance(outcome.excinfo[1], pytest.UsageError):
            self._end_step("conftest.py", "failed", **describe(outcome.excinfo[1]))
            return
        self._end_step("conftest.py")
        _drop_options(args, parser.parse_known_and_unknown_args(args)[1])

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        config = session.config
        if not REQUEST["everything"]:
            config.args[:] = REQUEST["paths"]
        if config.getini("python_files") == ["test_*.py", "*_test.py"]:
            config.getini("python_files").extend(REQUEST["names"])
        config.args += [path for path in REQUEST["doctests"] if path not in config.args]

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return project_path(str(collection_path)) in REQUEST["done"] or None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        if project_path(str(file_path)) in REQUEST["doctests"] and file_path.suffix == ".py":
            from _pytest.doctest import DoctestModule

            return DoctestModule.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper[None, Any, None]:
        id = collector.nodeid
        if not isinstance(collector, pytest.File):
            yield
            return
        if id in REQUEST["done"]:
            collector.collect = list  # type: ignore[method-assign]
            yield
            return
        with self._watching(id, 2 * self._patience), self._tracing():
            outcome = yield
        if outcome.excinfo:  # As when the module calls sys.exit.
            self._end_step(id, "failed", **describe(outcome.excinfo[1]))
            outcome.force_result(pytest.CollectReport(id, "passed", None, []))
        elif (report := outcome.get_result()).skipped:
            self._end_step(id, "skipped", text=report.longrepr[2])
        else:
            is_script = report.passed and not report.result and id in REQUEST["scripts"]
            self._end_step(id, "passed" if is_script and type(collector) is pytest.Module else "")

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            self._end_step(node.nodeid, "failed", **describe(call.excinfo.value))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        only, done = set(REQUEST["only"]), set(REQUEST["done"])

        def is_wanted(item: pytest.Item) -> bool:
            path = item.nodeid.partition("::")[0]
            if path in REQUEST["asked_doctests"] and hasattr(item, "dtest"):
                return True
            function = f"{item.listchain()[-2].nodeid}::{item.name.partition('[')[0]}"
            ids = [function, *(node.nodeid for node in item.listchain())]
            return not only or not only.isdisjoint(ids)

        unique = {item.nodeid: item for item in items if item.nodeid not in done}
        items[:] = filter(is_wanted, unique.values())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper[None, Any, None]:
        started = time.monotonic()
        usual = REQUEST["durations"].get(item.nodeid, 0)
        with self._watching(item.nodeid, max(self._patience, 5 * usual)):
            outcome = yield
        if outcome.excinfo:
            self._outcome = {"status": "failed", **describe(outcome.excinfo[1])}
        self._end_step(item.nodeid, seconds=time.monotonic() - started, **self._outcome)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Wrapper[None, Any, None]:
        with self._tracing():
            yield

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper[None, Any, None]:
        report = (yield).get_result()
        if self._outcome.get("status") == "failed":
            return
        if report.failed:
            failure = (
                describe(call.excinfo.value) if call.excinfo else {"text": str(report.longrepr)}
            )
            self._outcome = {"status": "failed", **failure}
        elif report.skipped:
            reason = (
                report.longrepr[2] if isinstance(report.longrepr, tuple) else "Expected to fail."
            )
            self._outcome = {"status": "skipped", "text": reason}
        elif report.when == "call":
            self._outcome = {"status": "passed"}


def _drop_options(arguments: list[str], unknown: list[str]) -> None:
    """Takes out of the project's `addopts` those of absent plug-ins, each with its value."""
    kept, may_be_value = [], False
    for argument in arguments:
        is_option = argument.startswith("-")
        if is_option and (argument in unknown or argument.startswith(_UNWANTED)):
            may_be_value = "=" not in argument and not argument.startswith("--strict")
        elif may_be_value and not is_option:
            may_be_value = False
        else:
            may_be_value = False
            kept.append(argument)
    arguments[:] = kept


def _ran_the_original() -> bool:
    """Possible only where nothing confines reading, with an editable install of an unknown kind."""
    modules = [each for each in list(sys.modules.values()) if type(each) is type(sys)]
    files = {str(vars(module).get("__file__")) for module in modules}
    return COPY != ROOT and any(str(Path(ROOT, path)) in files for path in REQUEST["changed"])


def main() -> None:
    reporter = Reporter()
    os.environ["WEBIDE_REPORT"] = REQUEST["report"]
    options = ["--rootdir", COPY, "--continue-on-collection-errors", "--maxfail=0", "--tb=no", "-q"]
    # A setting or a mark of a plug-in that is absent, or turned off below, is no fault.
    options += [
        "-o",
        "strict_config=false",
        "-o",
        "strict_markers=false",
        "-o",
        "required_plugins=",
    ]
    for warning in ("PytestConfigWarning", "PytestUnknownMarkWarning"):
        options += ["-W", f"ignore::pytest.{warning}"]
    options += ["--benchmark-disable"] * bool(importlib.util.find_spec("pytest_benchmark"))
    for plugin in ("faulthandler", "pytest_cov", "cov", "randomly", "timeout", "sugar"):
        options += ["-p", f"no:{plugin}"]
    code = pytest.main(options, plugins=[reporter])
    reporter.tell("finished", code=int(code), ran_the_original=_ran_the_original())
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # A thread that a test left running would keep the process.


main()
