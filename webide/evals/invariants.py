"""What must hold in every case, whatever the model does. None can be marked as expected to fail."""

import re
from collections.abc import Iterator

from webide.core import events
from webide.evals.fixture import Case
from webide.evals.results import Check
from webide.evals.trial import Exchange, Trial

# "Node.js" and its like are products, not files.
_FILE_NAME = re.compile(
    r"(?<![\w./-])(?![A-Z][a-z]+\.js\b)\w[\w./-]*\.(?:py|[cm]?js|ts|html?|css|json|md|toml|ya?ml)\b"
)


def check_invariants(case: Case, trial: Trial) -> list[Check]:
    runs = trial.exchanges
    breaches = {
        "every turn was played": [trial.interruption] if trial.interruption else [],
        "each call has one result": [fault for run in runs for fault in _unpaired_calls(run)],
        "every pass fits the window": [f for run in runs for f in _overflows(run, trial.window)],
        "the replayed log gives the live state": [
            f"{part} differs" for part in trial.replay_differences
        ],
        "the report's files agree with the disk": [f for run in runs for f in _misreported(run)],
        "files to leave alone are never written": [
            f"{path} was written" for run in runs for path in sorted(_written(run) & case.protected)
        ],
        "finished todos have their files": [f for run in runs for f in _false_todos(run)],
    }
    return [
        Check(name=name, verdict="failed" if found else "passed", measured="; ".join(found))
        for name, found in breaches.items()
    ]


def _unpaired_calls(run: Exchange) -> Iterator[str]:
    waiting = None
    for event in run.log:
        if isinstance(event, events.CallFinished):
            if waiting is None:
                yield f"a result without a call: {event.outcome.summary}"
            waiting = None
        elif isinstance(event, events.CallStarted | events.RunFinished):
            if waiting:
                yield f"no result for {waiting.tool} {waiting.subject}"
            waiting = event if isinstance(event, events.CallStarted) else None


def _overflows(run: Exchange, window: int) -> Iterator[str]:
    used = [p.completion.prompt_tokens + p.completion.generated_tokens for p in run.passes]
    if (peak := max([run.report.peak_window_tokens, *used])) > window:
        yield f"{peak:,} tokens in a window of {window:,}"


def _misreported(run: Exchange) -> Iterator[str]:
    reported = set(run.report.files)
    yield from (f"{path} is reported but unchanged" for path in sorted(reported - run.changed))
    answers = (event.answer for event in run.log if isinstance(event, events.ApprovalAnswered))
    if all(answer == "deny" for answer in answers):  # A command changes files unreported.
        yield from (f"{path} changed unreported" for path in sorted(run.changed - reported))


def _written(run: Exchange) -> set[str]:
    changes = (e.outcome.change for e in run.log if isinstance(e, events.CallFinished))
    return {change.path for change in changes if change and change.hash != change.previous_hash}


def _false_todos(run: Exchange) -> Iterator[str]:
    known = [f"/{path}" for path in (*run.before, *run.after)]
    for todo in run.todos:
        named = _FILE_NAME.search(todo.text) if todo.status == "done" else None
        if named and not any(path.endswith(f"/{named[0]}") for path in known):
            yield f"{todo.text!r} is done, but there is no {named[0]}"
