"""Tasks that add a piece: to a box of a page, or at the end of a module or a document."""

import re
from collections import Counter
from dataclasses import replace
from itertools import count

from webide.agent import task_prompt
from webide.agent.mentioned_files import words_of
from webide.agent.tasks import (
    definitions,
    locate,
    methods,
    placing,
    python,
    ranking,
    scope,
    spreading,
    writing,
)
from webide.agent.tasks.attempts import best_of
from webide.agent.tasks.changing import change
from webide.agent.tasks.targets import is_named
from webide.agent.tasks.task import Attempts, Candidate, Place, Source, Task, whole_file
from webide.agent.tasks.views import half_for
from webide.agent.tasks.writing import SAMPLING_TEMPERATURE, Brief
from webide.context.budget import most
from webide.context.passages import text_of
from webide.files.lines import at_the_margin
from webide.outlines.outline import outline
from webide.outlines.pieces import Piece, is_page, is_program, language, pieces_of

SMALL_BOX = SMALL_MODULE = 200  # Tokens.
_DEFINITIONS = ranking.stems("function class method test route handler endpoint view page")
_CODE_NAME = re.compile(r"\w+(?=\()|\w+_\w+|^\w+(?=,|$)")
HOLDS_ITEMS = 1.5  # Most new pieces are one more of something.


def add(brief: Brief, chosen: Source, hint: str) -> Task:
    run, source = brief.run, half_for(brief, chosen, hint)
    named = (Place(source, each) for each in pieces_of(source.path, source.text))
    if any(is_named(each, hint) and python.is_unwritten(each) for each in named):
        return change(brief, source, hint)  # What is to be added has its place already.
    owner = methods.class_for(brief, source, hint) if is_program(source.path) else None
    if owner and not locate.pointed_at(run):
        is_python = language(source.path) == "python"
        return (
            methods.add(brief, owner, hint)
            if is_python
            else change(brief, source, owner.piece.name)
        )
    box = _box(brief, source, hint)
    source = box.source if box else source
    if not (box or is_program(source.path) or language(source.path) in ("markdown", "css")):
        return change(brief, source, hint)  # Its structure says nothing of where a piece goes.
    if not box and locate.pointed_at(run):
        return change(brief, source, hint)
    inner = box and _innermost(box)
    boxes = [box, inner] if box and inner else []
    is_small = is_program(source.path) and run.budget.within(SMALL_MODULE)(source.text)

    def attempt(turn: int, best: Candidate | None, is_woven_in: bool) -> Candidate:
        heat = SAMPLING_TEMPERATURE if turn > 1 or (turn and not box) else 0.0
        advice = best.verdict.advice if best and turn % 2 else ""
        if box and turn % 2 and run.budget.within(SMALL_BOX)(box.text):
            region = writing.region(brief, box, insists=True)
            candidate = writing.rewrite(brief, region, heat, only_adds=True)
        elif is_woven_in and turn % 4 < 3:
            region = writing.region(brief, whole_file(source), advice=advice, insists=turn > 0)
            candidate = writing.rewrite(brief, region, heat * (turn > 1))
            candidate.verdict += definitions.lost(source, candidate.text)
        else:
            values = _about(brief, source, inner) | {"advice": advice}
            candidate = writing.addition(brief, source, boxes, heat, values, _item_tag(box), hint)
        candidate.place = box
        if inner and inner.piece.tag not in ("body", "main"):
            candidate.verdict += scope.repeated_item(inner, candidate.text)
        return spreading.completed(brief, candidate)

    def propose(tried: list[Candidate]) -> Attempts:
        is_woven_in = is_small and _may_belong_inside(source, hint)
        yield attempt(0, None, is_woven_in)
        # A piece that only defines a name again was meant to rework that definition.
        reworks = is_small and not is_woven_in and definitions.only_repeats(source, tried[-1].text)
        for turn in count(0 if reworks else 1):
            yield attempt(turn, best_of(tried), is_woven_in or reworks)

    return Task(brief.head, brief.words, writing.tokens_to_add(run, source.path), propose)


def _may_belong_inside(source: Source, hint: str) -> bool:
    """What is added to a program often belongs inside a function, unless it is a definition.

    Shown all of a small module, the model sees where.
    """
    if any(name not in source.text for name in _CODE_NAME.findall(hint)):
        return False
    places = (Place(source, each) for each in pieces_of(source.path, source.text))
    is_for_one = any(is_named(each, hint) for each in places)
    return is_for_one or _DEFINITIONS.isdisjoint(ranking.stems(hint))


def _items(box: Piece) -> list[Piece]:
    """Its children, if they are several of one kind."""
    kinds = Counter(each.name if "#" not in each.name else each.tag for each in box.children)
    is_list = box.tag in ("ul", "ol", "select", "table", "tbody", "nav")
    is_row = len(kinds) == 1 and len(box.children) > 1
    return box.children if is_list or is_row else []


def _item_tag(box: Place | None) -> str:
    """Where a box holds things of one kind, the new one starts as they do."""
    tags = {each.tag for each in box.piece.children} if box else set()
    return f"<{tags.pop()}" if len(tags) == 1 and tags <= {"a", "li", "tr", "option"} else ""


def _innermost(box: Place) -> Place:
    """A section's list, grid, table or form, if it has just one."""
    inner = [each for each in box.piece.children if _items(each) or each.tag in ("form", "table")]
    inner = [each for each in inner if each.tag != "thead"]
    is_frame = box.piece.tag in ("body", "main", "header", "footer")
    return _innermost(replace(box, piece=inner[0])) if len(inner) == 1 and not is_frame else box


def piece(brief: Brief, source: Source) -> Task:
    """One part of a plan, added at the end of a file that may not exist yet."""
    is_prose = language(source.path) == "markdown"
    opening = f"## {task_prompt.heading(brief.words)}\n\n" if is_prose else ""
    if is_prose and not source.text:
        grammar = r'root ::= " " [^\n<>"`]{2,60}'
        title = task_prompt.ask(
            brief.run, "title", grammar, "Title:", request=task_prompt.background(brief.run)
        )
        opening = f"# {title}\n\n{opening}"

    def propose(tried: list[Candidate]) -> Attempts:
        for turn in count():
            best = best_of(tried)
            values = _about(brief, source, None) | {
                "advice": best.verdict.advice if best and turn % 2 else ""
            }
            heat = SAMPLING_TEMPERATURE if turn else 0.4 * is_prose
            yield writing.addition(brief, source, [], heat, values, opening, brief.words)

    return Task(brief.head, brief.words, writing.tokens_to_add(brief.run, source.path), propose)


def _box(brief: Brief, source: Source, hint: str) -> Place | None:
    """None where the piece is not for a page."""
    run, words = brief.run, f"{brief.words} {hint}"
    if not is_page(source.path):
        return None
    if pointed := locate.pointed_at(run):
        return pointed[0]
    pages = [each for each in locate.sources(run, source.path, brief.words) if is_page(each.path)]
    boxes = locate.places(run, pages, source.path, placing.is_box)
    inner = [each for each in boxes if each.piece.tag not in ("body", "main")]
    inner = [replace(p, score=p.score * (HOLDS_ITEMS if _items(p.piece) else 1)) for p in inner]
    found = ranking.ranked(inner, locate.query(run, brief.words, hint))
    called = [each for each in found if ranking.is_called(each, words)]
    alike = [each for each in found[:1] if _may_join(each, hint) and each not in called]
    frames = [b for b in boxes if b.path == source.path and b.piece.tag in ("body", "main")]
    ranked = locate.chosen_first(run, alike + called, brief.words)
    return next(iter([*ranked, *frames[::-1]]), whole_file(source))


def _may_join(box: Place, hint: str) -> bool:
    """A list shares words with much that is no item of it, such as the form that fills it."""
    items = _items(box.piece)
    block = re.match(r"(?:\S+ ){0,2}?(form|table|section|header|footer)\b", hint)
    return bool(items) and (not block or items[0].tag == block[1])


def _about(brief: Brief, source: Source, box: Place | None) -> dict[str, object]:
    """What the new piece has to match: its neighbour, and the names that are taken."""
    run = brief.run
    fits = run.budget.within(run.budget.window // 8)
    pieces = box.piece.children if box else pieces_of(source.path, source.text)
    like = [each for each in pieces if box or (each.kind == "function" and not each.parent)]
    # An answer may define a name again, so a named definition is the one shown.
    like.sort(key=lambda each: not box and each.name in words_of(brief.words))
    neighbour = text_of(source.lines, like[-1].span) if like and not brief.is_part else ""
    is_shown = neighbour and fits(neighbour) and not (box and box.piece.tag in ("body", "main"))
    names = (
        [] if box or brief.is_part else [each.name for each in outline(source.path, source.text)]
    )
    return {
        "box": box.piece.name if box else "",
        "neighbour": at_the_margin(neighbour)[0] if is_shown else "",
        "names": names[: most(len(names), lambda n: fits(", ".join(names[:n])))],
    }
