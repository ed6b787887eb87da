"""The verdict on the files as the run leaves them, which is what its report says."""

from contextlib import suppress

from webide.agent.run import Run
from webide.agent.verify.functions import WRONG_RESULT
from webide.agent.verify.judging import judge
from webide.agent.verify.verdict import Change, Level, Verdict
from webide.checks.tests.bench import is_test_file
from webide.core import events
from webide.core.errors import WebideError
from webide.core.history import Ask
from webide.workspace.pieces import is_program, is_prose

SHOWN_FAULTS = 5


def check_work(run: Run) -> events.WorkChecked | None:
    """None where the request has changed no file, or nothing has changed since the last check."""
    change = _whole_change(run)
    if not change.after or (run.journal.state.tally.checked and change == run.checked_change):
        return None
    verdict = judge(run, change)
    needs_proof = [path for path in change.after if not (is_prose(path) or is_test_file(path))]
    needs_proof = [path for path in needs_proof if not change.runs_as_before(path)]
    ran = {path: {line for each, line in verdict.ran if each == path} for path in needs_proof}
    unproved = [path for path in needs_proof if not change.is_exercised(path, ran[path])]
    # What a command has changed was not compared with how it was before.
    by_commands = sorted(run.journal.state.tally.changed_by_commands)
    unproved += [path for path in by_commands if is_program(path) and not is_test_file(path)]
    is_sound = not verdict.has(Level.FAILS)
    checked = events.WorkChecked(
        verified=bool(needs_proof) and not unproved and is_sound and not verdict.is_partial,
        tried=(*verdict.tried, *_caveats(run, verdict, unproved, unproved != needs_proof)),
        problems=tuple(each.problem for each in verdict.faults[:SHOWN_FAULTS]),
        paths=tuple(change.after),
        failure="" if is_sound else verdict.failure,
    )
    run.checked_change = change
    run.commit(checked)
    return checked


def _whole_change(run: Run) -> Change:
    before: dict[str, str | None] = {}
    after: dict[str, str] = {}
    for path, version in run.history.originals.items():
        with suppress(WebideError):  # It has been deleted since.
            if (text := run.workspace.peek(path)) != run.version(version):
                before[path], after[path] = run.version(version), text
    words = "\n\n".join(each.text for each in run.history.turn if isinstance(each, Ask))
    return Change(before, after, words, is_final=True)


def _caveats(run: Run, verdict: Verdict, unproved: list[str], is_partly_proved: bool) -> list[str]:
    if any(each.problem.kind == WRONG_RESULT for each in verdict.faults):
        return ["An example that no attempt meets may itself be wrong."]
    if not unproved or verdict.has(Level.FAILS) or verdict.is_partial:
        return []
    if any(map(is_program, unproved)) and run.may_check is False:
        return ["No code was run, as that was not allowed in this folder."]
    return [f"No test covers {', '.join(unproved) if is_partly_proved else 'this'}."]
