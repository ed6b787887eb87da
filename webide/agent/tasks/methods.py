"""A new method for a Python class. Asked for code alone, a small model writes the class again."""

from dataclasses import replace
from itertools import count
from textwrap import indent

from webide.agent.mentioned_files import words_of
from webide.agent.tasks import locate, placing, python, ranking, spreading, writing
from webide.agent.tasks.attempts import best_of
from webide.agent.tasks.task import Attempts, Candidate, Place, Source, Task
from webide.agent.tasks.writing import SAMPLING_TEMPERATURE, Answer, Brief, EndOf
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.context.budget import most
from webide.files.lines import at_the_margin
from webide.outlines.pieces import pieces_of

_MEMBERS = ranking.stems("method property classmethod staticmethod")
_DECORATED = ranking.stems("property static staticmethod classmethod")


def class_for(brief: Brief, source: Source, hint: str) -> Place | None:
    """The class that gets the piece, if the model calls that a method or sends it there."""
    classes = [Place(source, p) for p in pieces_of(source.path, source.text) if p.kind == "class"]
    classes = [each for each in classes if len(each.span) > 1]  # One line has no inside.
    said, into = ranking.stems(hint), words_of(hint.partition(" to ")[2])
    if named := [each for each in classes if each.piece.name in into]:
        return named[0]
    if said.isdisjoint(_MEMBERS):
        return None
    named = [each for each in classes if each.piece.name in words_of(f"{brief.words} {hint}")]
    found = ranking.ranked(classes, locate.query(brief.run, brief.words, hint))
    return next(iter(named + found + classes), None)


def add(brief: Brief, owner: Place, hint: str) -> Task:
    run, source = brief.run, owner.source
    tokens, body = writing.tokens_to_add(run, source.path), source.lines[owner.span.stop - 1]
    margins = (placing.margin_of(source.lines[each.span.start]) for each in owner.piece.children)
    margin = next(margins, placing.margin_of(body))
    opening = "def" if _DECORATED.isdisjoint(ranking.stems(hint)) else "@"
    above, values = "".join(source.lines[: owner.span.stop]) + "\n", _about(brief, owner, hint)

    def attempt(advice: str, temperature: float) -> Candidate:
        prompt = brief.prompt("method", source.path, values | {"advice": advice})

        def write(opening: str, end_of: EndOf | None) -> Answer:
            return brief.write(
                source, prompt, tokens, temperature, above=above, opening=opening, end_of=end_of
            )

        answer = python.with_helpers(source, opening, write)
        end = range(owner.span.stop, owner.span.stop)
        text = source.spliced(end, "\n" + indent(answer[0], margin))
        candidate = brief.candidate(source, text, f"Added to {owner.piece.name}", answer)
        return replace(candidate, verdict=candidate.verdict + _doubled(owner, answer[0]))

    def propose(tried: list[Candidate]) -> Attempts:
        for turn in count():
            best = best_of(tried)
            advice = best.verdict.advice if best and turn % 2 else ""
            candidate = attempt(advice, SAMPLING_TEMPERATURE if turn else 0.0)
            yield spreading.completed(brief, candidate)

    return Task(brief.head, brief.words, tokens, propose)


def _about(brief: Brief, owner: Place, hint: str) -> dict[str, object]:
    """What the class has, how it sets itself up, and the method that is most like the new one."""
    run, fits = brief.run, brief.run.budget.within(brief.run.budget.window // 16)
    members = [Place(owner.source, each) for each in owner.piece.children if each.name]
    methods = [each for each in members if each.piece.kind == "function" and fits(each.text)]
    alike = ranking.ranked(methods, locate.query(run, brief.words, hint)) or methods[::-1]
    shown = {each.span: each for each in methods if each.piece.name == "__init__"}
    shown |= {each.span: each for each in alike[:1]}
    names = [*dict.fromkeys(each.piece.name for each in members)]
    names = [name for name in names if not name.startswith("__")]
    return {
        "owner": owner.piece.name,
        "names": names[: most(len(names), lambda n: fits(", ".join(names[:n])))],
        "methods": [at_the_margin(each.text)[0] for each in shown.values()],
    }


def _doubled(owner: Place, answer: str) -> Verdict:
    """A property's setter has its name too, and a decorator that says so."""
    known = {each.name for each in owner.piece.children if each.name}
    names = (each.name for each in pieces_of(owner.path, answer) if not each.parent)
    twice = [name for name in names if name in known and f"@{name}." not in answer]
    faults = (fault(Level.BREAKS, owner.path, "redefined", f"It defines {n} twice.") for n in twice)
    return Verdict(faults=tuple(faults))
