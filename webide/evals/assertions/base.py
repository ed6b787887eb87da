"""What every assertion has: a name, expected failures, and a measured value to show."""

from abc import abstractmethod
from fnmatch import fnmatchcase
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from webide.checks.fault import shorten
from webide.core.errors import WebideError
from webide.evals.evidence import Evidence
from webide.evals.results import Check
from webide.evals.schema import ProjectPath, Strict, Text

MIN_REASON_WORDS = 5


class Finding(NamedTuple):
    holds: bool
    measured: str
    members: tuple[Check, ...] = ()


def _concrete(reason: str) -> str:
    if len(reason.split()) < MIN_REASON_WORDS:
        raise ValueError(f"say what this model does wrong, in {MIN_REASON_WORDS} words or more")
    return reason


# Reasons, by a model's name or a glob.
ExpectedFailures = dict[Text, Annotated[str, AfterValidator(_concrete)]]


def as_check(name: str, finding: Finding, xfail: ExpectedFailures, model: str) -> Check:
    reason = next((why for glob, why in xfail.items() if fnmatchcase(model, glob)), "")
    on_pass, on_fail = ("unexpectedly passed", "xfailed") if reason else ("passed", "failed")
    verdict = {"verdict": on_pass if finding.holds else on_fail, "reason": reason}
    found = {"measured": finding.measured, "members": finding.members}
    return Check.model_validate({"name": name} | verdict | found)


class Assertion(Strict):
    name: Text | None = None
    xfail: ExpectedFailures = Field(default={})

    @abstractmethod
    def judge(self, evidence: Evidence) -> Finding:
        """A `WebideError`, such as for a missing file, counts as a failure."""

    def check(self, evidence: Evidence, model: str) -> Check:
        try:
            finding = self.judge(evidence)
        except WebideError as error:
            finding = Finding(False, str(error))
        return as_check(self.name or self._describe(), finding, self.xfail, model)

    def _describe(self) -> str:
        fields = self.model_dump(
            mode="json", exclude={"xfail", "file"}, exclude_defaults=True, serialize_as_any=True
        )
        return shorten("; ".join(f"{key}: {_plain(value)}" for key, value in fields.items()), 100)


class FileAssertion(Assertion):
    file: ProjectPath

    def _describe(self) -> str:
        return f"{self.file} {super()._describe()}"


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(map(_plain, value.values()))
    return ", ".join(map(_plain, value)) if isinstance(value, list) else str(value)


def none_of(faults: list[str], otherwise: str) -> Finding:
    return Finding(not faults, "; ".join(faults) or otherwise)
