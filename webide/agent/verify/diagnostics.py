"""Errors that a language server finds after the change and did not find before it.

A type checker can be wrong, so they only rank candidates and stand on the closing card.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

from webide.agent.run import Run
from webide.agent.verify.verdict import Change, Fault, Level, Verdict, fault
from webide.code.connection import NoAnswer
from webide.code.server import Diagnostic
from webide.files.secrets import is_secret

CANDIDATE_SECONDS = 0.7  # A server that is not ready by then has no say.
FINAL_SECONDS = 30.0
MOST_FILES = 20
MOST_FAULTS = 3  # For one file.
KIND = "diagnostic"


def check(run: Run, change: Change) -> Verdict:
    servers = run.language_servers
    if change.is_final:  # The watcher may not have reported the last write yet.
        servers.disk_changed(change.before)
    deadline = monotonic() + (FINAL_SECONDS if change.is_final else CANDIDATE_SECONDS)
    before = {path: text or "" for path, text in change.before.items()}
    paths = [
        path
        for path in change.after
        if (kind := servers.kind_for(path)) and kind.diagnoses
        if not is_secret(path, run.workspace.root)
    ]

    def errors(path: str, texts: Mapping[str, str]) -> list[Diagnostic]:
        with servers.seeing(path, texts, deadline - monotonic()) as server:
            found = server.diagnostics(path) if server.answers_for_diagnostics else []
        return [each for each in found if each.severity == "error"]

    faults: list[Fault] = []
    for path in paths[:MOST_FILES]:
        with suppress(NoAnswer):
            found = errors(path, change.after)
            # A file that is yet to be written, or a package to be installed, is no fault of this.
            found = [each for each in found if change.is_final or not each.is_missing_import]
            origin = found and change.origin(path)
            had = errors(path, before | {path: origin}) if origin else []
            faults += [_fault(each) for each in _brought(had, found)[:MOST_FAULTS]]
    return Verdict(faults=tuple(faults))


def _brought(before: list[Diagnostic], after: list[Diagnostic]) -> list[Diagnostic]:
    """A rename changes the messages of old errors, so each kind is counted as well."""
    had, has = (Counter(each.code for each in found) for found in (before, after))
    known = {each.message for each in before}
    more = [each for each in after if has[each.code] > had[each.code]]
    return [each for each in more if each.message not in known] or more


def _fault(found: Diagnostic) -> Fault:
    message = found.message.partition("\n")[0][:300]
    return fault(Level.DOUBTFUL, found.path, KIND, message, found.start["line"] + 1)
