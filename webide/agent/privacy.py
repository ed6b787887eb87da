"""A file of secrets goes to a model on a server only after a question that names both."""

import re

from webide.agent.run import Run
from webide.core import events
from webide.core.cards import ApprovalCard
from webide.core.errors import WebideError
from webide.core.history import Entry, Step
from webide.core.outcome import Approval, Outcome
from webide.files.secrets import is_secret
from webide.tools.registry import TOOLS

_FOUND_IN = re.compile(r"code:Hit\(path='(.*?)', ")  # The key of a passage from the code index.


def may_show(run: Run, path: str) -> bool:
    """A yes holds for the conversation and that server, and a no for the run."""
    address = run.backend.info.address
    if not (address and is_secret(path, run.workspace.root)):
        return True
    reason = f"It may hold secrets, and its text would be sent to {address}."
    question = Approval(kind="secret", subject=path, reason=reason)
    if question not in run.answers:
        cards = run.journal.state.transcript.cards.values()
        asked = (
            each for each in cards if isinstance(each, ApprovalCard) and each.approval == question
        )
        approved = any(each.answer == "once" for each in asked) or run.journal.approve(question)
        run.answers[question] = "yes" if approved else ""
    return bool(run.answers[question])


def guard_history(run: Run) -> None:
    """A model in this process may have been shown such a file before the user chose a server."""
    if not run.backend.info.address:
        return
    for path in dict.fromkeys(path for entry in run.history.entries for path in _shown(entry)):
        if not may_show(run, path):
            raise WebideError(
                f"This conversation holds text of {path}, which may not be sent to the server. "
                "Start a new conversation."
            )


def _shown(entry: Entry) -> list[str]:
    if isinstance(entry, events.ContextGiven):
        found = (_FOUND_IN.match(key) for key in entry.keys)
        return [*entry.versions, *(each[1] for each in found if each)]
    if isinstance(entry, Step) and entry.outcome and not entry.call.aside:
        known = [each.path for each in (entry.outcome.view, entry.outcome.change) if each]
        tool = TOOLS.get(entry.call.tool)
        has_quoted = tool and tool.shows_file and entry.outcome.status == "ok"
        return known or entry.call.subject.split() * bool(has_quoted)
    return []


def deny(run: Run, path: str) -> Outcome:
    """Ends the open call."""
    summary = f"The user did not allow {path} to be sent to the model's server."
    run.commit(events.CallFinished(outcome=(outcome := Outcome(status="denied", summary=summary))))
    return outcome
