"""The assertions that a fixture can make, each known by one key."""

from typing import Annotated, Any, Self

from pydantic import PositiveInt, model_validator

from webide.evals.assertions import behaviour, content, files, page, programs, run, seams
from webide.evals.assertions.base import Assertion, FileAssertion, Finding
from webide.evals.evidence import Evidence
from webide.evals.schema import OneOrMore, by_key

KINDS: dict[str, type[Assertion]] = {
    "status": run.Status,
    "first_action": run.FirstAction,
    "not_before_first_write": run.NotBeforeFirstWrite,
    "min_model_characters": run.MinModelCharacters,
    "min_parts_or_continuations": run.MinPartsOrContinuations,
    "min_todos": run.MinTodos,
    "reply_contains": run.ReplyContains,
    "clean_seams": seams.CleanSeams,
    "exists": files.Exists,
    "parses": files.Parses,
    "contains": files.Contains,
    "not_contains": files.NotContains,
    "matches": files.Matches,
    "unchanged": files.Unchanged,
    "only_lines_changed": files.OnlyLinesChanged,
    "only_replaced": files.OnlyReplaced,
    "python": programs.Python,
    "command": programs.Command,
    "free_of": page.FreeOf,
    "min_readable_share": page.MinReadableShare,
    "background": page.Background,
    "accent": page.Accent,
    "closed_document": page.ClosedDocument,
    "headings": content.Headings,
    "section": content.Section,
    "repeated_sentences_below": content.RepeatedSentencesBelow,
    "no_filler": content.NoFiller,
    "steps": behaviour.Behaviour,
}

AnyAssertion = Annotated[Assertion, by_key(KINDS)]


class AtLeast(Assertion):
    at_least: PositiveInt
    of: OneOrMore[AnyAssertion]

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.at_least > len(self.of):
            raise ValueError(f"at_least is {self.at_least}, but there are only {len(self.of)}")
        if any(member.xfail for member in self.of):
            raise ValueError("xfail belongs on the group, not on a member")
        return self

    def judge(self, evidence: Evidence) -> Finding:
        members = tuple(member.check(evidence, model="") for member in self.of)
        failed = [member.name for member in members if member.verdict == "failed"]
        passed = len(members) - len(failed)
        measured = f"{passed} of {len(members)}" + (f"; not {', '.join(failed)}" if failed else "")
        return Finding(passed >= self.at_least, measured, members)


KINDS["at_least"] = AtLeast


def with_default_file(raw: Any, file: object) -> Any:
    """Unvalidated assertions, with `file` filled in wherever one is needed and not given."""
    if isinstance(raw, list):
        return [with_default_file(each, file) for each in raw]
    if not isinstance(raw, dict):
        return raw
    if "of" in raw:
        return raw | {"of": with_default_file(raw["of"], file)}
    needs_file = any(issubclass(KINDS[key], FileAssertion) for key in raw if key in KINDS)
    return {"file": file} | raw if needs_file else raw
