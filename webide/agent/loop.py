"""The loop: choose an action, carry it out, and go on until the model replies."""

from collections import Counter

from webide.agent.calling import perform, resume_draft
from webide.agent.choosing import choose_action
from webide.agent.guided.project import work_through_files
from webide.agent.run import Run, Unfinishable
from webide.agent.streaming import stream_reply
from webide.agent.window import next_turn_prompt
from webide.core.call_syntax import REPLY, Head
from webide.core.errors import Cancelled
from webide.core.history import FILE_TOOLS, Step
from webide.core.outcome import Problem

# A call that meets the same files and gives the same result this often has stopped the work.
MAX_REPEATS = 3


def work(run: Run) -> None:
    """Returns when the request is done. Every other ending is a `WebideError`."""
    if draft := run.history.unfinished_draft:
        resume_draft(run, draft)
    if run.guided:
        work_through_files(run)
    effects: Counter[object] = Counter()
    tried: set[tuple[str, str]] = set()
    repeats = 0
    while True:
        if run.cancel.is_set():
            raise Cancelled
        prompt = next_turn_prompt(run)
        head = choose_action(run, prompt, only_reply=repeats > 1)
        if run.guided and _is_spent(run, head, tried):
            head = choose_action(run, prompt, only_reply=True)
        if head.tool == REPLY:
            stream_reply(run, head.text)
            break
        tried.add(_aim(head))
        perform(run, head)
        effect = _effect(run)
        effects[effect] += 1
        if (repeats := effects[effect]) >= MAX_REPEATS:
            raise Unfinishable(f"The same {head.tool} ran {repeats} times, and nothing changed.")
    if reason := _left_undone(run):
        raise Unfinishable(reason)


def _aim(head: Head) -> tuple[str, str]:
    return "file" if head.tool in FILE_TOOLS else head.tool, head.argument


def _is_spent(run: Run, head: Head, tried: set[tuple[str, str]]) -> bool:
    """A guided call has had its retries, and the same prompt would only make the change twice."""
    written = head.tool in FILE_TOOLS and head.argument in run.journal.state.tally.last_hashes
    return written or _aim(head) in tried


def _effect(run: Run) -> object:
    step = run.history.last_step
    assert isinstance(step, Step) and step.outcome
    files = frozenset(run.journal.state.tally.last_hashes.items())
    attempt = step.call.head, step.body
    return attempt, step.outcome.status, files


def _left_undone(run: Run) -> str:
    tally = run.journal.state.tally
    if unmet := [failure.message for key, failure in tally.failures.items() if key in tally.unmet]:
        return unmet[-1]
    if broken := [path for path, found in tally.problems.items() if any(map(is_grave, found))]:
        return f"The checks still find problems in {', '.join(broken)}."
    if left := sum(todo.status != "done" for todo in run.history.todos):
        return f"{left} of {len(run.history.todos)} todos are not done."
    return ""


def is_grave(problem: Problem) -> bool:
    """The others, such as low contrast, are reported without holding the run open."""
    return problem.kind in ("syntax", "undefined_name", "script_error")
