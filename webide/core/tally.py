"""What one run did, counted from its events."""

import posixpath
from collections import Counter
from dataclasses import dataclass, field

from webide.core import events
from webide.core.edit_blocks import rough_edits
from webide.core.history import FILE_TOOLS, Step
from webide.core.outcome import FileChange, Problem
from webide.core.project_events import CommandChangedFiles, FilesRevised
from webide.core.report import Failure, RunStatus

DISPUTED = "disputed"
# These are found only as the text is written, and not by a check of the finished files.
OF_WRITING = ("missing_part", "wrong_behaviour", "dropped", "doubled", "lacks", DISPUTED)
_OF_LOOKS = ("contrast", "overflow")  # The closing check uses a page, and measures less of it.
_OPTIONAL = ("propose_decision", "run_tests")  # The work can be finished without them.


@dataclass
class Tally:
    first_hashes: dict[str, str | None] = field(default_factory=dict)
    last_hashes: dict[str, str | None] = field(default_factory=dict)
    characters: dict[str, int] = field(default_factory=dict)
    failures: dict[tuple[str, str], Failure] = field(default_factory=dict)
    unmet: set[tuple[str, str]] = field(default_factory=set)  # Failures that leave work undone.
    problems: dict[str, tuple[Problem, ...]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    peak_window_tokens: int = 0
    reply: str = ""
    kit: dict[str, None] = field(default_factory=dict)
    checked: events.WorkChecked | None = None  # While it is true of the files.
    changed_by_commands: set[str] = field(default_factory=set)  # With no version to compare.

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(p for p, last in self.last_hashes.items() if last != self.first_hashes[p])

    def resumed(self) -> "Tally":
        """The counts start again, but what went wrong stays wrong until it is made good."""
        return Tally(
            failures=dict(self.failures),
            unmet=set(self.unmet),
            problems=dict(self.problems),
            changed_by_commands=set(self.changed_by_commands),
        )

    def apply(self, event: events.Event, step: Step | None) -> None:
        match event:
            case events.CallFinished() if step:
                self._count_call(step, event)
            case events.FileChecked():
                self.problems[event.path] = event.problems
            case events.WorkChecked():
                self.checked = event
                if event.verified:  # The tests have been run again since.
                    self.failures = {k: v for k, v in self.failures.items() if k[0] != "run_tests"}
                for path in event.paths:
                    had = self.problems.get(path, ())
                    stay = (p for p in had if p.kind in OF_WRITING + _OF_LOOKS)
                    self.problems[path] = tuple(p for p in stay if p not in event.problems)
                for problem in event.problems:
                    self.problems[problem.path] = (*self.problems.get(problem.path, ()), problem)
            case events.KitUsed():
                self.kit |= dict.fromkeys(event.pieces)
            case FilesRevised():
                self._count_revisions(event)
            case CommandChangedFiles():
                self._count_command(event)
            case events.ReplyStarted():
                self.reply = ""
            case events.ReplyGrew():
                self.reply += event.text
            case events.BodyContinued():
                self.counts["continuations"] += 1
            case events.PartFinished(kept=True) | events.CandidateKept():
                self.counts["parts"] += 1
            case events.HistoryCompacted():
                self.counts["compactions"] += 1
            case events.PassFinished():
                self.counts["prompt_tokens_evaluated"] += event.evaluated_tokens
                self.counts["generated_tokens"] += event.generated_tokens
                used = event.prompt_tokens + event.generated_tokens
                self.peak_window_tokens = max(self.peak_window_tokens, used)

    def _count_call(self, step: Step, event: events.CallFinished) -> None:
        call, outcome = step.call, event.outcome
        writes = call.tool in FILE_TOOLS
        key = ("write" if writes else call.tool, call.subject)
        if outcome.status in ("failed", "denied"):
            self.failures[key] = Failure(
                tool=call.tool, subject=call.subject, message=outcome.summary
            )
            if writes or (outcome.status == "denied" and call.tool not in _OPTIONAL):
                self.unmet.add(key)
        elif outcome.status == "ok":
            self._make_good(key)
            if writes:
                self._make_good(("write", ""))  # A call that could not be read may lack a path.
                self._make_writes_good(call.subject)
        if outcome.change and outcome.change.hash != outcome.change.previous_hash:
            self._count_change(outcome.change, step)

    def _make_good(self, key: tuple[str, str]) -> None:
        self.failures.pop(key, None)
        self.unmet.discard(key)

    def _make_writes_good(self, path: str) -> None:
        """A refused call has the model's own spelling, which may be an absolute path."""
        for spelled in [subject for kind, subject in self.failures if kind == "write"]:
            is_absolute = spelled.startswith("/") and spelled.endswith(f"/{path}")
            if is_absolute or posixpath.normpath(spelled) == path:
                self._make_good(("write", spelled))

    def _count_command(self, event: CommandChangedFiles) -> None:
        self.checked = None
        self.changed_by_commands.update(event.paths)
        for revision in event.revisions:
            if revision.is_doubtful:
                self.changed_by_commands.add(revision.path)
            # They were of another version. The closing check looks at the last one.
            had = self.problems.pop(revision.path, ()) if revision.hash else ()
            self.problems[revision.path] = tuple(p for p in had if p.kind in OF_WRITING)

    def _count_revisions(self, event: FilesRevised) -> None:
        self.checked = None
        changes = [(each.path, each.previous_hash, each.hash) for each in event.revisions]
        for moved in (each for each in event.relocations if not each.ignored):
            stand_in = self.last_hashes.get(moved.path) or f"was {moved.path}"  # It has no hash.
            changes += [
                (moved.path, stand_in, None),
                *[(moved.to, None, stand_in)] * bool(moved.to),
            ]
        for path, before, after in changes:
            self.first_hashes.setdefault(path, before)
            self.last_hashes[path] = after
        for revision in event.revisions:
            if revision.previous_hash and revision.hash:  # A replacement, in place of an edit.
                self._make_writes_good(revision.path)
        for revision in (each for each in event.revisions if each.moved_from):
            self.characters[revision.path] = self.characters.pop(revision.moved_from, 0)
            found = self.problems.get(revision.moved_from, ())
            here = {"path": revision.path}
            self.problems[revision.path] = tuple(each.model_copy(update=here) for each in found)
        for path in (path for path, _, after in changes if after is None):
            self.characters.pop(path, None)
            self.problems.pop(path, None)

    def _count_change(self, change: FileChange, step: Step) -> None:
        self.checked = None
        self.first_hashes.setdefault(change.path, change.previous_hash)
        self.last_hashes[change.path] = change.hash
        before = self.characters.get(change.path, 0)
        if not step.call.has_draft:
            total = before
            for edit in rough_edits(step.body):
                total = max(0, total - len(edit.old)) + len(edit.new)
        else:
            total = step.model_characters
            total += before if step.call.tool == "append_to_file" or step.call.rewrites else 0
        self.characters[change.path] = total

    def finish(self, status: RunStatus, reason: str, seconds: float) -> events.RunFinished:
        return events.RunFinished(
            status=status,
            reason=reason,
            reply=self.reply,
            verified=status == "done" and bool(self.checked and self.checked.verified),
            checks=self.checked.tried if self.checked else (),
            kit=tuple(self.kit),
            files=self.files,
            removed=tuple(path for path in self.files if not self.last_hashes[path]),
            failures=tuple(self.failures.values()),
            problems=tuple(problem for found in self.problems.values() for problem in found),
            model_characters=sum(self.characters.get(path, 0) for path in self.files),
            peak_window_tokens=self.peak_window_tokens,
            seconds=round(seconds, 2),
            **self.counts,
        )
