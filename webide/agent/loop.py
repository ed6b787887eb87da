"""The loop: choose an action, carry it out, and check the work when the model means to finish."""

from webide.agent import modes, privacy, steering
from webide.agent.attachments import give_references
from webide.agent.calls.call import Call, call_of
from webide.agent.calls.listener import listen
from webide.agent.code_context import orient
from webide.agent.dispatch import perform, resume_draft, show_lead, tell
from webide.agent.edit_notices import tell_of_edits
from webide.agent.mcp_tools import connect_servers, offer_mcp_tools
from webide.agent.next_action import choose_action
from webide.agent.pace import Pace
from webide.agent.recall import recall_for_request
from webide.agent.run import Run, Unfinishable
from webide.agent.streaming import stream_reply
from webide.agent.tasks import plans
from webide.agent.tasks.attempts import keep_instead
from webide.agent.thinking import think
from webide.agent.verify.closing import check_work, note_failing_tests
from webide.agent.verify.pages import NO_EFFECT
from webide.agent.verify.routes import left_for_another_file
from webide.agent.window import next_turn_prompt, prompt_now
from webide.core.backend import Prompt
from webide.core.call_syntax import DO, REPLY, REPLY_HEAD, Head
from webide.core.errors import Cancelled
from webide.core.events import CallStarted, ReplyGrew, ReplyStarted, WorkChecked
from webide.core.history import FILE_TOOLS, Step
from webide.outlines.pieces import is_program
from webide.tools.registry import READ_ONLY

_EMPTY_TURN = "That turn was empty. Make a call, or reply."
_REPEATED = "That gave the same result as before. Do something else, or say what is in the way."
_EXISTS = "{call} was not run, as {path} exists. Edit that, or repeat the call for a second file."
_HAD_ITS_TURN = "{call} was not run, as that work has had its turn. Say how it went."
_LEFT_OUT = "{call} was not run, as a file gets one change for each request. Say what is left."
_IF_IT_SHOULD = "If it should, change the rule that decides this."
# Any other operation has the model write what the request asks for.
_OWN_KINDS = ("CSS", "remove", "order", "rename")
MOST_LOOKS = 3
_LOOKS = ("read_file", "search", "list_directory")
_GRAVE = ("syntax", "undefined_name", "script_error")


def work(run: Run) -> None:
    """Returns when the request is done. Every other ending is a `WebideError`."""
    with run.bench:
        if run.history.keeps is None:
            _act(run, _prepare(run))
        else:
            keep_instead(run, run.history.keeps)
        check_work(run)  # The files may have changed while the model replied.
        note_failing_tests(run)
    if not modes.is_planning(run) and (reason := _left_undone(run)):
        raise Unfinishable(reason)


def _prepare(run: Run) -> list[Call]:
    """Returns the calls that follow a resumed draft in its turn."""
    privacy.guard_history(run)
    give_references(run)
    connect_servers(run)
    _give_standing_context(run)
    if not (run.history.since_request or run.policy.writes_as_task):
        orient(run)
    if modes.is_planning(run):
        return []
    draft = run.history.unfinished_draft
    waiting = resume_draft(run, draft) if draft else []
    plans.work_through(run)
    return waiting


def _act(run: Run, waiting: list[Call]) -> None:
    """`waiting` are the calls of the model's last turn that have yet to be run."""
    pace = Pace()
    while True:
        if run.cancel.is_set():
            raise Cancelled
        if not waiting:
            pace = Pace() if steering.read_messages(run) else pace
            tell_of_edits(run)
            waiting = _next_calls(run, has_repeated=pace.repeats > 1)
        call, *waiting = waiting
        if call.follows and call.body is not None:
            _turn_prompt(run)  # The results so far may have filled the window.
        if call.tool != REPLY:
            waiting = perform(run, call, waiting)
            pace.count_last_call(run)
        elif _reply(run, call, pace) and not waiting:
            return


def _reply(run: Run, call: Call, pace: Pace) -> bool:
    """Says whether that ends the work."""
    if call.is_whole_reply:
        run.commit(ReplyStarted(head=call.head))
        run.commit(ReplyGrew(text=f"{call.lead}{call.body}", is_shown=call.is_shown))
    notice = call.notice if call.head or call.is_whole_reply else _EMPTY_TURN
    if _tell_once(run, pace, notice, "Told the model that its turn held no call"):
        return False
    if notice == _EMPTY_TURN:
        raise Unfinishable("The model gave no answer.")
    checked = check_work(run)
    pace.failures += bool(checked and checked.failure)
    # A task has had its attempts. A model that writes for itself gets them now.
    # No attempt at one file can supply what another lacks, so that gets a round of its own.
    rounds = run.policy.rounds + bool(left_for_another_file(run))
    if checked and checked.failure and pace.failures < rounds:
        return False
    idle = _lack_of_effect(checked) if checked and run.policy.rounds > 1 else ""
    if _tell_once(run, pace, idle, "Told the model that its change does not show"):
        return False
    if not call.is_whole_reply:
        _write_reply(run, call)
    return True


def _tell_once(run: Run, pace: Pace, notice: str, title: str) -> bool:
    if not notice or notice in pace.notices:
        return False
    pace.notices.add(notice)
    tell(run, notice, title)
    return True


def _lack_of_effect(checked: WorkChecked) -> str:
    idle = (each for each in checked.problems if each.kind == NO_EFFECT)
    return next((f"{e.message} {_IF_IT_SHOULD}" for e in idle if not is_program(e.path)), "")


def _write_reply(run: Run, call: Call) -> None:
    if run.policy.writes_as_task and not any(c.tool not in READ_ONLY for c in _calls(run)):
        orient(run)  # Only now: shown code earlier, a small model answers a question with an edit.
    if run.budget.room_after(prompt_now(run)) < run.budget.least_room:
        _turn_prompt(run)  # What it has just been told has filled the window.
    show_lead(run, call)
    stream_reply(run, call.lead + call.head, call.body or "")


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


def _next_calls(run: Run, has_repeated: bool) -> list[Call]:
    if run.policy.writes_as_task:
        return [call_of(_next_head(run, only_reply=has_repeated))]
    tell(run, _REPEATED * has_repeated, "Told the model that it repeated a call")
    return listen(run, think(run, _turn_prompt(run)))


def _next_head(run: Run, only_reply: bool) -> Head:
    prompt = think(run, _turn_prompt(run))
    head = choose_action(run, prompt, only=[REPLY] if only_reply else _tools_left(run))
    if namesake := _namesake(run, head):
        tell(run, _EXISTS.format(call=_first_line(head), path=namesake))
        prompt = think(run, _turn_prompt(run))
        head = choose_action(run, prompt, only=_tools_left(run))
    if _is_spent(run, head) and head.tool not in FILE_TOOLS:  # It may have another idea.
        head = choose_action(run, prompt, only=[t for t in _tools_left(run) if t != head.tool])
    if not _is_spent(run, head):
        return head
    if head.tool in FILE_TOOLS and _is_another_change(run, head):
        run.left_out = f"{head.argument}: {head.text.rpartition(DO)[2].strip()}"
    tell(run, (_LEFT_OUT if run.left_out else _HAD_ITS_TURN).format(call=_first_line(head)))
    return Head(REPLY_HEAD)


def _tools_left(run: Run) -> list[str]:
    """A small model that keeps looking drifts away from the question.

    One that follows a failed command with the tests goes to and fro between the two.
    """
    spent: tuple[str, ...] = (
        _LOOKS if sum(call.tool in _LOOKS for call in _calls(run)) >= MOST_LOOKS else ()
    )
    last = run.history.last_step if _calls(run) else None
    if (
        last
        and last.call.tool == "run_command"
        and last.outcome
        and last.outcome.status == "failed"
    ):
        spent = (*spent, "run_tests")
    return [tool for tool in run.policy.tools if tool not in spent]


def _first_line(head: Head) -> str:
    return f"{head.tool} {head.argument}".strip()


def _namesake(run: Run, head: Head) -> str:
    """A small model gives a file's name, and misses the folder that it is in."""
    if head.tool != "write_file" or head.argument in run.paths or _is_spent(run, head):
        return ""
    found = [path for path in run.paths if path.endswith(f"/{head.argument}")]
    return found[0] if len(found) == 1 else ""


def _is_another_change(run: Run, head: Head) -> bool:
    """Each task is given the whole request, so one of the same kind would be the same task."""
    calls = (call for call in _calls(run) if call.tool in FILE_TOOLS)
    made = [Head(call.head) for call in calls if call.subject == head.argument]
    is_new = run.history.originals.get(head.argument, "") is None  # It was written for all of it.
    return bool(made) and not is_new and _kind(head) not in map(_kind, made)


def _kind(head: Head) -> str:
    return head.operation.verb if head.operation.verb in _OWN_KINDS else "writing"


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


def _left_undone(run: Run) -> str:
    tally = run.journal.state.tally
    if unmet := [failure.message for key, failure in tally.failures.items() if key in tally.unmet]:
        return unmet[-1]
    if run.unrun:
        return f"The model's last call was not run. It was told: {run.unrun}"
    if broken := [p for p, found in tally.problems.items() if any(e.kind in _GRAVE for e in found)]:
        return f"The checks still find problems in {', '.join(broken)}."
    if tally.checked and tally.checked.failure:
        return "The work does not pass its checks."
    if run.left_out:
        return f"A second change was not made ({run.left_out}). Ask for it in a new message."
    left = sum(todo.status != "done" for todo in run.history.todos)
    if left and run.history.todos_are_current:
        return f"{left} of {len(run.history.todos)} todos are not done."
    return ""
