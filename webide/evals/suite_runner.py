"""Runs a suite: every case with every seed, grouped so that each window size loads once."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from webide.checks.page import PageChecker
from webide.core import events
from webide.core.backend import Backend
from webide.core.errors import NotFound, WebideError
from webide.core.report import Report
from webide.evals import results
from webide.evals.assertions.base import Finding, as_check
from webide.evals.bare import play_bare
from webide.evals.evidence import Evidence
from webide.evals.fixture import Case
from webide.evals.invariants import check_invariants
from webide.evals.loaded_model import LoadedModel
from webide.evals.player import play
from webide.evals.results import Result, TurnResult
from webide.evals.timeline import Timeline
from webide.evals.timeline_player import TimelinePlayer
from webide.evals.trial import Exchange, Trial
from webide.outlines.pieces import is_page
from webide.settings import Settings

MAX_PHOTOGRAPHED_PAGES = 4
# They do not reach the bare model, so its stored result serves whatever they are.
_WITHOUT_AGENT = {"seed": None, "strategy": "auto", "effort": "normal", "extend_window": True}

OpenModel = Callable[[Settings], AbstractContextManager[LoadedModel]]


@dataclass(frozen=True)
class Job:
    case: Case | Timeline
    settings: Settings
    seed: int
    yes: bool  # Commands are approved.
    bare: bool = False


def plan(
    cases: Sequence[Case | Timeline],
    settings: Settings,
    *,
    only: Sequence[str] = (),
    seeds: Sequence[int] = (),
    yes: bool = False,
) -> list[Job]:
    """A window, seed or strategy that the user set overrides the fixture's."""
    for pattern in only:
        if not any(fnmatchcase(case.name, pattern) for case in cases):
            raise NotFound(f"No case is called {pattern}.")
    chosen = [c for c in cases if not only or any(fnmatchcase(c.name, name) for name in only)]
    seeds = seeds or (() if settings.seed is None else (settings.seed,))
    jobs = []
    for case in chosen:
        window = {"context": settings.context or case.window}
        if isinstance(case, Timeline):  # Extraction is greedy, so seeds would change nothing.
            jobs.append(Job(case, settings.model_copy(update=window), 1, yes))
            continue
        strategy = settings.strategy if "strategy" in settings.model_fields_set else case.strategy
        for seed in dict.fromkeys(seeds or case.seeds):
            own = window | {"strategy": strategy, "seed": seed}
            jobs.append(Job(case, settings.model_copy(update=own), seed, yes))
        if case.bare:  # Greedy too.
            alone = settings.model_copy(update=window | _WITHOUT_AGENT)
            jobs.append(Job(case, alone, 1, yes=False, bare=True))
    return jobs


def run_jobs(
    jobs: Sequence[Job], out: Path, open_model: OpenModel
) -> Iterator[tuple[Result, bool]]:
    """Yields each result as it finishes, and whether an earlier run had already stored it."""
    for window in dict.fromkeys(job.settings.context for job in jobs):
        group = [job for job in jobs if job.settings.context == window]
        with open_model(group[0].settings) as model, PageChecker(group[0].settings) as browser:
            for job in group:
                key = _key(job, model)
                folder = out / results.folder_name(job.case.name, job.seed, key)
                if stored := results.load(folder):
                    yield stored, True
                    continue
                result = _run(job, key, model, browser, folder)
                results.save(result, out)
                yield result, False


def _run(job: Job, key: str, model: LoadedModel, browser: PageChecker, folder: Path) -> Result:
    shutil.rmtree(folder, ignore_errors=True)  # What an interrupted attempt left.
    folder.mkdir(parents=True)
    case, name = job.case, model.backend.info.name
    if isinstance(case, Timeline):
        return _run_timeline(case, job.settings, key, model.backend)
    with TemporaryDirectory(prefix="webide-eval-", ignore_cleanup_errors=True) as scratch:
        if job.bare:
            trial = play_bare(case, model.backend, job.settings.reply_tokens, Path(scratch))
        else:
            trial = play(case, model.backend, job.settings, Path(scratch), job.yes)
        _keep(trial, folder)
        evidence = Evidence(trial, browser, folder)
        faults = _photograph(evidence)
        assertions = tuple(assertion.check(evidence, name) for assertion in case.expect)
    shots = sorted(path.relative_to(folder).as_posix() for path in folder.glob("pages/**/*.png"))
    return Result(
        key=key,
        case=case.name,
        seed=job.seed,
        model=name,
        window=trial.window,
        strategy=job.settings.strategy,
        plain=not job.settings.extend_window,
        invariants=() if job.bare else tuple(check_invariants(case, trial)),
        assertions=assertions,
        turns=tuple(map(_turn_result, trial.exchanges)),
        screenshots=tuple(shots),
        screenshot_faults=tuple(faults),
        story="\n".join(map(_story, trial.exchanges)),
        kind=case.kind or "",
        bare=job.bare,
    )


def _story(run: Exchange) -> str:
    texts = {
        path: run.after.get(path, b"").decode(errors="replace") for path in sorted(run.changed)
    }
    files = "".join(f"{path} now holds:\n{text}\n" for path, text in texts.items())
    return f"User: {_turn_result(run).request}\n{files}Agent: {run.reply}"


def _run_timeline(timeline: Timeline, settings: Settings, key: str, backend: Backend) -> Result:
    with TemporaryDirectory(prefix="webide-eval-", ignore_cleanup_errors=True) as scratch:
        player = TimelinePlayer(timeline, settings, Path(scratch))
        try:
            player.play(backend)
        except NotFound as error:  # A step needed an item that was never captured.
            player.findings.append(("every step could be played", Finding(False, str(error))))
    members = tuple(as_check(name, finding, {}, "") for name, finding in player.findings)
    wrong = [
        f"{name}: {finding.measured}" for name, finding in player.findings if not finding.holds
    ]
    whole = Finding(not wrong, wrong[0] if wrong else f"{len(members)} held", members)
    return Result(
        key=key,
        case=timeline.name,
        seed=1,
        model=backend.info.name,
        window=backend.info.window,
        strategy="scripted",
        plain=False,
        invariants=(),
        assertions=(as_check("times and audit rows", whole, timeline.xfail, backend.info.name),),
        turns=(),
        screenshots=(),
        screenshot_faults=(),
        story="\n".join(player.story),
    )


def _keep(trial: Trial, folder: Path) -> None:
    shutil.copytree(trial.root, folder / "files", symlinks=True)
    lines = (event.model_dump_json() + "\n" for run in trial.exchanges for event in run.log)
    (folder / "events.jsonl").write_text("".join(lines), encoding="utf-8")


def _photograph(evidence: Evidence) -> list[str]:
    """Of every page that changed, also where no assertion looks at it. Returns what went wrong."""
    changed = {path for run in evidence.trial.exchanges for path in run.changed}
    faults = []
    for path in sorted(filter(is_page, changed))[:MAX_PHOTOGRAPHED_PAGES]:
        try:
            evidence.measurement(path)
        except WebideError as error:
            faults.append(f"{path}: {error}")
    return faults


def _turn_result(run: Exchange) -> TurnResult:
    started = next(event for event in run.log if isinstance(event, events.RunStarted))
    return TurnResult(
        request=started.request or "",
        actions=tuple(run.actions),
        reply=run.reply,
        report=Report(**run.report.model_dump()),
        passes=tuple(run.passes),
    )


def _key(job: Job, model: LoadedModel) -> str:
    """Changes with anything that could change the result."""
    facts = [
        job.case.model_dump(mode="json", exclude={"seeds"}, serialize_as_any=True),
        job.settings.model_dump(mode="json", exclude={"home", "model", "threads"}),
        job.yes,
        job.bare,
        repr(model.backend.info),
        model.stamp,
        source_digest(),
    ]
    return sha256(json.dumps(facts).encode()).hexdigest()[:12]


@cache
def source_digest() -> str:
    """Of the code and prompts that a run goes through. A result of other code is not this one's."""
    package = Path(__file__).parents[1]
    unrelated = {"cli", "static", "templates", "web"}
    digest = sha256()
    for path in sorted(package.rglob("*")):
        top, *below = path.relative_to(package).parts
        if (
            path.is_file()
            and top not in unrelated
            and {"__pycache__", "suites"}.isdisjoint([top, *below])
        ):
            digest.update(path.read_bytes())
    return digest.hexdigest()
