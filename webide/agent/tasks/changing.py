"""Tasks that rewrite a place: which attempts are made, and in what order."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count

from webide.agent.tasks import (
    failing_test,
    locate,
    python,
    restyling,
    shortcuts,
    spreading,
    targets,
    wording,
    writing,
)
from webide.agent.tasks.attempts import best_of
from webide.agent.tasks.forks import forks, forks_of
from webide.agent.tasks.sampling import samples
from webide.agent.tasks.suspects import MOST_PLACES
from webide.agent.tasks.task import Attempts, Candidate, Place, Source, Task, whole_file
from webide.agent.tasks.writing import SAMPLING_TEMPERATURE, Brief
from webide.agent.verify import functions
from webide.agent.verify.pages import NO_EFFECT
from webide.agent.verify.verdict import Level
from webide.core.errors import WebideError
from webide.core.tally import DISPUTED
from webide.outlines.pieces import is_page, is_program

SMALL_FILE = 360
SAMPLES_BEFORE_FORKS = 3


def change(brief: Brief, chosen: Source, hint: str, aspect: str = "") -> Task:
    """`hint` and `aspect` are the model's words for the place."""
    run, pointed = brief.run, locate.pointed_at(brief.run)[:1]
    places = pointed or targets.find(brief, chosen, hint, aspect)
    test = failing_test.at(run, places[0], brief.words) if places and not pointed else None
    places = [targets.fitted(brief, each) for each in (test.code if test else places)]
    if not (places := [each for each in places if each.span]):
        raise WebideError(
            f"{chosen.path} is too large to rewrite, and no part of it matches the request. "
            "Select the lines, or quote some of their words."
        )
    first, is_unwritten = places[0], python.is_unwritten(places[0])
    if not (first.failure or is_unwritten) and first.piece.kind == "function":
        failure = functions.failure_now(run, first.path, first.piece.name, brief.words)
        places[0] = replace(first, failure=failure)
    is_mending = places[0].failure and not is_unwritten and not pointed

    def propose(tried: list[Candidate]) -> Attempts:
        if test and targets.region_fits(brief)(test.place.text):
            yield from test.attempt(brief)
        with closing((_mend if is_mending else _rewrite)(brief, places, tried)) as candidates:
            for candidate in candidates:
                yield spreading.completed(brief, candidate)

    # Only failing tests led to this place, so a change there that mends none has no point.
    must_mend = bool(
        is_mending and first.suspicion and not targets.is_named(first, f"{brief.words} {hint}")
    )
    tokens, has_failure = writing.tokens_for(run, first.text), bool(places[0].failure)
    task = Task(brief.head, brief.words, tokens, propose, must_mend, has_failure)
    doubt = partial(failing_test.doubt, run, chosen, hint, test)
    return task if pointed else replace(task, doubt=doubt)


def _mend(brief: Brief, places: Sequence[Place], tried: list[Candidate]) -> Attempts:
    """Each place gets its likeliest rewrite and its forks. Then samples go round the places."""
    waiting, regions = list(places), list[writing.Region]()
    while waiting and len(regions) < 2 * MOST_PLACES:
        place = waiting.pop(0)
        known = [(each.place.path, each.place.span) for each in regions]
        if not place.span or (place.path, place.span) in known:
            continue
        regions.append(region := writing.region(brief, place))
        yield writing.rewrite(brief, region, 0.0)
        yield from forks(brief, region)
        # That the tests pass without a function says that the fault is in it.
        if (best := best_of(tried)) and best.verdict.has_kind(DISPUTED):
            waiting += [targets.fitted(brief, each) for each in shortcuts.bypassed(brief.run, best)]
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
        each
        for each in [*places[1:2], wider, *places[2:]]
        if each and targets.region_fits(brief)(each.text)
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
