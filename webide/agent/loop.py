"""The loop: choose an action, carry it out, and go on until the model replies."""

from collections import Counter

from webide.agent.calling import perform, resume_draft
from webide.agent.choosing import choose_action
from webide.agent.run import Run, Unfinishable
from webide.agent.streaming import stream_reply
from webide.agent.window import next_turn_prompt
from webide.core.call_syntax import REPLY
from webide.core.errors import Cancelled
from webide.core.history import Step

# A call that meets the same files and gives the same result this often has stopped the work.
MAX_REPEATS = 3


def work(run: Run) -> None:
    """Returns when the request is done. Every other ending is a `WebideError`."""
    if draft := run.history.unfinished_draft:
        resume_draft(run, draft)
    effects: Counter[object] = Counter()
    repeats = 0
    while True:
        if run.cancel.is_set():
            raise Cancelled
        head = choose_action(run, next_turn_prompt(run), only_reply=repeats > 1)
        if head.tool == REPLY:
            stream_reply(run, head.text)
            break
        perform(run, head)
        assert run.history.last_step
        effect = _effect(run, run.history.last_step)
        effects[effect] += 1
        if (repeats := effects[effect]) >= MAX_REPEATS:
            raise Unfinishable(f"The same {head.tool} ran {repeats} times, and nothing changed.")
    if reason := _left_undone(run):
        raise Unfinishable(reason)


def _effect(run: Run, step: Step) -> object:
    assert step.outcome
    files = frozenset(run.journal.state.tally.last_hashes.items())
    return step.call.tool, step.call.subject, step.outcome.status, step.outcome.todos, files


def _left_undone(run: Run) -> str:
    tally = run.journal.state.tally
    if unmet := [failure.message for key, failure in tally.failures.items() if key in tally.unmet]:
        return unmet[-1]
    if faulty := [path for path, problems in tally.problems.items() if problems]:
        return f"The checks still find problems in {', '.join(faulty)}."
    if left := sum(todo.status != "done" for todo in run.history.todos):
        return f"{left} of {len(run.history.todos)} todos are not done."
    return ""
