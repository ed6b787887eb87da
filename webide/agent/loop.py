"""The loop: choose an action, carry it out, and check the work when the model means to finish."""

from collections import Counter

from webide.agent import modes, privacy, steering
from webide.agent.attachments import give_references
from webide.agent.calling import perform, resume_draft
from webide.agent.choosing import choose_action
from webide.agent.edit_notices import tell_of_edits
from webide.agent.mcp_tools import connect_servers, offer_mcp_tools
from webide.agent.orienting import orient
from webide.agent.recalling import recall_for_request
from webide.agent.run import Run, Unfinishable
from webide.agent.streaming import stream_reply
from webide.agent.tasks import plans
from webide.agent.tasks.attempts import keep_instead
from webide.agent.thinking import think
from webide.agent.verify.closing import check_work
from webide.agent.window import next_turn_prompt, prompt_now
from webide.core.backend import Prompt
from webide.core.call_syntax import ACTION, REPLY, REPLY_HEAD, Head
from webide.core.errors import Cancelled
from webide.core.events import CallStarted, NoteAdded
from webide.core.history import FILE_TOOLS, Step
from webide.tools.registry import READ_ONLY

# A call that meets the same files and gives the same result this often has stopped the work.
MAX_REPEATS = 3
_GRAVE = ("syntax", "undefined_name", "script_error")


def work(run: Run) -> None:
    """Returns when the request is done. Every other ending is a `WebideError`."""
    with run.bench:
        if run.history.keeps is None:
            _prepare(run)
            _act(run)
        else:
            keep_instead(run, run.history.keeps)
        check_work(run)  # The files may have changed while the model replied.
    if not modes.is_planning(run) and (reason := _left_undone(run)):
        raise Unfinishable(reason)


def _prepare(run: Run) -> None:
    privacy.guard_history(run)
    give_references(run)
    connect_servers(run)
    _give_standing_context(run)
    if not (run.history.since_request or run.policy.writes_aside):
        orient(run)
    if modes.is_planning(run):
        return
    if draft := run.history.unfinished_draft:
        resume_draft(run, draft)
    plans.work_through(run)


def _act(run: Run) -> None:
    effects: Counter[object] = Counter()
    repeats, failures = 0, 0
    while True:
        if run.cancel.is_set():
            raise Cancelled
        if steering.read_messages(run):
            effects, repeats, failures = Counter(), 0, 0
        tell_of_edits(run)
        head = _next_head(run, only_reply=repeats > 1)
        is_prose = not head.text.startswith(ACTION) and not run.backend.info.has_grammars
        if is_prose or head.tool == REPLY:
            checked = check_work(run)
            failures += bool(checked and checked.failure)
            # A task has had its attempts. A model that writes for itself gets them now.
            if checked and checked.failure and failures < run.policy.rounds:
                continue
            _reply(run, head, is_prose)
            return
        perform(run, head)
        effects[effect := _effect(run)] += 1
        if (repeats := effects[effect]) >= MAX_REPEATS:
            raise Unfinishable(f"The same {head.tool} ran {repeats} times, and nothing changed.")


def _reply(run: Run, head: Head, is_prose: bool) -> None:
    if run.policy.writes_aside and not any(c.tool not in READ_ONLY for c in _calls(run)):
        orient(run)  # Only now: shown code earlier, a small model answers a question with an edit.
    if run.budget.room_after(prompt_now(run)) < run.budget.least_room:
        _turn_prompt(run)  # What it has just been told has filled the window.
    if is_prose:
        stream_reply(run, "", opening=head.text)
    else:
        stream_reply(run, head.text)


def _give_standing_context(run: Run) -> None:
    """What must be in the window all through the request. Each gives only what is not there."""
    modes.tell_of_mode(run)
    recall_for_request(run)
    offer_mcp_tools(run)


def _turn_prompt(run: Run) -> Prompt:
    kept_from, prompt = run.history.kept_from, next_turn_prompt(run)
    if run.history.kept_from == kept_from:
        return prompt
    _give_standing_context(run)
    return next_turn_prompt(run)


def _next_head(run: Run, only_reply: bool) -> Head:
    prompt = think(run, _turn_prompt(run))
    head = choose_action(run, prompt, only=[REPLY] if only_reply else [])
    if not (run.policy.writes_aside and _is_spent(run, head)):
        return head
    why = "A file gets one change for each request, and a call is not repeated."
    run.commit(NoteAdded(title="The model's next call was not run", text=f"{why}\n\n{head.text}"))
    return Head(REPLY_HEAD)


def _calls(run: Run) -> list[CallStarted]:
    return [each.call for each in run.history.since_request if isinstance(each, Step)]


def _is_spent(run: Run, head: Head) -> bool:
    """A task has had all its attempts, and its words would only make the same change twice."""
    steps = [each for each in run.history.since_request if isinstance(each, Step)]
    if head.tool not in FILE_TOOLS:
        return bool(steps) and steps[-1].call.head.strip() == head.text.strip()
    if run.history.plan and head.argument not in run.paths:
        return True  # Once its plan is done, a small model copies it into one more file.
    return any(
        step.call.head.strip() == head.text.strip() or step.call.subject == head.argument
        for step in steps
        if step.call.tool in FILE_TOOLS and not _was_overtaken(run, step)
    )


def _was_overtaken(run: Run, step: Step) -> bool:
    """A write that was stopped, or met a newer version of its file, may be made again."""
    if step.unfinished or not step.outcome or step.outcome.change:
        return step.unfinished
    return bool(step.call.base) and run.peek(step.call.subject) != run.version(step.call.base)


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
    if broken := [p for p, found in tally.problems.items() if any(e.kind in _GRAVE for e in found)]:
        return f"The checks still find problems in {', '.join(broken)}."
    if tally.checked and tally.checked.failure:
        return "The work does not pass its checks."
    left = sum(todo.status != "done" for todo in run.history.todos)
    if left and run.history.todos_are_current:
        return f"{left} of {len(run.history.todos)} todos are not done."
    return ""
