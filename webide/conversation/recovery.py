"""The result of a call that never gave its own, because of Stop, a fault or a crash."""

from contextlib import suppress

from webide.conversation.services import Services
from webide.core import events
from webide.core.errors import WebideError
from webide.core.history import FILE_TOOLS, Step
from webide.core.outcome import FileChange, Outcome
from webide.core.project_events import FileWritten
from webide.tools.phrases import written


def cut_short(step: Step, name: str, services: Services) -> events.CallFinished:
    call = step.call
    drafting = call.tool in FILE_TOOLS
    if drafting and (change := _saved_change(name, services)):
        summary = f"{call.subject} was saved before the run was interrupted."
        return events.CallFinished(outcome=written(change, summary))
    summary = (
        f"The text for {call.subject} was left unfinished, and was not saved."
        if drafting
        else f"{call.tool} was interrupted."
    )
    outcome = Outcome(status="cancelled", summary=summary)
    return events.CallFinished(outcome=outcome, unfinished=drafting)


def _saved_change(call: str, services: Services) -> FileChange | None:
    write = services.log.last_write(call)
    if write is None:
        return None
    if isinstance(write, FileWritten):
        return write.change
    services.workspace.clear_leftovers(write.change)
    with suppress(WebideError):  # A file that cannot be read now is not the one that was written.
        if services.workspace.current_hash(write.change.path) == write.change.hash:
            return write.change
    return None
