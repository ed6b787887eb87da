"""JavaScript's tests: what `npm test` would run.

A framework that is known reports each test. Any other script is one test, judged by its exit code.
"""

import json
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from webide.checks.tests import jest, node_test, vitest
from webide.checks.tests.failures import NEVER_ENDS, Failure, failed, last_words
from webide.checks.tests.javascript import (
    SOURCE,
    Command,
    Framework,
    Package,
    find_packages,
    project_path,
    read_failure,
)
from webide.checks.tests.loops import guard_loops
from webide.checks.tests.results import Request, TestResult, TestRun
from webide.checks.tests.toolchain import GUEST, NO_NODE, Toolchain, node_for
from webide.processes.capped import Finished
from webide.processes.mirror import Overlay
from webide.processes.sandbox import Sandbox

_FRAMEWORKS: Sequence[Framework] = (vitest.command, jest.command, node_test.command)
_NOT_FOUND = 127
_MAX_GUARDED_CHARACTERS = 300_000


def run(sandbox: Sandbox, request: Request) -> Iterator[TestRun]:
    for package in find_packages(sandbox.files, sandbox.source):
        asked = {id.partition("::")[0] for id in request.only}
        only = [p for p in package.files if package.prefix + p in asked and SOURCE.fullmatch(p)]
        if request.only and not only and f"{package.prefix}package.json" not in asked:
            continue
        if node := node_for(sandbox):
            yield _PackageRun(sandbox, request, package, node).run(only)
        else:
            yield TestRun(not_run=NO_NODE)


class _PackageRun:
    def __init__(self, sandbox: Sandbox, request: Request, package: Package, node: Toolchain):
        self._sandbox, self._request, self._package, self._node = sandbox, request, package, node
        self._manifest = f"{package.prefix}package.json"

    def run(self, only: Sequence[str]) -> TestRun:
        report = self._sandbox.exchange / "report"
        commands = (framework(self._package, only, report) for framework in _FRAMEWORKS)
        known = next(filter(None, commands), None)
        command = self._with_node(known) if known else self._npm_test()
        if not command:
            needed = known.needs if known else "npm"
            return TestRun(not_run=f"The tests need {needed}, which is not installed.")
        added = (
            {self._package.prefix + name: text for name, text in known.files.items()}
            if known
            else {}
        )
        overlay, patience = {**self._request.overlay, **added}, self._request.patience
        finished = self._start(command, overlay, patience)
        if self._sandbox.read("stuck.txt"):
            finished = self._start(command, overlay | self._guarded(), 3 * patience)
        cases = list(self._cases())
        loaded = self._loaded() - added.keys()
        hung = self._sandbox.read("stuck.txt") + self._sandbox.read("silent.txt")
        self._sandbox.lay(self._request.overlay)  # So that messages quote the lines unguarded.
        if known and (cases or not finished.exit_code):
            outcome = self._from_cases(cases, hung, finished)
        else:
            outcome = self._from_exit_code(finished, bool(hung))
            if known and not hung and not any(each.frames for each in outcome.results.values()):
                reason = (
                    outcome.not_run
                    or f"The tests could not start: {last_words(self._sandbox, finished)}"
                )
                outcome = TestRun(not_run=reason)
        return replace(outcome, loaded=loaded)

    def _with_node(self, command: Command) -> list[str]:
        if not command.needs:
            return [str(self._node.program), *command.arguments]
        script, *arguments = command.arguments
        for folder in PurePosixPath(self._manifest).parents:
            path = folder / "node_modules" / command.needs / script
            if (self._sandbox.root / path).exists():
                return [str(self._node.program), str(self._sandbox.folder / path), *arguments]
        return []

    def _npm_test(self) -> list[str]:
        npm = shutil.which("npm", path=self._node.environment["PATH"])
        return [npm, "test", "--silent"] if npm else []

    def _loaded(self) -> frozenset[str]:
        places = set(self._sandbox.read("loaded.txt").splitlines())
        return frozenset(filter(None, (project_path(self._sandbox, place) for place in places)))

    def _guarded(self) -> dict[str, str]:
        texts = ((path, self._sandbox.source(path)) for path in self._loaded())
        return {
            path: guard_loops(path, text)
            for path, text in texts
            if SOURCE.fullmatch(path) and len(text) <= _MAX_GUARDED_CHARACTERS
        }

    def _start(self, command: list[str], overlay: Overlay, stuck_after: float) -> Finished:
        sandbox, variables = self._sandbox, self._package.variables
        sandbox.lay(overlay)
        request = {
            "exchange": str(sandbox.exchange),
            "copy": str(sandbox.folder),
            "patience": self._request.patience,
            "stuckAfter": stuck_after,
            "neverEnds": NEVER_ENDS,
        }
        preload = json.dumps(str(GUEST / "preload.cjs"), ensure_ascii=False)
        environment = {
            **self._node.environment,
            **variables,
            "WEBIDE_REQUEST": json.dumps(request),
            "NODE_OPTIONS": f"--require {preload} {variables.get('NODE_OPTIONS', '')}",
        }
        return sandbox.run(
            command,
            seconds=self._request.deadline - time.monotonic(),
            folder=self._package.prefix,
            environment=environment,
            toolchain=self._node.folders,
        )

    def _cases(self) -> Iterator[dict[str, Any]]:
        for line in self._sandbox.read("report").split("\n"):
            # A kill can cut a line short, and the code under test can write here too.
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                case = json.loads(line)
                if path := project_path(self._sandbox, case["file"]):
                    id = "::".join([path, *case["titles"]])
                    yield case | {"path": path, "id": id, "status": case["status"]}

    def _from_cases(self, cases: list[dict[str, Any]], hung: str, finished: Finished) -> TestRun:
        results: dict[str, TestResult] = {}
        complete = not (finished.timed_out or finished.exceeded or hung)
        seen: Counter[str] = Counter()
        for case in cases:
            seen[case["id"]] += 1
            id = case["id"] + (f" ({seen[case['id']]})" if seen[case["id"]] > 1 else "")
            path, status = case["path"], case["status"]
            if status in ("passed", "skipped"):
                results[id] = TestResult(id, path, status)
                continue
            failure = read_failure(self._sandbox, case)
            if not case["titles"] and case["file"] in hung:
                failure = Failure(NEVER_ENDS)
            if status == "cancelled":
                # Node's runner gives up on a file at its first test that waits for ever.
                complete = False
                seen[f"cancelled in {path}"] += 1
                if seen[f"cancelled in {path}"] > 1 or failure.text != NEVER_ENDS:
                    continue
            results[id] = failed(self._sandbox, self._request.overlay, id, path, failure)
        is_explained = any(each.status == "failed" or each.unavailable for each in results.values())
        if finished.exit_code and not is_explained:
            results |= self._from_exit_code(finished, bool(hung)).results
        only = self._request.only
        wanted = {id: r for id, r in results.items() if not only or _is_asked(r, only)}
        return TestRun(wanted, complete=complete)

    def _from_exit_code(self, finished: Finished, has_hung: bool) -> TestRun:
        id = f"{self._manifest}::npm test"
        if finished.timed_out:
            return TestRun(not_run="`npm test` had not finished when the time for tests ran out.")
        if finished.exit_code == 0:
            return TestRun({id: TestResult(id, self._manifest, "passed")})
        if finished.exit_code == _NOT_FOUND:
            return TestRun(
                not_run=f"`npm test` could not start: {last_words(self._sandbox, finished)}"
            )
        output = f"{finished.stdout}\n{finished.stderr}"[-20_000:]
        failure = read_failure(self._sandbox, {"text": output, "stack": output})
        if has_hung or finished.exceeded or not failure.text:
            failure = Failure(NEVER_ENDS if has_hung else last_words(self._sandbox, finished))
        return TestRun(
            {id: failed(self._sandbox, self._request.overlay, id, self._manifest, failure)}
        )


def _is_asked(result: TestResult, only: Sequence[str]) -> bool:
    """A file that failed as a whole answers for every test in it."""
    is_whole = result.id == result.file or result.file.endswith("package.json")
    return is_whole or any(f"{result.id}::".startswith(f"{id}::") for id in only)
