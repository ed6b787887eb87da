"""A new file that is written whole."""

from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import PurePosixPath

from webide.agent import task_prompt
from webide.agent.run import Run
from webide.agent.tasks import signatures
from webide.agent.tasks.attempts import best_of
from webide.agent.tasks.scripting import held_to, rescript, with_submit_handler
from webide.agent.tasks.task import Attempts, Candidate, Source, Task
from webide.agent.tasks.views import with_templates
from webide.agent.tasks.writing import Brief
from webide.agent.verify.verdict import Level
from webide.checks.tests.bench import is_test_file
from webide.core.history import Step
from webide.files.secrets import is_secret
from webide.outlines.outline import outline
from webide.outlines.pieces import is_page, language

MOST_NEIGHBOURS = 8
MOST_SENTENCES = 6  # That a script is held to, one by one.
TEMPERATURE = 0.7
OTHER_SCRIPTS = ((0.0, False), (TEMPERATURE, False), (0.0, True))  # How freely, and afresh?


@dataclass(frozen=True)
class Neighbour:
    """Another file that the new one has to agree with."""

    path: str
    text: str
    is_whole: bool  # Otherwise `text` lists what the file defines.


def create(brief: Brief, source: Source, coming: list[str], begun: str = "") -> Task:
    """`coming` are the other files of its plan. `begun` is a draft to go on from."""
    run, path = brief.run, source.path
    tokens = run.settings.part_tokens * (3 if is_page(path) or not coming else 2) // 4

    def propose(tried: list[Candidate]) -> Attempts:
        others = neighbours(run, path, brief.words)
        # Left to itself, a main file writes the other modules again.
        imports = [each.path for each in others if each.path in coming and _is_sibling(each, path)]
        imports = imports if imports and main_file(run, [path, *coming]) == path else []
        start = f"from {PurePosixPath(imports[-1]).stem} import" if imports else ""
        # The whole request also spells out what its other files hold.
        own_words = brief.words if is_module(path) and (brief.is_part or not coming) else ""
        wanted: dict[str, str] = {}
        for turn in count():
            best = best_of(tried)
            if best and not start and (lacking := signatures.lacking(best.text, wanted)):
                start = f"def {lacking[0]}:"
            advice = best.verdict.advice if best and best.is_complete and turn % 2 else ""
            values = {"others": others, "coming": coming, "advice": advice, "imports": imports}
            answer = brief.write(
                source,
                brief.prompt("create", path, values),
                tokens,
                TEMPERATURE if turn else 0.0,
                opening=start if turn else begun or start,
                # After a code block of its own, a small model forgets the fence around the file.
                ends_unfenced=language(path) == "markdown",
                # What ran too long was most likely going round in circles.
                repetition_penalty=0.8 if tried and not tried[-1].is_complete else 0.0,
            )
            whole = brief.candidate(source, answer[0], "Wrote the file", answer)
            wanted |= signatures.spelled_out(whole.text, own_words) if own_words else {}
            whole.verdict += signatures.doubts(whole, wanted)
            yield with_templates(brief, whole)
            if is_page(path) and not coming:
                yield from _with_other_scripts(brief, source, whole)

    # The page as a whole answers the first sentence.
    sentences = task_prompt.sentences(brief.words)[1:] if is_page(path) and not coming else []
    revisers = [partial(held_to, brief, source, each) for each in sentences[:MOST_SENTENCES]]
    return Task(brief.head, brief.words, tokens, propose, revisers=revisers)


def is_module(path: str) -> bool:
    return language(path) == "python" and not is_test_file(path)


def main_file(run: Run, paths: list[str]) -> str:
    """The model's word on which of a plan's modules imports the others, if one does."""
    names, task = sorted(filter(is_module, paths)), task_prompt.short_request(run)
    return task_prompt.choose(run, "plan_main", [*names, "none"], "Main file:", task=task)


def _is_sibling(other: Neighbour, path: str) -> bool:
    own, its = PurePosixPath(path), PurePosixPath(other.path)
    is_beside = own.parent == its.parent and own.suffix == its.suffix == ".py"
    return is_beside and its.stem.isidentifier() and not its.stem.startswith(("_", "test"))


def _with_other_scripts(brief: Brief, source: Source, page: Candidate) -> Attempts:
    """A script that does better is corrected in its turn."""
    if not (page.is_complete and page.verdict.has(Level.INERT)):
        return
    reloads = page.verdict.has_kind("form_reloads") and not page.verdict.has(Level.BREAKS)
    ways = [partial(with_submit_handler, brief, source, page)] * reloads
    ways += [partial(rescript, brief, source, page, *each) for each in OTHER_SCRIPTS]
    for other in filter(None, (way() for way in ways)):
        yield other
        # One that repeats an earlier attempt is not judged again, and has no number.
        if other.number and other.is_complete and other.verdict.rank < page.verdict.rank:
            yield from _with_other_scripts(brief, source, other)
            return


def neighbours(run: Run, path: str, words: str) -> list[Neighbour]:
    """Files attached to the request or named in it, then those read or written for it."""
    named = [each.path for each in run.history.requests[-1].references]
    named += [each for each in run.paths if PurePosixPath(each).name in words]
    steps = [each for each in run.history.since_request if isinstance(each, Step)]
    touched = [each.call.subject for each in steps if each.call.subject in run.paths]
    room = (run.budget.window - run.backend.count_text(words)) * 2 // 5
    found: list[Neighbour] = []
    for other in dict.fromkeys(named + touched):
        if other == path or is_secret(other, run.workspace.root) or len(found) == MOST_NEIGHBOURS:
            continue
        text = run.peek(other).strip()
        is_whole = run.budget.within(min(room * 2 // 3, 600))(text)
        shown = text if is_whole else ", ".join(symbol.name for symbol in outline(other, text))
        if shown and (size := run.backend.count_text(shown + other) + 8) <= room:
            found.append(Neighbour(other, shown, is_whole))
            room -= size
    return found
