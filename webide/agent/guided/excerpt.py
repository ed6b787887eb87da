"""Changes a file by rewriting only the few lines that matter."""

import re
from collections.abc import Mapping, Sequence
from textwrap import indent

from webide.agent import steps
from webide.agent.body_reader import BodyReader
from webide.agent.guided import briefs, clues
from webide.agent.guided.pointing import Place
from webide.agent.prompting import render_messages
from webide.agent.run import Doing, Run
from webide.agent.streaming import Overrun, Turn, stream_body
from webide.context.budget import most
from webide.context.passages import Fits, around, both_ends, text_of
from webide.context.relevance import best_line
from webide.core import events
from webide.core.backend import Prompt
from webide.core.call_syntax import EDIT_DIVIDER
from webide.core.history import Step
from webide.core.outcome import Problem
from webide.workspace.blocks import block_from, level_part
from webide.workspace.files import TextFile
from webide.workspace.lines import at_the_margin, split_lines
from webide.workspace.outline import outline

# Lines before and after the best match. A failed attempt tries another reach.
REACHES = ((2, 4), (1, 10), (0, 0))
MOST_FUNCTION_LINES = 60
HINT_GRAMMAR = r"root ::= [^\n`]{2,60}"


def revise_excerpt(run: Run, step: Step, file: TextFile, task: str) -> None:
    """Finds the lines by the words of the task."""
    path, lines = file.path, split_lines(file.text)
    hint = briefs.ask(run, "locate", HINT_GRAMMAR, path=path, task=task)
    centre = best_line(lines, task.replace(path, " "), hint)
    if centre is None:
        steps.fail(run, f"{path} is too large to rewrite, and no line of it matches the request.")
        return
    fits = _fits(run, task)
    spans = [_reach(lines, centre, each, fits) for each in REACHES]
    named = [each for each in _named_functions(path, lines, task) if fits(text_of(lines, each))]
    # The fault may be anywhere in a function. A match outside it may be a mere mention.
    if holding := [each for each in named if centre in each]:
        spans = [holding[0], holding[0], spans[0]]
    elif named:
        spans = [spans[0], named[0], spans[1]]
    _revise(run, step, file, task, spans)


def revise_lines(run: Run, step: Step, file: TextFile, task: str, place: Place) -> None:
    """Rewrites the lines that the user pointed at, or as many as fit around the best match."""
    lines, span = split_lines(file.text), place.span
    evidence = both_ends(place.evidence.strip(), run.budget.within(run.budget.window // 6))
    centre = span.start + (best_line(lines[span.start : span.stop], task, evidence) or 0)
    span = around(lines, centre, span, _fits(run, task + evidence)) or range(centre, centre)
    _revise(run, step, file, task, [span] * briefs.MAX_ATTEMPTS, evidence)


def _revise(
    run: Run, step: Step, file: TextFile, task: str, spans: Sequence[range], evidence: str = ""
) -> None:
    """Ends the call. Each span gets one attempt."""
    path, lines = file.path, split_lines(file.text)
    problems: list[Problem] = []
    for attempt, span in enumerate(spans):
        if problems:
            briefs.reject(run, step, 0, f"Changing {path} again", problems)
        if not span:
            steps.fail(run, f"Line {span.start + 1} of {path} is too long for the window.")
            return
        span = _without_blank_edges(lines, span)
        old = text_of(lines, span)
        alike = clues.misspellings(run, path, file.text, old) if evidence else {}
        brief = {"task": task, "evidence": evidence, "alike": alike, "problems": problems[:1]}
        try:
            new = _rewrite(run, step, old, attempt, brief)
        except Overrun:
            problems = [briefs.too_long(path)]
            continue
        above = "".join(lines[: span.start])
        changed = above + new + file.text[len(above) + len(old) :]
        if new.strip() == old.strip():
            problems = [steps.unchanged(path)]
        else:
            problems = steps.new_problems(path, file.text, changed)
        if not (problems := problems or clues.still_fails(run, path, changed, evidence)):
            steps.execute(run, step, {"path": path, **_edit(file.text, lines, span, new)})
            steps.check_written(run, step)
            return
    steps.leave_as_it_was(run, path, problems)


def _named_functions(path: str, lines: list[str], task: str) -> list[range]:
    """The longest name first, as a short one may be an ordinary word."""
    words = set(re.findall(r"[\w$]+", task))
    symbols = outline(path, "".join(lines))
    heads = {s.name.rpartition(".")[2]: s.line for s in symbols if s.kind in ("function", "method")}
    names = sorted(words & heads.keys(), key=lambda name: (-len(name), name))
    blocks = (block_from(lines, heads[name] - 1) for name in names)
    return [block for block in blocks if len(block) <= MOST_FUNCTION_LINES]


def _fits(run: Run, brief: str) -> Fits:
    taken = run.backend.count_text(briefs.with_guidance(run, brief))
    return run.budget.within((run.budget.window - taken) // 3)


def _reach(lines: list[str], centre: int, reach: tuple[int, int], fits: Fits) -> range:
    def span(steps_out: int) -> range:
        above, below = (min(steps_out - 1, limit) for limit in reach)
        return range(max(0, centre - above), min(len(lines), centre + below + 1))

    size = most(max(reach) + 1, lambda n: fits(text_of(lines, span(n))))
    # A model shifts the indentation of lines that start deeper than they end.
    return level_part(lines, span(size), centre) if size else range(centre, centre)


def _without_blank_edges(lines: list[str], span: range) -> range:
    """A model does not copy them."""
    filled = [number for number in span if lines[number].strip()]
    return range(filled[0], filled[-1] + 1) if filled else span


def _rewrite(run: Run, step: Step, old: str, attempt: int, brief: Mapping[str, object]) -> str:
    """The model gets the lines at the margin, where it would move them anyway."""
    path = step.call.subject
    language = briefs.language(path)
    shown, margin = at_the_margin(old)
    if indent(shown, margin) != old:  # Lines of white space alone would not come back.
        shown, margin = old, ""
    run.commit(events.BodyGrew(text=f"{shown}\n{EDIT_DIVIDER}", by_model=False))
    start = len(step.body)
    if opening := shown[: len(shown) - len(shown.lstrip())]:
        run.commit(events.BodyGrew(text=opening, by_model=False))
    guided = {**brief, "guidance": run.guidance}
    messages = render_messages("excerpt", path=path, language=language, text=shown, **guided)
    turn = Turn(
        Prompt(messages, f"Here are the same lines, updated:\n```{language}\n"),
        [str(brief["task"])],
        Doing("drafting", f"Changing {path}"),
        briefs.temperature(attempt, 0.0),
        aside=True,
        max_tokens=briefs.tokens_to_rewrite(run, old),
    )
    stream_body(run, step, turn, BodyReader("```", lambda body: "```" not in old, opening), start)
    return indent(step.body[start:].removesuffix("\n"), margin)


def _edit(text: str, lines: list[str], span: range, new: str) -> dict[str, str]:
    """With as many lines around it as `old` needs to occur once."""

    def widened(middle: str, reach: int) -> str:
        above = "".join(lines[max(0, span.start - reach) : span.start])
        below = "".join(lines[span.stop : span.stop + reach])
        return f"{above}{middle}\n{below}" if below else above + middle

    old, reach = text_of(lines, span), 0
    while reach < len(lines) and text.find(wide := widened(old, reach)) != text.rfind(wide):
        reach = 2 * reach + 1
    return {"old": widened(old, reach), "new": widened(new, reach)}
