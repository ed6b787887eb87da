"""A finished case as it is stored, so that an interrupted suite goes on where it stopped."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from webide.core.record import Record
from webide.core.report import Report
from webide.evals.trial import Pass

RESULT_FILE = "result.json"


class Check(Record):
    name: str
    verdict: Literal["passed", "failed", "xfailed", "unexpectedly passed"]
    measured: str
    reason: str = ""  # Why it was expected to fail.
    members: tuple["Check", ...] = ()


class TurnResult(Record):
    request: str
    actions: tuple[tuple[str, str], ...]
    reply: str
    report: Report
    passes: tuple[Pass, ...]


class Result(Record):
    version: Literal[1] = 1
    key: str
    case: str
    seed: int
    model: str
    window: int
    strategy: str
    plain: bool
    invariants: tuple[Check, ...]
    assertions: tuple[Check, ...]
    turns: tuple[TurnResult, ...]
    screenshots: tuple[str, ...]  # Relative to the result's folder.
    screenshot_faults: tuple[str, ...]
    story: str = ""  # What happened, in plain text, as a judge reads it.
    kind: str = ""
    bare: bool = False  # The model had no agent. It is a baseline, and fails no suite.

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.assertions + self.invariants

    @property
    def verdict(self) -> str:
        verdicts = {check.verdict for check in self.checks}
        return next((worst for worst in ("failed", "xfailed") if worst in verdicts), "passed")

    @property
    def is_right(self) -> bool:
        """The work alone. An invariant speaks of webide's bookkeeping."""
        return all(check.verdict.endswith("passed") for check in self.assertions)

    @property
    def seconds(self) -> float:
        return sum(turn.report.seconds for turn in self.turns)

    @property
    def folder(self) -> str:
        return folder_name(self.case, self.seed, self.key)


def folder_name(case: str, seed: int, key: str) -> str:
    return f"cases/{case}-seed{seed}-{key}"


def save(result: Result, out: Path) -> None:
    (out / result.folder / RESULT_FILE).write_text(result.model_dump_json(), encoding="utf-8")


def load(folder: Path) -> Result | None:
    """None also for a result that was cut short or has another version: the case runs again."""
    try:
        return Result.model_validate_json((folder / RESULT_FILE).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def closing_line(results: Iterable[Result]) -> str:
    counts = Counter(result.verdict for result in results if not result.bare)
    return f"{counts['passed']} passed, {counts['failed']} failed, {counts['xfailed']} xfailed"
