"""Changes a file that is too large to rewrite, by rewriting the few lines that matter."""

from webide.agent import steps
from webide.agent.body_reader import BodyReader
from webide.agent.guided import briefs
from webide.agent.prompting import render_messages
from webide.agent.run import Doing, Run
from webide.agent.streaming import Overrun, Turn, stream_body
from webide.context.budget import most
from webide.context.relevance import best_line
from webide.core import events
from webide.core.backend import Prompt
from webide.core.call_syntax import EDIT_DIVIDER
from webide.core.history import Step
from webide.core.outcome import Problem
from webide.workspace.files import TextFile
from webide.workspace.lines import split_lines

# Lines before and after the best match. A failed attempt tries another reach.
REACHES = ((2, 4), (1, 10), (0, 0))
HINT_GRAMMAR = r"root ::= [^\n`]{2,60}"


def revise_excerpt(run: Run, step: Step, file: TextFile, task: str) -> None:
    path, lines = file.path, split_lines(file.text)
    hint = briefs.ask(run, "locate", HINT_GRAMMAR, path=path, task=task)
    centre = best_line(lines, task.replace(path, " "), hint)
    if centre is None:
        steps.fail(run, f"{path} is too large to rewrite, and no line of it matches the request.")
        return
    problems: list[Problem] = []
    for attempt, reach in enumerate(REACHES):
        if problems:
            briefs.reject(run, step, 0, f"Changing {path} again", problems)
        first, end = _span(run, lines, centre, reach)
        if first == end:
            steps.fail(run, f"Line {centre + 1} of {path} is too long for the window.")
            return
        old = "".join(lines[first:end]).removesuffix("\n")
        try:
            new = _rewrite(run, step, old, task, attempt).removesuffix("\n")
        except Overrun:
            problems = [briefs.too_long(path)]
            continue
        changed = "".join([*lines[:first], new, "\n", *lines[end:]])
        problems = steps.new_problems(path, file.text, changed)
        if new == old:
            problems = [briefs.unchanged(path)]
        if not problems:
            before = _context_to_be_unique(file.text, lines[:first], old)
            steps.execute(run, step, {"path": path, "old": before + old, "new": before + new})
            steps.check_written(run, step)
            return
    steps.fail(run, f"{path} was left as it was. {problems[0].message}")


def _span(run: Run, lines: list[str], centre: int, reach: tuple[int, int]) -> tuple[int, int]:
    """It starts and ends on lines with text, because a model does not copy blank edges."""
    room = (run.budget.window - run.backend.count_text(briefs.request(run))) // 3

    def span(steps_out: int) -> tuple[int, int]:
        above, below = (min(steps_out - 1, limit) for limit in reach)
        return max(0, centre - above), min(len(lines), centre + below + 1)

    size = most(max(reach) + 1, lambda n: run.budget.fits("".join(lines[slice(*span(n))]), room))
    if not size:
        return centre, centre
    first, end = span(size)
    filled = [number for number in range(first, end) if lines[number].strip()]
    return filled[0], filled[-1] + 1


def _rewrite(run: Run, step: Step, old: str, task: str, attempt: int) -> str:
    path = step.call.subject
    language = briefs.language(path)
    run.commit(events.BodyGrew(text=f"{old}\n{EDIT_DIVIDER}", by_model=False))
    start = len(step.body)
    # Left alone, the model starts an excerpt at the margin and shifts every line.
    if indent := old[: len(old) - len(old.lstrip())]:
        run.commit(events.BodyGrew(text=indent, by_model=False))
    messages = render_messages(
        "revise", path=path, language=language, text=old, task=task, excerpt=True, problems=[]
    )
    turn = Turn(
        Prompt(messages, f"Here are the same lines, updated:\n```{language}\n"),
        [task],
        Doing("drafting", f"Changing {path}"),
        briefs.temperature(attempt, 0.0),
        aside=True,
        max_tokens=briefs.tokens_to_rewrite(run, old),
    )
    stream_body(run, step, turn, BodyReader("```", lambda body: "```" not in old, indent), start)
    return step.body[start:]


def _context_to_be_unique(text: str, above: list[str], old: str) -> str:
    count = 0
    while count < len(above) and text.count("".join(above[len(above) - count :]) + old) > 1:
        count = min(len(above), 2 * count + 1)
    return "".join(above[len(above) - count :])
