"""Assertions that run code. Each gets its own copy of the project, so none affects another."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from pydantic import Field

from webide.evals.assertions.base import Assertion, Finding
from webide.evals.evidence import Evidence
from webide.evals.schema import Text
from webide.processes.jobs import Jobs

_SNIPPET = "_webide_assertion.py"
_REACHED_END = "[the assertion ran to its end]"
_OUTPUT_CHARACTERS = 400


class _Program(Assertion):
    timeout: float = Field(default=20, gt=0, le=3_600)

    def _run(self, evidence: Evidence, command: str, snippet: str = "") -> Finding:
        with TemporaryDirectory(prefix="webide-eval-", ignore_cleanup_errors=True) as scratch:
            root = shutil.copytree(evidence.trial.root, Path(scratch, "project"), symlinks=True)
            if snippet:
                (root / _SNIPPET).write_text(snippet, encoding="utf-8")
            jobs = Jobs(root)
            try:
                result = jobs.run(command, self.timeout, Event(), lambda text: None)
            finally:
                jobs.stop_all()
        if result.ending == "timeout":
            return Finding(False, f"not finished after {self.timeout:g} s")
        if result.ending != "exited":
            return Finding(False, "it left a process running")
        last_lines = result.output.end(_OUTPUT_CHARACTERS).strip().splitlines()[-3:]
        output = " | ".join(line.strip() for line in last_lines if line.strip(" ^~"))
        return Finding(result.exit_code == 0, f"exit code {result.exit_code}: {output}".strip(": "))


class Command(_Program):
    command: Text

    def judge(self, evidence: Evidence) -> Finding:
        return self._run(evidence, self.command)


class Python(_Program):
    python: Text

    def judge(self, evidence: Evidence) -> Finding:
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        # A module that calls `exit()` when imported would otherwise pass every assertion.
        snippet = f"{self.python}\nprint({_REACHED_END!r})\n"
        finding = self._run(evidence, join([sys.executable, _SNIPPET]), snippet)
        if not finding.holds:
            return finding
        reached_end = _REACHED_END in finding.measured
        return Finding(reached_end, "ran to its end" if reached_end else "it exited early")
