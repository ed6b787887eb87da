"""The loop: choose an action, carry it out, and go on until the model replies."""

from collections import Counter
from contextlib import suppress

from webide.agent import modes
from webide.agent.attachments import give_references
from webide.agent.calling import perform, resume_draft
from webide.agent.choosing import choose_action
from webide.agent.edit_notices import tell_of_edits
from webide.agent.guided import intent, namesake, pointing
from webide.agent.guided.project import is_stray, work_through_files
from webide.agent.listing import named_file
from webide.agent.orienting import orient
from webide.agent.outside_tools import connect_servers, offer_outside_tools
from webide.agent.recalling import recall_for_request
from webide.agent.run import Run, Unfinishable
from webide.agent.streaming import stream_reply
from webide.agent.thinking import think
from webide.agent.window import next_turn_prompt
from webide.core.backend import Prompt
from webide.core.call_syntax import ACTION, REPLY, Head, head_for
from webide.core.errors import Cancelled, WebideError
from webide.core.history import FILE_TOOLS
from webide.core.outcome import Problem

# A call that meets the same files and gives the same result this often has stopped the work.
MAX_REPEATS = 3


def work(run: Run) -> None:
    """Returns when the request is done. Every other ending is a `WebideError`."""
    give_references(run)
    connect_servers(run)
    _give_standing_context(run)
    if not run.history.since_request:
        orient(run)
    if draft := run.history.unfinished_draft:
        resume_draft(run, draft)
    if run.guided and not modes.is_planning(run):
        work_through_files(run)
    effects: Counter[object] = Counter()
    tried: set[object] = set()
    repeats = 0
    while True:
        if run.cancel.is_set():
            raise Cancelled
        tell_of_edits(run)
        head = _next_head(run, tried, only_reply=repeats > 1)
        if not head.text.startswith(ACTION) and not run.backend.info.has_grammars:
            stream_reply(run, "", opening=head.text)
            break
        if head.tool == REPLY:
            stream_reply(run, head.text)
            break
        tried.add(_aim(run, head))
        perform(run, head)
        effect = _effect(run)
        effects[effect] += 1
        if (repeats := effects[effect]) >= MAX_REPEATS:
            raise Unfinishable(f"The same {head.tool} ran {repeats} times, and nothing changed.")
    if not modes.is_planning(run) and (reason := _left_undone(run)):
        raise Unfinishable(reason)


def _give_standing_context(run: Run) -> None:
    """What must be in the window all through the request. Each gives only what is not there."""
    modes.tell_of_mode(run)
    recall_for_request(run)
    offer_outside_tools(run)


def _turn_prompt(run: Run) -> Prompt:
    kept_from, prompt = run.history.kept_from, next_turn_prompt(run)
    if run.history.kept_from == kept_from:
        return prompt
    _give_standing_context(run)
    return next_turn_prompt(run)


def _next_head(run: Run, tried: set[object], only_reply: bool) -> Head:
    prompt, only = think(run, _turn_prompt(run)), [REPLY] if only_reply else []
    if not run.guided or modes.is_planning(run):
        return choose_action(run, prompt, only=only)
    head = pointing.first_action(run) or choose_action(run, prompt, only=only)
    head = namesake.meant(run, intent.reconsidered(run, prompt, head))
    if _is_spent(run, head, tried):
        return choose_action(run, prompt, only=[REPLY])
    if head.tool == REPLY and (path := _named_file(run)):
        return head_for("read_file", path)  # Or it would describe a file that it has not seen.
    return head


def _named_file(run: Run) -> str | None:
    """A project file that the request names, while nothing has been done about the request."""
    ask = run.history.requests[-1]
    if run.history.since_request or ask.references:
        return None
    return named_file(ask.text, ask.files)


def _aim(run: Run, head: Head) -> object:
    """A write that met a newer version of its file is a new attempt."""
    if head.tool not in FILE_TOOLS:
        return head.tool, head.argument
    with suppress(WebideError):
        return head.argument, run.workspace.current_hash(head.argument)
    return head.argument


def _is_spent(run: Run, head: Head, tried: set[object]) -> bool:
    """A guided call has had its retries, and the same prompt would only make the change twice."""
    written = head.argument in run.journal.state.tally.last_hashes
    if head.tool in FILE_TOOLS and (written or is_stray(run, head.argument)):
        return True
    return _aim(run, head) in tried


def _effect(run: Run) -> object:
    step = run.history.last_step
    assert step and step.outcome
    files = frozenset(run.journal.state.tally.last_hashes.items())
    # A write is judged by its file alone: its first result differs from its repeats'.
    result = step.outcome.status if step.outcome.change else step.outcome.for_model
    return step.call.head, step.body, result, files


def _left_undone(run: Run) -> str:
    tally = run.journal.state.tally
    if unmet := [failure.message for key, failure in tally.failures.items() if key in tally.unmet]:
        return unmet[-1]
    if broken := [path for path, found in tally.problems.items() if any(map(_is_grave, found))]:
        return f"The checks still find problems in {', '.join(broken)}."
    left = sum(todo.status != "done" for todo in run.history.todos)
    if left and run.history.todos_are_current:
        return f"{left} of {len(run.history.todos)} todos are not done."
    return ""


def _is_grave(problem: Problem) -> bool:
    """The others, such as low contrast, are reported without holding the run open."""
    return problem.kind in ("syntax", "undefined_name", "script_error")
