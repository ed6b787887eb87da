"""`webide eval SUITE_OR_FOLDER`: runs fixtures on a model and judges the results."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webide.cli.narrator import SetupNarrator
from webide.cli.options import model_options
from webide.core.errors import WebideError
from webide.settings import Settings

if TYPE_CHECKING:
    from webide.evals.results import Result

MEMORY_WINDOW = 1024
MAX_MEASURED_CHARACTERS = 400


def _seeds(context: click.Context, option: click.Parameter, text: str | None) -> list[int]:
    seed: Callable[..., int] = click.IntRange(0, 2**31 - 1)
    return [] if text is None else [seed(n, option, context) for n in text.split(",")]


@click.command()
@click.argument("suite", metavar="SUITE_OR_FOLDER")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="For results and the report.  [default: evals/SUITE in webide's home]",
)
@click.option("--only", metavar="NAME", multiple=True, help="Run this case, or those of a glob.")
@click.option("--seeds", metavar="1,2,3", callback=_seeds, help="Run each case with each seed.")
@click.option("--plain", is_flag=True, help="One attempt; no continuation, compaction or parts.")
@click.option("--yes", is_flag=True, help="Approve the model's commands. They are not sandboxed.")
@click.option("--judge", "judges", metavar="MODEL", multiple=True, help="Put soft questions to it.")
@model_options
def eval(
    suite: str,
    out: Path | None,
    only: tuple[str, ...],
    seeds: list[int],
    plain: bool,
    yes: bool,
    judges: tuple[str, ...],
    settings: Settings,
) -> None:
    """Run a built-in suite (see docs/evals.md), or a folder or file of YAML fixtures."""
    from webide.evals import judge, loaded_model, report, results, suite_loader, suite_runner
    from webide.evals.memory.material import memory_folder
    from webide.evals.scoreboard import as_text, scoreboard

    if plain:
        settings = settings.model_copy(update={"extend_window": False})
    title = Path(suite).resolve().stem
    out = out or settings.home / "evals" / title
    if folder := memory_folder(suite):
        _measure_memory(folder, only, settings, out)
        return
    jobs = suite_runner.plan(
        suite_loader.load_suite(suite), settings, only=only, seeds=seeds, yes=yes
    )
    open_model = partial(loaded_model.open_model, tell=SetupNarrator().tell)
    finished = []
    try:
        out.mkdir(parents=True, exist_ok=True)
        for result, stored in suite_runner.run_jobs(jobs, out, open_model):
            finished.append(result)
            _tell(result, stored)
            report.write_report(title, finished, out)
        agents = [result for result in finished if not result.bare]
        opinions = []
        questions = {job.case.name: job.case.judge for job in jobs}
        for name in dict.fromkeys(judges):
            with open_model(settings.model_copy(update={"model": name})) as model:
                for result in agents:
                    asked = questions[result.case]
                    opinions += judge.opinions_of(model.backend, settings, result, asked)
        report.write_report(title, finished, out, opinions)
        for agreement in judge.agreements(finished, opinions):
            click.echo(agreement)
    except OSError as error:
        raise WebideError(f"Cannot keep the results in {out}: {error}") from error
    for line in as_text(scoreboard(finished)):
        click.echo(line)
    click.echo(f"Report: {out / report.REPORT_FILE}")
    click.echo(results.closing_line(finished))
    sys.exit(1 if any(result.verdict == "failed" for result in agents) else 0)


def _measure_memory(folder: Path, only: tuple[str, ...], settings: Settings, out: Path) -> None:
    from webide.evals.loaded_model import open_model
    from webide.evals.memory import runner
    from webide.evals.memory.material import Material

    material = Material(folder)
    runner.units_of(material, only)  # Refuses before a model is loaded.
    settings = settings.model_copy(update={"context": settings.context or MEMORY_WINDOW})
    try:
        out.mkdir(parents=True, exist_ok=True)
        with (
            open_model(settings, SetupNarrator().tell) as model,
            (out / runner.REPORT_FILE).open("w", encoding="utf-8") as report,
        ):
            for line in runner.run_benchmarks(material, only, model, settings, out):
                click.echo(line)
                click.echo(line, report)
    except OSError as error:
        raise WebideError(f"Cannot keep the results in {out}: {error}") from error


def _tell(result: "Result", stored: bool) -> None:
    cost = f"{result.seconds:.0f} s{', stored' if stored else ''}"
    if result.bare:
        click.echo(f"{'':7} the bare model is {'right' if result.is_right else 'wrong'} ({cost})")
        return
    click.echo(
        f"{result.verdict.upper():7} {result.case} "
        f"(seed {result.seed}, window {result.window}, {cost})"
    )
    for check in result.checks:
        if check.verdict != "passed":
            line = f"{check.verdict}: {check.name} -> {check.measured[:MAX_MEASURED_CHARACTERS]}"
            # Text from a model must not drive the terminal.
            click.echo("        " + "".join(c if c.isprintable() else repr(c)[1:-1] for c in line))
