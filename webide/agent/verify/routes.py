"""Visits the project's Flask app, before and after a change to its code or its templates."""

from collections.abc import Iterator, Mapping
from itertools import islice

from webide.agent.run import Doing, Run
from webide.agent.verify import visitor
from webide.agent.verify.scripts import Facts, facts_from
from webide.agent.verify.verdict import Change, Fault, Level, Verdict, fault
from webide.checks.syntax import check_syntax
from webide.checks.tests.bench import is_test_file
from webide.outlines.pieces import is_page, language
from webide.processes import sandbox
from webide.processes.launcher import makes_a_flask_app
from webide.tools.phrases import counted, one_line

MOST_SEARCHED = 60  # Modules, at most two folders down.
SECONDS = 20
ELSEWHERE = "elsewhere"  # The kind of a fault that a change to another file has to mend.


def check(run: Run, change: Change) -> Verdict:
    paths = [p for p in change.before if is_page(p) or language(p) == "python"]
    if not (paths := [p for p in paths if not is_test_file(p)]):
        return Verdict()
    if not ((app := app_module(run, change.after)) and run.may_run_checks()):
        return Verdict()
    run.show(Doing("checking", f"Visiting {app}"))
    visits, why = _visit(run, change.after, app)
    if not visits:
        message = f"The app of {app} cannot be visited: {why}"
        if _visit(run, change.before, app)[0]:
            return Verdict(faults=(fault(Level.BREAKS, paths[0], "route", message),))
        return Verdict((message,))
    no_pages = visits.pop(0)["no_pages"]
    faults = dict.fromkeys(f for facts in visits for f in _faults(run, change, paths[0], facts))
    stays: list[str] = []
    for facts in _visit(run, change.before, app)[0][1:] if faults or no_pages else ():
        if (url := facts["request"].removeprefix("GET ")) in no_pages:
            message = f"The route {url} no longer shows its page."
            faults[fault(Level.DOUBTFUL, paths[0], "route", message)] = None
        for old in _faults(run, change, paths[0], facts):
            stays += [old.problem.message] * (old in faults)
            faults.pop(old, None)
    pages = {facts["request"] for facts in visits if "form_on" not in facts}
    done = [f"Asked the app for {counted(len(pages), 'page')}"]
    done += [f"sent {counted(n, 'form')}" for n in [sum("form_on" in f for f in visits)] if n]
    found = counted(len(faults), "problem") if faults else "no new errors"
    shown = {name for facts in visits for name in facts.get("templates", ())}
    unseen = [p for p in change.after if is_page(p) and not any(map(f"/{p}".endswith, shown))]
    tried = [f"{' and '.join(done)}: {found}.", *(f"None of them shows {p}." for p in unseen)]
    tried += [f"Still wrong, as before: {each}" for each in stays[:1]]
    return Verdict(tuple(tried), tuple(faults))


def app_module(run: Run, texts: Mapping[str, str]) -> str:
    """Empty where the project makes no Flask app."""
    near = dict.fromkeys([*texts, *(path for path in run.paths if path.count("/") < 3)])
    modules = islice((p for p in near if p.endswith(".py") and not is_test_file(p)), MOST_SEARCHED)
    return next((p for p in modules if makes_a_flask_app(texts.get(p) or run.peek(p))), "")


def left_for_another_file(run: Run) -> str:
    """As the last check of the whole work found it. Empty if there is nothing."""
    checked = run.journal.state.tally.checked
    return next((p.message for p in checked.problems if p.kind == ELSEWHERE), "") if checked else ""


def _faults(run: Run, change: Change, path: str, facts: Facts) -> Iterator[Fault]:
    is_form = "form_on" in facts
    what = f"The form on {facts['form_on']}" if is_form else f"The page {facts['request'][4:]}"
    # The other half may be the next step, so only the finished work fails by its lack.
    unmatched = Level.FAILS if change.is_final else Level.DOUBTFUL
    if facts.get("unanswered"):
        yield fault(unmatched, path, ELSEWHERE, f"{what} finds no route for {facts['request']}.")
    elif raised := facts.get("raised"):
        kind, _, name = raised.partition(": ")
        is_coming = any(part.path.endswith(f"/{name}") for part in run.history.plan)
        is_early = kind == "TemplateNotFound" and is_coming
        level = unmatched if is_early else Level.FAILS if is_form else Level.BREAKS
        yield fault(level, path, "route", f"{what} raises {raised}")
    for blank in facts.get("blanks", ()):
        template = next(iter(facts["templates"]), "its template")
        is_own = any(f"/{each}".endswith(f"/{template}") for each in change.after)
        level, kind = (Level.FAILS, "route") if is_own else (unmatched, ELSEWHERE)
        yield fault(level, path, kind, f"{what} leaves something blank in {template}: {blank}.")
    for problem in check_syntax("page.html", facts.get("html", ""))[:1]:
        yield fault(Level.BREAKS, path, "route", f"{what} is not sound HTML. {problem.message}")


def _visit(run: Run, files: Mapping[str, str | None], app: str) -> tuple[list[Facts], str]:
    """A visit that does not come to its end has no facts, but a reason."""
    # A form may delete things, and only this sandbox is sure to keep it from a real database.
    job = {"path": app, "submits": sandbox.kind() == "bubblewrap"}
    told, done = facts_from(run, files, visitor, job, SECONDS)
    if told[-1:] == [{"is_last": True}]:
        return told[:-1], ""
    error = one_line(done.stderr.strip().rpartition("\n")[2], 200)
    return [], "a page does not answer." if done.timed_out else error
