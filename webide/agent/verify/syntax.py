"""Does each file parse? Only faults that the change brought count."""

import re
from collections import Counter

from webide.agent.run import Run
from webide.agent.verify.verdict import Change, Fault, Level, Verdict, fault
from webide.checks.syntax import check_syntax
from webide.core.outcome import Problem


def check(run: Run, change: Change) -> Verdict:
    faults = [
        Fault(Level.UNUSABLE if problem.kind == "syntax" else Level.BREAKS, problem)
        for path, text in change.after.items()
        for problem in new_problems(path, change.origin(path), text)
    ]
    message = "The code does exactly what it did before."
    faults += [
        fault(Level.DOUBTFUL, path, "no_effect", message)
        for path, text in change.after.items()
        if change.runs_as_before(path) and _comments(text) == _comments(change.before[path] or "")
    ]
    return Verdict(faults=tuple(faults))


def _comments(text: str) -> list[str]:
    return re.findall("#.*", text)


def new_problems(path: str, before: str | None, text: str) -> list[Problem]:
    return brought(check_syntax(path, before) if before else [], check_syntax(path, text))


def brought(before: list[Problem], after: list[Problem]) -> list[Problem]:
    """Lines move and messages name them, so problems are compared by how many a kind has."""
    had, has = (Counter(problem.kind for problem in found) for found in (before, after))
    known = {problem.message for problem in before}
    more = [problem for problem in after if has[problem.kind] > had[problem.kind]]
    return [problem for problem in more if problem.message not in known] or more
