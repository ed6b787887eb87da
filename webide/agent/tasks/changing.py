"""Tasks that rewrite a place: which attempts are made, and in what order."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import count

from webide.agent.mentioned_files import words_of
from webide.agent.tasks import (
    locate,
    named_tests,
    python,
    ranking,
    restyling,
    shortcuts,
    spreading,
    suspects,
    wording,
    writing,
)
from webide.agent.tasks.attempts import best_of
from webide.agent.tasks.forks import forks, forks_of
from webide.agent.tasks.sampling import samples
from webide.agent.tasks.suspects import MOST_PLACES, RUNNER_UP
from webide.agent.tasks.task import Attempts, Candidate, Place, Source, Task, whole_file
from webide.agent.tasks.writing import SAMPLING_TEMPERATURE, Brief
from webide.agent.verify import functions
from webide.agent.verify.pages import NO_EFFECT
from webide.agent.verify.verdict import Level
from webide.checks.tests.bench import is_test_file
from webide.context.passages import Fits, around
from webide.context.relevance import best_line
from webide.core.errors import WebideError
from webide.core.tally import DISPUTED
from webide.outlines.blocks import level_part
from webide.outlines.pieces import Piece, is_page, is_program, is_prose, language, pieces_of

LARGEST_REGION = 700  # Tokens. Copying more takes longer than anyone waits for one change.
SMALL_FILE = 360
A_BOX = 0.7  # It has all the words of its pieces, and a change is mostly in one of those.
A_RULE, SCRIPT_FOR_TEXT, MARKUP_FOR_SCRIPT = 0.4, 0.8, 0.3
SAMPLES_BEFORE_FORKS = 3


def change(brief: Brief, chosen: Source, hint: str, aspect: str = "") -> Task:
    """`hint` and `aspect` are the model's words for the place."""
    run, lead = brief.run, named_tests.lead(brief, chosen, hint)
    places = lead.code if lead else _places_to_change(brief, chosen, hint, aspect)
    places = [_fitted(brief, each) for each in places]
    if not (places := [each for each in places if each.span]):
        raise WebideError(
            f"{chosen.path} is too large to rewrite, and no part of it matches the request. "
            "Select the lines, or quote some of their words."
        )
    first, is_unwritten = places[0], python.is_unwritten(places[0])
    if not (first.failure or is_unwritten) and first.piece.kind == "function":
        failure = functions.failure_now(run, first.path, first.piece.name, brief.words)
        places[0] = replace(first, failure=failure)
    is_mending = places[0].failure and not is_unwritten and not locate.pointed_at(run)

    def propose(tried: list[Candidate]) -> Attempts:
        if lead and lead.test and _fits(brief)(lead.test.text):
            yield from lead.at_the_test(brief)
        with closing((_mend if is_mending else _rewrite)(brief, places, tried)) as candidates:
            for candidate in candidates:
                yield spreading.completed(brief, candidate)

    # Only failing tests led to this place, so a change there that mends none has no point.
    must_mend = bool(
        is_mending and first.suspicion and not is_named(first, f"{brief.words} {hint}")
    )
    tokens, has_failure = writing.tokens_for(run, first.text), bool(places[0].failure)
    task = Task(brief.head, brief.words, tokens, propose, must_mend, has_failure)
    return replace(task, doubt=lead.doubt) if lead else task


def _places_to_change(brief: Brief, chosen: Source, hint: str, aspect: str) -> list[Place]:
    run = brief.run
    if pointed := locate.pointed_at(run):
        return pointed[:1]
    files = locate.sources(run, chosen.path, f"{brief.words} {hint}")
    named = locate.named_paths(run, brief.words)
    # Documents and rules speak of everything, and a change to the thing is not a change to them.
    files = [f for f in files if not is_prose(f.path) or f.path in (chosen.path, *named)]
    is_for_code = language(chosen.path) == "python" and aspect != "text"
    if is_for_code and (chosen.path in named or not named):  # Its pages share all its words.
        files = [each for each in files if language(each.path) not in ("html", "css")]
    fits = _fits(brief)

    def is_place(piece: Piece) -> bool:
        is_frame = piece.tag in ("html", "head", "body", "main", "script", "style")
        in_function = any(each.kind == "function" for each in piece.ancestors)
        return not (is_frame or in_function or piece.kind == "import")

    places = locate.places(run, files, chosen.path, is_place)
    places = [replace(each, score=each.score * _prior(each, aspect)) for each in places]
    found = ranking.ranked(places, locate.query(run, brief.words, hint))
    found = [each for each in found if not each.piece.children or fits(each.text)]
    names_files = bool(named)
    if is_program(chosen.path) or any(is_program(each.path) for each in found[:1]):
        suspected = suspects.suspects(run)
        own = [each for each in suspected if any(each.path == file.path for file in files)]
        suspected = own if names_files and own else suspected
        found = suspects.with_failures(found, suspected)
        # A definition that is named outweighs a test that fails elsewhere.
        if called := [each for each in found[:1] if is_named(each, f"{brief.words} {hint}")]:
            return called + [each for each in suspected if called[0].failure][:MOST_PLACES]
        if suspected and (own or not names_files) and _follows_tests(brief, suspected, found, hint):
            return suspects.likeliest(suspected)
    whole = [whole_file(chosen)] if fits(chosen.text) else []
    if not found:
        return _only_definition(chosen) or whole
    found = locate.chosen_first(run, found, brief.words)
    apart: list[Place] = []
    for place in found:
        if place.score >= RUNNER_UP * found[0].score and not any(
            locate.overlap(place, each) for each in apart
        ):
            apart.append(place)
    return apart[:MOST_PLACES]


def _follows_tests(brief: Brief, suspected: list[Place], found: list[Place], hint: str) -> bool:
    """Any request shares words with some code by chance. The model's own must lead there too."""
    if not found or found[0].failure or is_test_file(found[0].path):
        return True
    said = ranking.query_of((hint, 1.0)).keys() - ranking.stems("code function")
    if said & ranking.stems(found[0].piece.name):
        return False
    if said.isdisjoint(ranking.stems(found[0].text)):
        return True
    return locate.choice_among(brief.run, [suspected[0], found[0]], brief.words) is suspected[0]


def _prior(place: Place, aspect: str) -> float:
    """The model has seen only the files' names, so its word tips the scales and no more."""
    is_script = is_program(place.path) or any(p.tag == "script" for p in place.piece.ancestors)
    if place.piece.kind == "rule" or language(place.path) == "css":
        weight = A_RULE
    elif is_script:
        weight = SCRIPT_FOR_TEXT if aspect == "text" and language(place.path) != "python" else 1.0
    else:
        weight = MARKUP_FOR_SCRIPT if aspect == "JavaScript" else 1.0
    return weight * (A_BOX if place.piece.children else 1)


def is_named(place: Place, words: str) -> bool:
    return place.piece.kind == "function" and place.piece.name in words_of(words)


def _only_definition(source: Source) -> list[Place]:
    found = [each for each in pieces_of(source.path, source.text) if each.kind == "function"]
    return [Place(source, found[0])] if len(found) == 1 else []


def _fits(brief: Brief) -> Fits:
    run = brief.run
    free = run.budget.window - run.backend.count_text(brief.words)
    return run.budget.within(min(LARGEST_REGION, free // 3))


def _fitted(brief: Brief, place: Place) -> Place:
    """A place that is too large gives way to its lines around the best match."""
    fits, lines, span = _fits(brief), place.source.lines, place.span
    if fits(place.text):
        return place
    centre = span.start + (
        best_line(lines[span.start : span.stop], brief.words, place.failure) or 0
    )
    centre = max(place.suspicion, key=place.suspicion.__getitem__, default=centre)
    near = range(max(span.start, centre - 10), min(span.stop, centre + 15))
    # A model shifts the indentation of lines that start deeper than they end.
    span = around(lines, centre, near, fits)
    span = level_part(lines, span, centre) if span and lines[centre].strip() else span
    return replace(place, piece=Piece(span, "statement"))


def _mend(brief: Brief, places: Sequence[Place], tried: list[Candidate]) -> Attempts:
    """Each place gets its likeliest rewrite and its forks. Then samples go round the places."""
    places = list({(each.path, each.span): each for each in places}.values())
    regions = [writing.region(brief, place) for place in places]
    for region in regions:
        yield writing.rewrite(brief, region, 0.0)
        yield from forks(brief, region)
        # That the tests pass without a function says that the fault is in it.
        known = [(each.place.path, each.place.piece.name) for each in regions]
        if (best := best_of(tried)) and best.verdict.has_kind(DISPUTED):
            behind = (_fitted(brief, each) for each in shortcuts.bypassed(brief.run, best))
            new = (
                each for each in behind if each.span and (each.path, each.piece.name) not in known
            )
            regions += [writing.region(brief, each) for each in new][
                : 2 * MOST_PLACES - len(regions)
            ]
    for turn in count():
        # An attempt that mends some of the tests may have left a second fault.
        if (best := best_of(tried)) and best.verdict.mended:
            yield from forks_of(brief, best)
        region = regions[0 if turn % 2 == 0 else turn // 2 % len(regions)]
        if turn % 3 != 1:  # Shown the faulty code, a small model keeps copying its fault.
            region = writing.afresh(brief, region)
        yield from samples(brief, region)


def _rewrite(brief: Brief, places: Sequence[Place], tried: list[Candidate]) -> Attempts:
    first = places[0]
    yield writing.rewrite(brief, writing.region(brief, first), 0.0)
    is_pointed_at = bool(locate.pointed_at(brief.run))
    wider = None if is_pointed_at or is_program(first.path) else locate.widened(first)
    others = [
        each for each in [*places[1:2], wider, *places[2:]] if each and _fits(brief)(each.text)
    ]
    if not is_pointed_at and brief.run.budget.within(SMALL_FILE)(first.source.text):
        others.append(whole_file(first.source))
    for turn in count():
        best = best_of(tried)
        assert best
        if sum(each.support for each in tried) > SAMPLES_BEFORE_FORKS:
            yield from forks_of(brief, best)
            best = best_of(tried) or best
        idle = best.verdict.has_kind(NO_EFFECT)
        if (
            idle
            and is_page(first.path)
            and (restyled := restyling.restyle(brief, first.source, ""))
        ):
            yield from restyled.propose(tried)
        lacks = best.verdict.has_kind(wording.LACKS)
        place, is_stuck = best.place or first, best.verdict.has(Level.BREAKS) or lacks
        if is_stuck and not python.is_unwritten(first) and turn % 2 and others:
            yield writing.rewrite(brief, writing.region(brief, others.pop(0), insists=True), 0.0)
            continue
        region = writing.region(
            brief,
            first if is_stuck else place,
            advice=best.verdict.advice if turn % 3 == 1 or not is_program(place.path) else "",
            keeps_docstring=python.is_unwritten(first) or not is_stuck,
            insists=best.verdict.has(Level.UNUSABLE),
        )
        if is_stuck and not turn and not python.is_unwritten(first):
            yield writing.rewrite(brief, region, 0.0)
        elif is_program(place.path):
            yield from samples(brief, region)
        else:  # Markup is mostly copied, and guessing its tokens gains more than lanes do.
            yield writing.rewrite(brief, region, SAMPLING_TEMPERATURE)
