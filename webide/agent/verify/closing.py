"""The verdict on the files as the run leaves them, which is what its report says."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from os.path import lexists
from pathlib import PurePosixPath

from webide.agent.run import Run
from webide.agent.verify.functions import WRONG_RESULT
from webide.agent.verify.judging import judge
from webide.agent.verify.pages import NO_EFFECT
from webide.agent.verify.tests import known_failures
from webide.agent.verify.verdict import Change, Level, Verdict
from webide.checks.tests.bench import is_test_file
from webide.core import events
from webide.core.errors import WebideError
from webide.core.history import Ask, Step
from webide.core.tally import DISPUTED
from webide.files.secrets import is_secret
from webide.outlines.pieces import is_program, is_prose

SHOWN_FAULTS = 5
NAMED_FILES = 5
MOST_JUDGED_OF_COMMANDS = 200


def check_work(run: Run) -> events.WorkChecked | None:
    """None where the request has changed no file, or nothing has changed since the last check."""
    change = _whole_change(run)
    if not change.before or (run.journal.state.tally.checked and change == run.checked_change):
        return None
    verdict = judge(run, change)
    # A formatter is meant to have no effect.
    meant = {(path, NO_EFFECT) for path in _only_by_commands(run)}
    faults = (f for f in verdict.faults if (f.problem.path, f.problem.kind) not in meant)
    verdict = replace(verdict, faults=tuple(faults))
    needs_proof = [path for path in change.after if not (is_prose(path) or is_test_file(path))]
    needs_proof = [path for path in needs_proof if not change.runs_as_before(path)]
    ran = {path: {line for each, line in verdict.ran if each == path} for path in needs_proof}
    unproved = [path for path in needs_proof if not change.is_exercised(path, ran[path])]
    # These could not be compared with how they were before.
    by_commands = sorted({*run.journal.state.tally.changed_by_commands, *_past_the_limit(run)})
    unproved += [path for path in by_commands if is_program(path) and not is_test_file(path)]
    is_sound = not verdict.has(Level.FAILS)
    caveats = _caveats(run, verdict, unproved, unproved != needs_proof)
    if gone := [path for path in change.removed if not is_prose(path) and is_sound]:
        names = ", ".join(gone[:NAMED_FILES]) + " and the others" * (len(gone) > NAMED_FILES)
        caveats.append(f"Something that was not checked may still need {names}.")
    noted = run.journal.state.tally.problems.values()
    is_disputed = any(each.kind == DISPUTED for problems in noted for each in problems)
    is_disputed |= verdict.has_kind(DISPUTED)
    is_proved = needs_proof and not (unproved or gone or is_disputed)
    checked = events.WorkChecked(
        verified=bool(is_proved) and is_sound and not verdict.is_partial,
        tried=(*verdict.tried, *caveats),
        problems=tuple(each.problem for each in verdict.faults[:SHOWN_FAULTS]),
        paths=tuple(change.after),
        failure="" if is_sound else verdict.failure,
    )
    run.checked_change = change
    run.commit(checked)
    return checked


def note_failing_tests(run: Run) -> None:
    """A run that has changed nothing is done, but its report does not hide what it found."""
    if not run.journal.state.tally.checked and (tried := known_failures(run)):
        run.commit(events.WorkChecked(verified=False, tried=tried, problems=(), paths=()))


def _whole_change(run: Run) -> Change:
    before: dict[str, str | None] = {}
    after: dict[str, str] = {}
    # A fault is told to the model, and may quote its line.
    left_out = {*_past_the_limit(run), *filter(is_secret, _only_by_commands(run))}
    for path, version in run.history.originals.items():
        with suppress(WebideError):  # It is no longer text.
            text = run.workspace.peek(path) if run.workspace.current_hash(path) else None
            if path not in left_out and text != run.version(version):
                before[path] = run.version(version)
                after |= {} if text is None else {path: text}
    words = "\n\n".join(each.text for each in run.history.turn if isinstance(each, Ask))
    steps = [entry for entry in run.history.turn if isinstance(entry, Step)]
    before = _stand_ins(steps, before) | before
    # Where a folder or a link has a removed file's name now, the file cannot be laid there.
    before = {p: t for p, t in before.items() if p in after or not lexists(run.workspace.root / p)}
    moved = {new: old for new, old in _old_paths(steps).items() if before.get(old) is not None}
    return Change(before, after, words, is_final=True, moved=moved)


def _stand_ins(steps: list[Step], texts: Iterable[str]) -> dict[str, str]:
    """An empty file for each that went and is no text. A page needs only that it was there."""
    relocations = [each for step in steps for each in step.relocations]
    gone = {each.path for each in relocations} - {each.to for each in relocations}
    folders = {str(up) for path in (*gone, *texts) for up in PurePosixPath(path).parents}
    return dict.fromkeys(sorted(gone - folders), "")


def _old_paths(steps: list[Step]) -> dict[str, str]:
    old: dict[str, str] = {}
    for each in (each for step in steps for each in step.revisions if each.moved_from):
        old[each.path] = old.pop(each.moved_from, each.moved_from)
    return old


def _only_by_commands(run: Run) -> list[str]:
    steps = (entry for entry in run.history.turn if isinstance(entry, Step))
    own = {each.path for step in steps for each in step.revisions if not each.by_command}
    return [path for path in run.history.originals if path not in own]


def _past_the_limit(run: Run) -> list[str]:
    return _only_by_commands(run)[MOST_JUDGED_OF_COMMANDS:]


def _caveats(run: Run, verdict: Verdict, unproved: list[str], is_partly_proved: bool) -> list[str]:
    if verdict.has_kind(WRONG_RESULT):
        return ["An example that no attempt meets may itself be wrong."]
    if not unproved or verdict.has(Level.FAILS) or verdict.is_partial:
        return []
    if any(map(is_program, unproved)) and run.may_check is False:
        return ["No code was run, as that was not allowed in this folder."]
    return [f"No test covers {', '.join(unproved) if is_partly_proved else 'this'}."]
