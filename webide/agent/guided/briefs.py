"""What the narrow prompts share: the task, questions under a grammar, and rejected attempts."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from webide.agent.prompting import render_messages
from webide.agent.run import Doing, Run
from webide.context.budget import most
from webide.context.passages import both_ends
from webide.context.request import layout_of
from webide.context.summary import standing_requests
from webide.core import events
from webide.core.backend import Prompt
from webide.core.grammar import one_of
from webide.core.history import Step
from webide.core.outcome import Problem

MAX_ATTEMPTS = 3
CHANGES = ("CSS", "new", "delete", "edit")

_HEADING_END = re.compile(r"\s[—–-]\s|[:;(]")
_LANGUAGES = {"htm": "html", "js": "javascript", "md": "markdown", "py": "python", "sh": "bash"}


def language(path: str) -> str:
    suffix = PurePosixPath(path).suffix.lower().lstrip(".")
    return _LANGUAGES.get(suffix, suffix if suffix.isalnum() else "")


def request(run: Run) -> str:
    return run.history.requests[-1].text


def short_request(run: Run) -> str:
    return both_ends(request(run), run.budget.within(run.budget.window // 4))


def with_guidance(run: Run, task: str) -> str:
    """The task stays last, which is what a small model acts on."""
    return "\n".join(filter(None, [run.guidance, task]))


def earlier_requests(run: Run) -> list[str]:
    """They may hold constraints, or what "it" means."""
    budget = run.budget
    return standing_requests(
        [ask.text for ask in run.history.requests],
        lambda chosen, share: budget.fits("\n".join(chosen), int(budget.window * (1 - share) / 2)),
    )


def background(run: Run) -> str:
    """What applies to every part. Shown the lists too, a model writes all of them into each."""
    prose = " ".join([layout_of(request(run)).prose, *earlier_requests(run)])
    sentences = re.split(r"(?<=[.!?])\s+", prose)
    room = run.budget.window // 6
    count = most(len(sentences), lambda n: run.budget.fits(" ".join(sentences[:n]), room))
    return " ".join(sentences[:count]) or prose[: 2 * room]


def temperature(attempt: int, first: float) -> float:
    """A retry must be able to come out differently."""
    return min(first + 0.25 * attempt, 1.0)


def tokens_to_rewrite(run: Run, text: str) -> int:
    """A small model that runs far past the text it was given is lost, and a retry is quicker."""
    return run.backend.count_text(text) + run.settings.part_tokens // 3


def too_long(path: str) -> Problem:
    return Problem(path=path, kind="unfinished", message="It was too long. Write it shorter.")


def ask(run: Run, name: str, grammar: str, prefill: str = "", **values: object) -> str:
    """The model's most likely answer to a short question."""
    return answer(run, Prompt(render_messages(name, **values), prefill), grammar).strip()


def choose(run: Run, name: str, answers: Sequence[str], prefill: str, **values: object) -> str:
    return ask(run, name, f'root ::= " " {one_of(answers)}', prefill, **values)


def choose_once(run: Run, name: str, answers: Sequence[str], prefill: str, **values: object) -> str:
    if name not in run.answers:
        run.answers[name] = choose(run, name, answers, prefill, **values)
    return run.answers[name]


def answer(run: Run, prompt: Prompt, grammar: str) -> str:
    said: list[str] = []

    def on_text(text: str) -> bool:
        said.append(text)
        return False

    run.generate(
        prompt,
        Doing("thinking", "Planning"),
        on_text,
        max_tokens=run.settings.part_tokens,
        temperature=0.0,
        grammar=grammar,
        aside=True,
    )
    return "".join(said)


def reject(run: Run, step: Step, keep: int, title: str, problems: Sequence[Problem]) -> None:
    """Takes an attempt out of the draft, and shows the user what it was and why it went."""
    reasons = "\n".join(problem.message for problem in problems)
    run.commit(events.NoteAdded(title=title, text=f"{reasons}\n\n{step.body[keep:]}"))
    run.commit(events.BodyCut(length=keep))
    run.show(Doing("retrying", title))


def heading(line: str) -> str:
    """A listed line up to where it starts to explain itself."""
    return _HEADING_END.split(line)[0].strip() or line


def kind_of_change(run: Run, path: str, task: str) -> str:
    """One of `CHANGES`. Only an edit can be made to a file whose structure is unknown."""
    if language(path) not in ("css", "html", "javascript", "markdown", "python"):
        return "edit"
    return choose(run, "change_kind", CHANGES, "Needs:", task=task)


def title(run: Run) -> str:
    return ask(run, "title", r'root ::= " " [^\n<>"`]{2,60}', "Title:", request=background(run))
