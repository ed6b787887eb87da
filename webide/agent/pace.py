"""Notices a run that has stalled: the same call, on the same files, with the same result, or
writes that all fail.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from webide.agent.run import Run, Unfinishable
from webide.core.errors import WebideError
from webide.core.history import FILE_TOOLS

MAX_REPEATS = 3
MAX_FAILED_WRITES = 5
MOST_FILES_COMPARED = 200


@dataclass
class Pace:
    repeats: int = 0  # How often the last call has had its effect.
    failures: int = 0  # How often the model meant to finish, and the checks failed.
    notices: set[str] = field(default_factory=set)  # What it has been told once.
    _failed_writes: int = 0  # Since the last that landed.
    _effects: Counter[object] = field(default_factory=Counter)

    def count_last_call(self, run: Run) -> None:
        step = run.history.last_step
        assert step and step.outcome
        # A write is judged by its file alone: its first result differs from its repeats'.
        result = step.outcome.status if step.outcome.change else step.outcome.for_model
        effect = step.call.head.strip(), step.body, result, _files(run)
        self._effects[effect] += 1
        self.repeats = self._effects[effect]
        if self.repeats >= MAX_REPEATS:
            tool = step.call.tool
            raise Unfinishable(f"The same {tool} ran {self.repeats} times, and nothing changed.")
        if step.call.tool in FILE_TOOLS and not step.call.follows:  # One for each turn.
            self._failed_writes += step.outcome.status == "failed"
        self._failed_writes *= not step.revisions
        if self._failed_writes >= MAX_FAILED_WRITES:
            raise Unfinishable(
                f"{MAX_FAILED_WRITES} writes in a row failed. {step.outcome.summary}"
            )


def _files(run: Run) -> object:
    """The state of those that the run has changed, by any means."""
    paths = [*sorted(run.journal.state.tally.changed_by_commands), *run.history.originals]
    hashes: dict[str, str | None] = dict.fromkeys(paths)
    for path in paths[-MOST_FILES_COMPARED:]:
        with suppress(WebideError):
            hashes[path] = run.workspace.current_hash(path)
    return frozenset(hashes.items())
