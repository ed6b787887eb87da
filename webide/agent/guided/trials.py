"""Tries new Python code, once that is approved: a function on its example, a module by loading."""

import ast
import subprocess
import sys
from dataclasses import dataclass
from pathlib import PurePosixPath

from webide.agent.guided import briefs
from webide.agent.run import Doing, Run
from webide.checks.fault import shorten
from webide.core.grammar import literal
from webide.core.outcome import Approval, Part, Problem

SECONDS = 5
WRONG_RESULT = "wrong_result"
_TRIAL = """
import ast, contextlib, io, sys
source, call, expected = ast.literal_eval(sys.stdin.read())
names = {"__name__": "trial"}
with contextlib.redirect_stdout(io.StringIO()):
    exec(source, names)
    result = eval(call, names)
print("" if result == ast.literal_eval(expected) else f"gave {result!r}", end="")
"""
# A library that is missing here may be in the user's environment, and a script may want input.
_LOADING = """
import ast, io, sys
source, folder = ast.literal_eval(sys.stdin.read())
sys.path[:0], sys.stdout = [folder, "."], io.StringIO()
try:
    exec(source, {"__name__": "trial"})
except ModuleNotFoundError as error:
    if "." in error.name:
        raise
except (EOFError, OSError, SystemExit):
    pass
"""
_TOO_SLOW = "never returned"


@dataclass(frozen=True)
class Example:
    call: str
    result: str


class Trials:
    def __init__(self, run: Run, path: str) -> None:
        self._run = run
        self._path = path
        self._examples: dict[Part, Example | None] = {}

    def faults(self, part: Part, source: str) -> list[Problem]:
        subject = f"python: call the new functions of {self._path} on your examples"
        if self._run.answers.get(subject) == "no":
            return []
        if part not in self._examples:
            self._examples[part] = example_in(self._run, part)
        if not (example := self._examples[part]) or not self._may_run(subject):
            return []
        self._run.show(Doing("checking", f"Trying {example.call}"))
        if not (happened := self._try(_TRIAL, source, example.call, example.result)):
            return []
        message = f"{example.call} must give {example.result}, but it {shorten(happened, 120)}."
        return [Problem(path=self._path, kind=WRONG_RESULT, message=message)]

    def loading_faults(self, source: str) -> list[Problem]:
        if not self._may_run("python: import each new module, to see that it loads"):
            return []
        self._run.show(Doing("checking", f"Importing {self._path}"))
        happened = self._try(_LOADING, source, str(PurePosixPath(self._path).parent))
        if happened in ("", _TOO_SLOW):  # A server runs until it is stopped.
            return []
        message = f"Importing it {shorten(happened, 160)}."
        return [Problem(path=self._path, kind=WRONG_RESULT, message=message)]

    def _may_run(self, subject: str) -> bool:
        answers = self._run.answers
        if subject not in answers:
            reason = "This runs code that the model wrote. Without it, the code is written untried."
            approval = Approval(kind="command", subject=subject, reason=reason)
            answers[subject] = "yes" if self._run.journal.approve(approval) else "no"
        return answers[subject] == "yes"

    def _try(self, script: str, *values: str) -> str:
        try:
            ended = subprocess.run(
                [sys.executable, "-IB", "-X", "utf8", "-c", script],
                input=repr(values),
                cwd=self._run.workspace.root,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            return _TOO_SLOW
        error = ended.stderr.strip().rpartition("\n")[2]
        return f"raised {error}" if ended.returncode else ended.stdout


def example_in(run: Run, part: Part) -> Example | None:
    """The model finds it. It counts only if the line holds every one of its values."""
    said = part.text.partition(")")[2]
    if not part.name or not any(mark in said for mark in "\"'0123456789"):
        return None
    name = part.name.partition("(")[0]
    grammar = rf'root ::= " none" | {literal(f" {name}(")} [^\n=]{{1,120}} ") == " [^\n]{{1,120}}'
    answer = briefs.ask(run, "function_example", grammar, "Example:", line=part.text)
    call, _, result = answer.partition(" == ")
    try:
        values = [*ast.literal_eval(f"[{call[len(name) + 1 : -1]}]"), ast.literal_eval(result)]
    except (SyntaxError, ValueError, TypeError):
        return None
    plain = _unquoted(said)
    for value in values:  # Each is used up, so that one mention cannot serve as input and result.
        if (spelled := _unquoted(repr(value))) not in plain:
            return None
        plain = plain.replace(spelled, "\0", 1)
    return Example(call, result)


def _unquoted(text: str) -> str:
    return "".join(text.replace("'", '"').split())
