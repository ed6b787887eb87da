"""Holds a small model to what the request asks for.

It goes on as its window leads it. Shown code, it answers a question with an edit. After a few
answers, it tells how to do what it was asked to do. So it labels the request, shown nothing else.
"""

from webide.agent import orienting
from webide.agent.choosing import choose_action
from webide.agent.guided import briefs
from webide.agent.run import Run
from webide.core.backend import Prompt
from webide.core.call_syntax import REPLY, Head
from webide.core.history import FILE_TOOLS, Step

_ASKING = ("question", "explain")
_WRITING = ("edit_file", "write_file")
_TOOLS_FOR = {"fix": _WRITING, "edit": _WRITING, "create": _WRITING, "run": ("run_command",)}


def reconsidered(run: Run, prompt: Prompt, head: Head) -> Head:
    if not _may_be_misled(run):
        return head
    if head.tool in FILE_TOOLS and _wants_no_change(run):
        return choose_action(run, prompt, only=[REPLY])
    if head.tool == REPLY and not run.history.since_request and _label(run) in _TOOLS_FOR:
        return choose_action(run, prompt, only=_TOOLS_FOR[_label(run)])
    return head


def _wants_no_change(run: Run) -> bool:
    """Nor does one for a command, once that has run: the model would tinker with what failed."""
    steps = (each for each in run.history.since_request if isinstance(each, Step))
    has_run = any(each.call.tool == "run_command" for each in steps)
    return _label(run) in _ASKING or (_label(run) == "run" and has_run)


def _may_be_misled(run: Run) -> bool:
    """A request with references has had a question of its own."""
    history = run.history
    has_code = any(each.source == orienting.SOURCE for each in history.given_since_request)
    return (has_code or len(history.requests) > 1) and not history.requests[-1].references


def _label(run: Run) -> str:
    labels = (*_ASKING, "chat", *_TOOLS_FOR)
    return briefs.choose_once(run, "intent", labels, "Label:", message=briefs.short_request(run))
