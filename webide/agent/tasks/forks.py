"""Mends one line at a time, where the model would not have written the old code as it stands.

The old code is read as if it were the model's answer. Where it would have liked another token, it
takes that token and finishes the line, and the rest of the old code stays.
"""

from dataclasses import replace

from webide.agent.run import Doing, Run
from webide.agent.tasks import writing
from webide.agent.tasks.task import Attempts, Candidate, Place
from webide.agent.tasks.writing import Brief, Region, described
from webide.agent.verify.verdict import Level
from webide.checks.syntax import check_syntax
from webide.core.backend import Doubt, Prompt
from webide.outlines.pieces import pieces_of

MOST_FORKS = 16
LINE_TOKENS = 40
LEAST_WEIGHT = 0.05


def forks(brief: Brief, region: Region) -> Attempts:
    run, source, old = brief.run, region.place.source, region.shown + "\n"
    if not run.backend.info.has_logits:
        return
    doing = Doing("drafting", f"Looking for the faulty line in {source.path}")
    start = len(region.opening)
    prompt = replace(region.prompt, prefill=region.prompt.prefill + old[:start])
    seen, faults = {old}, len(check_syntax(source.path, source.text))
    doubts = [replace(each, at=each.at + start) for each in run.doubts(prompt, old[start:], doing)]
    doubts.sort(key=lambda each: -each.chance * _weight(region.place, old.count("\n", 0, each.at)))
    for doubt in [each for each in doubts if _is_in_code(old, each)][:MOST_FORKS]:
        if not run.can_afford(LINE_TOKENS):
            return
        begun = old[: doubt.at] + doubt.instead
        line = _finished(run, replace(prompt, prefill=region.prompt.prefill + begun), doing)
        end = old.index(
            "\n",
            doubt.at
            + (old[doubt.at] == "\n" and "\n" in doubt.instead and doubt.at + 1 < len(old)),
        )
        # The new line takes the old one's place, or goes above it where it starts as a new one.
        starts_line = not old[: doubt.at].rpartition("\n")[2].strip()
        rests = [old[end:], *(["\n" + old[old.rfind("\n", 0, doubt.at) + 1 :]] * starts_line)]
        for answer in (begun + line + rest for rest in rests):
            text = region.set_in(answer)
            if answer not in seen and len(check_syntax(source.path, text)) <= faults:
                seen.add(answer)
                number = region.place.span.start + begun.count("\n") + 1
                how = f"Rewrote line {number}, in {described(region.place)}"
                written = (begun + line).rpartition("\n")[2]
                yield Candidate({source: text}, how, written, region.place, is_fork=True)


def forks_of(brief: Brief, attempt: Candidate) -> Attempts:
    """A function that runs and gives a wrong result is often one line from being right."""
    place, verdict = attempt.place, attempt.verdict
    if not place or attempt.is_forked or verdict.has(Level.BREAKS) or not verdict.has(Level.FAILS):
        return
    attempt.is_forked = True
    source = replace(place.source, text=attempt.text)
    functions = (each for each in pieces_of(source.path, source.text) if each.kind == "function")
    if len(named := [each for each in functions if each.name == place.piece.name]) != 1:
        return
    region = writing.region(brief, Place(source, named[0], failure=verdict.failure))
    for fork in forks(brief, region):
        written = f"{attempt.written}\n{fork.written}"
        how = f"{fork.how} of attempt {attempt.number}"
        yield Candidate({place.source: fork.text}, how, written, place, is_fork=True)


def _weight(place: Place, line: int) -> float:
    """A line that the failing tests do not run can only matter by what it keeps from running."""
    most = max(place.suspicion.values(), default=0.0)
    share = place.suspicion.get(place.span.start + line, 0.0) / most if most else 1.0
    return LEAST_WEIGHT + share**3


def _is_in_code(old: str, doubt: Doubt) -> bool:
    """Another comment or another spacing mends nothing."""
    line = old[: doubt.at].rpartition("\n")[2] + doubt.instead
    is_spacing = not doubt.instead.strip() and "\n" not in doubt.instead
    starts_block = "\n" in doubt.instead and old[doubt.at] == "\n"
    return not (
        is_spacing or starts_block or any(mark in line for mark in ("#", "//", "```", '"""'))
    )


def _finished(run: Run, prompt: Prompt, doing: Doing) -> str:
    said: list[str] = []

    def on_text(text: str) -> bool:
        said.append(text)
        return "\n" in text

    if "\n" not in prompt.prefill[len(prompt.prefill.rstrip()) :]:
        run.generate(
            prompt, doing, on_text, max_tokens=LINE_TOKENS, temperature=0.0, side_call=True
        )
    return "".join(said).partition("\n")[0]
