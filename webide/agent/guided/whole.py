"""Writes a small file, or a new version of one, in a single turn."""

from functools import partial

from rapidfuzz import fuzz

from webide.agent import steps
from webide.agent.body_reader import BodyReader
from webide.agent.guided import addition, briefs, imports, removal, todos
from webide.agent.guided.listed_module import ListedModule
from webide.agent.guided.references import references
from webide.agent.literals import fence_ends_file
from webide.agent.prompting import render_messages
from webide.agent.run import Doing, Run
from webide.agent.ruts import copies_a_passage
from webide.agent.streaming import Overrun, Turn, stream_body
from webide.checks.syntax import check_syntax
from webide.core import events
from webide.core.backend import Prompt
from webide.core.history import Step
from webide.core.outcome import Problem
from webide.workspace.outline import outline

# Past this, copying the file takes longer than anyone wants to wait for one change.
MAX_REWRITTEN_TOKENS = 1_500
# A line this much like one that is gone, in percent, is its new version.
REWORDED = 60
MOST_REDEFINITIONS = 2  # A typed overload takes two.
# Faults that spoil a page. The rest are reported, and not worth writing it again.
WORTH_RETRYING = ("script_error", "empty_selector")
# It ends inside a style element, where a small model would else link to files that do not exist.
PAGE_OPENING = """<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <style>"""


def fits_twice(run: Run, text: str) -> bool:
    free = run.budget.window - run.backend.count_text(
        briefs.with_guidance(run, briefs.request(run))
    )
    tokens = min(MAX_REWRITTEN_TOKENS, free * 2 // 5)
    return len(text) < 20 * tokens and run.budget.fits(text, tokens)


def open_page(run: Run, step: Step) -> None:
    if steps.is_page(step.call.subject) and not (step.body or ".css" in briefs.request(run)):
        run.commit(events.BodyGrew(text=PAGE_OPENING, by_model=False))


def write_whole(run: Run, step: Step, task: str, listed: ListedModule | None = None) -> None:
    path = step.call.subject
    old = run.workspace.version_text(step.call.base) if step.call.base else ""
    problems: list[Problem] = []
    finished: tuple[str, list[Problem]] | None = None  # The latest new file that came to an end.
    for attempt in range(briefs.MAX_ATTEMPTS):
        if problems:
            briefs.reject(run, step, 0, f"Writing {path} again", problems)
        if not old:
            open_page(run, step)
        turn = _turn(run, path, old, task, problems, attempt)
        if listed:
            turn.prompt, turn.temperature = listed.prompt(problems), briefs.temperature(attempt, 0)
            if not step.body:
                listed.open(turn.prompt, problems)
        reader = BodyReader("```", lambda body: fence_ends_file(path, body), step.body)
        try:
            stream_body(run, step, turn, reader)
        except Overrun:
            problems = [briefs.too_long(path)]
            if attempt < briefs.MAX_ATTEMPTS - 1:
                continue
            if not finished:
                raise
            briefs.reject(run, step, 0, f"Going back to the last whole {path}", problems)
            text, problems = finished
            run.commit(events.BodyGrew(text=text, by_model=False))
            break
        run.show(Doing("checking", f"Checking {path}"))
        if not old:
            imports.add_forgotten(run, step)
        problems = _faults(run, path, old, step.body)
        if listed:
            problems = listed.faults(step.body, problems)
        if not problems and attempt == 0:  # After that, the model may be right to insist.
            problems = _dropped_hand_edits(run, path, old, step.body)
        if not problems:
            break
        finished = None if old else (step.body, problems)
        copied = problems == [steps.unchanged(path)]
        kind = briefs.kind_of_change(run, path, task) if copied and attempt == 0 else "edit"
        if language := addition.language_to_add(path, kind):
            briefs.reject(run, step, 0, f"Adding to {path} instead", problems)
            addition.add(run, step, old, task, language)
            return
        if kind == "delete" and (span := removal.lines_to_remove(run, path, old, task)):
            briefs.reject(run, step, 0, f"Removing lines from {path} instead", problems)
            removal.remove(run, step, old, span)
            return
    if problems and old.strip():
        steps.leave_as_it_was(run, path, problems)
        return
    steps.execute(run, step, {"path": path, "content": _ending_like(old, step.body)})
    # These are not among the checks that run on every file.
    known = [each for each in problems if each not in check_syntax(path, step.body)]
    steps.check_written(run, step, known if listed else [])


def _ending_like(old: str, new: str) -> str:
    """A fence cannot show that a text lacks its final line break, so that is carried over."""
    return new.removesuffix("\n") if old and not old.endswith("\n") else new


def _turn(run: Run, path: str, old: str, task: str, problems: list[Problem], attempt: int) -> Turn:
    language = briefs.language(path)
    values = {"path": path, "language": language, "problems": problems[:2]}
    if old.strip():
        messages = render_messages(
            "revise", text=old.removesuffix("\n"), task=task, guidance=run.guidance, **values
        )
        prefill, doing, heat = f"Here is the updated {path}:\n", f"Changing {path}", 0.0
        tokens = briefs.tokens_to_rewrite(run, old)
    else:
        values["task"] = brief = briefs.with_guidance(run, task)
        earlier, others = briefs.earlier_requests(run), references(run, path, brief)
        among = bool(todos.open_todos(run))
        messages = render_messages("create", earlier=earlier, others=others, among=among, **values)
        prefill, doing, heat = f"Here is {path}:\n", f"Writing {path}", 0.2
        # One of several files is short, and a model that runs on is writing the others into it.
        short = among and attempt == 0 and not steps.is_page(path)
        tokens = run.settings.part_tokens * (1 if short else 6) // 4
    return Turn(
        Prompt(messages, f"{prefill}```{language}\n"),
        [task],
        Doing("drafting", doing),
        briefs.temperature(attempt, heat),
        # What ran too long was most likely going round in circles.
        repetition_penalty=0.8 if not old and briefs.too_long(path) in problems else 0.0,
        aside=True,
        # After a code block of its own, a small model forgets the fence around the file.
        ends_unfenced=language == "markdown" and not old,
        max_tokens=tokens,
        # The last attempt is left alone, as the repeats may be wanted.
        is_lost=None if old or attempt + 1 == briefs.MAX_ATTEMPTS else partial(_circles, path),
    )


def _circles(path: str, text: str) -> bool:
    """Whether it has stopped adding anything: it copies a long passage, or redefines its names."""
    if copies_a_passage(text):
        return True
    names = [each.name for each in outline(path, text) if each.kind in ("function", "class")]
    return len(names) - len(set(names)) > MOST_REDEFINITIONS


def _faults(run: Run, path: str, old: str, new: str) -> list[Problem]:
    if new.strip() == old.strip() and old.strip():
        return [steps.unchanged(path)]
    problems = steps.new_problems(path, old or None, new)
    if problems or old:
        return problems
    if not steps.is_page(path):
        return imports.unmet(path, new, imports.siblings(run, path)) if path.endswith(".py") else []
    # Among several files, a missing one may be the next to be written.
    spoiling = (*WORTH_RETRYING, *([] if run.history.todos else ["missing_asset"]))
    return [problem for problem in run.pages.check(path, new) if problem.kind in spoiling]


def _dropped_hand_edits(run: Run, path: str, old: str, new: str) -> list[Problem]:
    fresh = set(new.splitlines()) - set(old.splitlines())
    return [
        Problem(path=path, kind="hand_edit", message=f"Do not drop this line: {line.strip()}")
        for line in steps.hand_edits_missing(run, path, old, new)
        if all(fuzz.ratio(line.strip(), other.strip()) < REWORDED for other in fresh)
    ]
