"""What the narrow prompts share: the user's words, and short questions under a grammar."""

import re
from collections.abc import Sequence

from webide.agent.prompt_templates import render_messages
from webide.agent.run import Doing, Run
from webide.context.budget import most
from webide.context.passages import both_ends
from webide.context.request import layout_of
from webide.context.summary import standing_requests
from webide.core.backend import Prompt
from webide.core.grammar import one_of
from webide.core.history import Ask, Reply, Step

_HEADING_END = re.compile(r"\s[—–-]\s|[:;(]")


def request(run: Run) -> str:
    return run.history.requests[-1].text


def said_meanwhile(run: Run) -> list[str]:
    """Messages that wait for the model's next action, which comes only after a plan's last part."""
    if texts := [message.text for message in run.journal.state.waiting]:
        run.note_once("The parts still to be written are told of your message", "\n".join(texts))
    return texts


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


def last_answer(run: Run) -> str:
    """The reply to the request before, if that changed no file: "do that" means what it says."""
    entries = run.history.entries
    asked = [number for number, entry in enumerate(entries) if isinstance(entry, Ask)][-2:]
    between = entries[asked[0] : asked[-1]]
    if any(isinstance(each, Step) and each.revisions for each in between):
        return ""
    said = next((each.text for each in reversed(between) if isinstance(each, Reply)), "")
    return both_ends(said.strip(), run.budget.within(run.budget.window // 12))


def background(run: Run, own: str = "") -> str:
    """What applies to every part. Shown the lists too, a model writes all of them into each."""
    prose = " ".join([*said_meanwhile(run), layout_of(request(run)).prose, *earlier_requests(run)])
    said, room = sentences(prose), run.budget.window // 6
    if any(each in own for each in said):  # The rest of the prose is about other parts.
        return " ".join([*said_meanwhile(run), *(each for each in said[:1] if each not in own)])
    count = most(len(said), lambda n: run.budget.fits(" ".join(said[:n]), room))
    return " ".join(said[:count]) or prose[: 2 * room]


def unplanned_lists(run: Run) -> str:
    """The request's listed lines that gave the plan no part, and so apply to all of them."""
    planned = {part.text for part in run.history.plan}
    lists = layout_of(request(run)).lists
    rest = [(each.title, [item for item in each.items if item not in planned]) for each in lists]
    text = " ".join(f"{title} {'; '.join(items)}".strip() for title, items in rest if items)
    return both_ends(text, run.budget.within(run.budget.window // 6))


def sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.!?])\s+", text) if each]


def heading(line: str) -> str:
    """A listed line up to where it starts to explain itself."""
    return _HEADING_END.split(line)[0].strip() or line


def listed_lines(answer: str) -> list[str]:
    lines = (line[2:].strip() for line in answer.splitlines() if line.startswith("- "))
    return list(dict.fromkeys(filter(None, lines)))


def ask(run: Run, name: str, grammar: str, prefill: str = "", **values: object) -> str:
    """The model's most likely answer to a short question.

    A run asks each question once, so that all its attempts and parts meet the same answer.
    """
    prompt = Prompt(render_messages(name, **values), prefill)
    with run.asking:
        if (key := (repr(prompt), grammar)) not in run.answers:
            run.answers[key] = _answer(run, prompt, grammar)
        return run.answers[key]


def _answer(run: Run, prompt: Prompt, grammar: str) -> str:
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
        side_call=True,
    )
    return "".join(said).strip()


def choose(run: Run, name: str, answers: Sequence[str], prefill: str, **values: object) -> str:
    return ask(run, name, f'root ::= " " {one_of(answers)}', prefill, **values)
