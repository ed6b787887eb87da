"""Leads a small model to the place that the user pointed at, so that it has nothing to find."""

from contextlib import suppress
from dataclasses import dataclass

from webide.agent.attachments import SOURCE
from webide.agent.guided import briefs
from webide.agent.run import Run
from webide.context.budget import most
from webide.context.passages import text_of
from webide.core.call_syntax import REPLY_HEAD, Head, head_for
from webide.core.errors import WebideError
from webide.core.history import Entry, Step
from webide.core.message import Reference
from webide.tools.phrases import one_line
from webide.workspace.files import TextFile
from webide.workspace.lines import diff, split_lines
from webide.workspace.outline import outline

NEEDS = ("answer", "CSS", "edit", "delete", "file")
MAX_OFFERED_RULES = 8
RULE_CHARACTERS = 160


@dataclass(frozen=True)
class Place:
    path: str
    span: range  # Line indices in the file as it is now.
    label: str = ""
    evidence: str = ""


def first_action(run: Run) -> Head | None:
    """None where the request has no references, or they leave the action open."""
    ask = run.history.requests[-1]
    subjects = [each for each in ask.references if not each.supporting]
    if not (subjects and all(map(_was_interrupted, run.history.since_request))):
        return None
    need = _need(run)
    if need == "answer":
        return Head(REPLY_HEAD)
    if need == "file":
        return None
    if place := _target(run):
        return head_for("edit_file", place.path)
    with suppress(WebideError):
        if len(subjects) == 1 and run.workspace.current_hash(subjects[0].path):
            return head_for("edit_file", subjects[0].path)
    return None


def place_in(run: Run, file: TextFile) -> Place | None:
    """The lines of this file that the request is about."""
    places = _places(run, supporting=False)
    target = _target(run)
    return next((each for each in [target, *places] if each and each.path == file.path), None)


def need_at(run: Run, place: Place) -> str:
    """With evidence the lines hold more than was meant: an error's setting, or other elements."""
    return "edit" if place.evidence else _need(run)


def _was_interrupted(entry: Entry) -> bool:
    return isinstance(entry, Step) and bool(entry.outcome and entry.outcome.status == "cancelled")


def _need(run: Run) -> str:
    return briefs.choose_once(run, "need", NEEDS, "Needs:", task=briefs.short_request(run))


def _target(run: Run) -> Place | None:
    """The first lines that were pointed at, or for a change of style one of their rules."""
    places = _places(run, supporting=False)
    if not places:
        return None
    rules = _rules(run)
    if not rules or places[0].evidence or _need(run) != "CSS":
        return places[0]
    if len(rules) == 1:
        return next(iter(rules.values()))
    texts = [one_line(_text(run, rule), RULE_CHARACTERS) for rule in rules.values()]
    fits = run.budget.within(run.budget.window // 4)
    count = max(1, most(len(texts), lambda n: fits("\n".join(texts[:n]))))
    element = one_line(_text(run, places[0]), RULE_CHARACTERS)
    values = {"element": element, "rules": texts[:count], "task": briefs.background(run)}
    chosen = briefs.choose_once(run, "which_rule", tuple(rules)[:count], "Rule:", **values)
    return rules.get(chosen, places[0])


def _rules(run: Run) -> dict[str, Place]:
    """The supporting references that are style rules, by selector. The first of a name wins."""
    rules: dict[str, Place] = {}
    for place in _places(run, supporting=True):
        if briefs.language(place.path) in ("css", "html"):
            for symbol in outline("rule.css", _text(run, place))[-1:]:
                rules.setdefault(symbol.name, place)
    return dict(list(rules.items())[:MAX_OFFERED_RULES])


def _text(run: Run, place: Place) -> str:
    return text_of(split_lines(run.workspace.peek(place.path)), place.span)


def _places(run: Run, *, supporting: bool) -> list[Place]:
    places = []
    for reference in run.history.requests[-1].references:
        if reference.supporting == supporting:
            with suppress(WebideError):  # The user was told when the references were given.
                if span := _span_now(run, reference):
                    path = run.workspace.relative(reference.path)
                    places.append(Place(path, span, reference.label, reference.evidence))
    return places


def _span_now(run: Run, reference: Reference) -> range | None:
    """Lines move when the file is edited between the request and a resumed run."""
    if not reference.lines:
        return None
    path = run.workspace.relative(reference.path)
    lines = split_lines(run.workspace.peek(path))
    start, stop = max(0, min(reference.lines) - 1), max(0, *reference.lines)
    for given in run.history.given_since_request:
        if given.source == SOURCE and (version := given.versions.get(path)):
            hunks = diff(split_lines(run.workspace.version_text(version)), lines)
            growth = [(h, (h.new_end - h.new_start) - (h.old_end - h.old_start)) for h in hunks]
            start, stop = (
                start + sum(size for hunk, size in growth if hunk.old_end <= start),
                stop + sum(size for hunk, size in growth if hunk.old_start < stop),
            )
    return range(len(lines))[start : max(start, stop)]
