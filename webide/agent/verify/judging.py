"""Runs the checks on a change, cheapest first."""

from importlib import import_module

from webide.agent.run import Run
from webide.agent.verify.verdict import Change, Level, Verdict
from webide.core.errors import Cancelled

# Modules beside this one. Each has `check(run, change)`, which returns a `Verdict`.
_NAMES = (
    "syntax",
    "functions",
    "usage",
    "dependants",
    "routes",
    "pages",
    "tests",
    "diagnostics",
)
CHECKS = tuple(import_module(f"{__package__}.{name}").check for name in _NAMES)


def judge(run: Run, change: Change) -> Verdict:
    verdict = Verdict()
    for check in CHECKS:
        if run.cancel.is_set():
            raise Cancelled
        verdict += check(run, change)
        if verdict.has(Level.UNUSABLE) and not change.is_final:
            break
    return verdict
