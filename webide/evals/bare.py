"""The baseline: the same model with no agent. One greedy prompt, whose first code block is saved.

It leaves a trial, as the agent does, so that the same assertions judge both.
"""

from pathlib import Path
from threading import Event

from markdown_it import MarkdownIt
from markdown_it.token import Token

from webide.context.passages import fenced
from webide.core import events
from webide.core.backend import Backend, Listener, Message, Prompt, Request, Sampling
from webide.evals.fixture import Case
from webide.evals.player import plant, read_files
from webide.evals.trial import Exchange, Pass, Trial


def play_bare(case: Case, backend: Backend, max_tokens: int, scratch: Path) -> Trial:
    assert case.bare
    root, question = scratch / "project", _question(case)
    plant(case, root)
    before = read_files(root)
    answer = _ask(backend, question, max_tokens)
    if answer.text:
        block = _first_block(answer.text)
        (root / case.bare).parent.mkdir(parents=True, exist_ok=True)
        (root / case.bare).write_bytes((block.content if block else answer.text).encode())
    run = Exchange(before, read_files(root), passes=[answer])
    cut_short = answer.completion.reason in ("limit", "window")
    finished = events.RunFinished(
        status="incomplete" if cut_short else "done",
        reason="It ran out of tokens." if cut_short else "",
        files=tuple(run.changed),
        generated_tokens=answer.completion.generated_tokens,
        seconds=answer.completion.seconds,
    )
    run.log += [events.RunStarted(request=question), events.ReplyGrew(text=answer.text), finished]
    return Trial(root, backend.info.window, [run])


def _question(case: Case) -> str:
    files = [f"{path}:\n{fenced(text.rstrip())}" for path, text in case.seed_texts().items()]
    first, *later = (turn.strip() for turn in case.turns if isinstance(turn, str))
    messages = [first, *(f"After that: {each}" for each in later)]
    return "\n\n".join([*files, *messages, f"Answer with all of {case.bare}, in one code block."])


def _ask(backend: Backend, question: str, max_tokens: int) -> Pass:
    pieces: list[str] = []

    def on_text(text: str) -> bool:
        pieces.append(text)
        return "\n" in text and _has_closed_block("".join(pieces))

    request = Request(Prompt((Message("user", question),)), max_tokens, Sampling(temperature=0.0))
    completion = backend.generate(request, Listener(on_text), Event())
    return Pass(prefill_end="", text="".join(pieces), completion=completion)


def _first_block(text: str) -> Token | None:
    return next((token for token in MarkdownIt().parse(text) if token.type == "fence"), None)


def _has_closed_block(text: str) -> bool:
    """Only whole lines count. A closed block spans its own lines and two fences."""
    block = _first_block(text[: text.rindex("\n") + 1])
    if not (block and block.map):
        return False
    start, end = block.map
    return end - start == block.content.count("\n") + 2
