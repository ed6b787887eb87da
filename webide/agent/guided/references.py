"""The other files that a new file has to agree with."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from webide.agent.run import Run
from webide.core.errors import WebideError
from webide.core.history import Step
from webide.workspace.outline import outline

MAX_REFERENCES = 8


@dataclass(frozen=True)
class Reference:
    path: str
    text: str
    whole: bool  # Otherwise `text` lists what the file defines.


def references(run: Run, path: str, task: str) -> list[Reference]:
    """Files attached to the request or named by the task, then those read or written for it."""
    named = [each.path for each in run.history.requests[-1].references]
    named += [each for each in run.paths if PurePosixPath(each).name in task]
    steps = [each for each in run.history.since_request if isinstance(each, Step)]
    touched = [each.call.subject for each in steps if each.call.subject in run.paths]
    room = (run.budget.window - run.backend.count_text(task)) * 2 // 5
    found: list[Reference] = []
    for other in [each for each in dict.fromkeys(named + touched) if each != path]:
        with suppress(WebideError):
            text = run.workspace.peek(other).strip()
            whole = len(text) < 20 * room and run.budget.fits(text, room * 2 // 3)
            shown = text if whole else ", ".join(symbol.name for symbol in outline(other, text))
            if shown and (size := run.backend.count_text(shown + other) + 8) <= room:
                found.append(Reference(other, shown, whole))
                room -= size
        if len(found) == MAX_REFERENCES:
            break
    return found
