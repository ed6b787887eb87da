"""Which places a change rewrites: what the request matches, weighed against failing tests."""

from dataclasses import replace

from webide.agent.mentioned_files import words_of
from webide.agent.tasks import failing_test, locate, ranking, suspects
from webide.agent.tasks.suspects import MOST_PLACES, RUNNER_UP
from webide.agent.tasks.task import Place, Source, whole_file
from webide.agent.tasks.writing import Brief
from webide.checks.tests.bench import is_test_file
from webide.context.passages import Fits, around
from webide.context.relevance import best_line
from webide.outlines.blocks import level_part
from webide.outlines.pieces import Piece, is_program, is_prose, language, pieces_of

LARGEST_REGION = 700  # Tokens. Copying more takes longer than anyone waits for one change.
A_BOX = 0.7  # It has all the words of its pieces, and a change is mostly in one of those.
A_RULE, SCRIPT_FOR_TEXT, MARKUP_FOR_SCRIPT = 0.4, 0.8, 0.3


def find(brief: Brief, chosen: Source, hint: str, aspect: str) -> list[Place]:
    run = brief.run
    files = locate.sources(run, chosen.path, f"{brief.words} {hint}")
    named = locate.named_paths(run, brief.words)
    # Documents and rules speak of everything, and a change to the thing is not a change to them.
    files = [f for f in files if not is_prose(f.path) or f.path in (chosen.path, *named)]
    is_for_code = language(chosen.path) == "python" and aspect != "text"
    if is_for_code and (chosen.path in named or not named):  # Its pages share all its words.
        files = [each for each in files if language(each.path) not in ("html", "css")]
    fits = region_fits(brief)

    def is_place(piece: Piece) -> bool:
        is_frame = piece.tag in ("html", "head", "body", "main", "script", "style")
        in_function = any(each.kind == "function" for each in piece.ancestors)
        return not (is_frame or in_function or piece.kind == "import")

    places = locate.places(run, files, chosen.path, is_place)
    places = [replace(each, score=each.score * _prior(each, aspect)) for each in places]
    found = ranking.ranked(places, locate.query(run, brief.words, hint))
    found = [each for each in found if not each.piece.children or fits(each.text)]
    if is_program(chosen.path) or any(is_program(each.path) for each in found[:1]):
        found, decided = _by_tests(brief, chosen, hint, found, [each.path for each in files])
        if decided:
            return decided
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


def _by_tests(
    brief: Brief, chosen: Source, hint: str, found: list[Place], searched: list[str]
) -> tuple[list[Place], list[Place]]:
    """The matches with their failures, and the places to change if tests or a name decide."""
    run, named = brief.run, locate.named_paths(brief.run, brief.words)
    failing = suspects.failing_in(run, named if is_test_file(chosen.path) else [])
    suspected = suspects.suspects(run, failing)
    own = [each for each in suspected if each.path in searched]
    suspected = own if named and own else suspected
    found = suspects.with_failures(found, suspected)
    meant = _tests_meant(brief, chosen, found, named)
    test = next((each for each in meant if failing_test.results_at(run, each)), None)
    if test and (test is meant[0] or _follows_tests(brief, test, meant[0], hint)):
        return found, [test]
    # A definition that is named outweighs a test that fails elsewhere.
    if called := [each for each in found[:1] if is_named(each, f"{brief.words} {hint}")]:
        return found, called + [each for each in suspected if called[0].failure][:MOST_PLACES]
    rivals = [each for each in found[:1] if not is_test_file(each.path)] + meant
    follows = suspected and (own or failing or not named)
    if follows and (not rivals or _follows_tests(brief, suspected[0], rivals[0], hint)):
        return found, suspects.likeliest(suspected)
    return found, []


def _tests_meant(brief: Brief, chosen: Source, found: list[Place], named: list[str]) -> list[Place]:
    """The matches in the test file that the model went for, if the user points there too."""
    own = [each for each in found if each.path == chosen.path and is_test_file(each.path)]

    def names(place: Place) -> set[str]:
        results = failing_test.results_at(brief.run, place)
        return {place.piece.name, *map(failing_test.name_of, results)}

    said = words_of(brief.words)
    return [each for each in own if names(each) & said] or own * (chosen.path in named)


def _follows_tests(brief: Brief, suspect: Place, rival: Place, hint: str) -> bool:
    """Any request shares words with some code by chance. The model's own must lead there too."""
    if rival.failure:
        return True
    said = ranking.query_of((hint, 1.0)).keys() - ranking.stems("code function test")
    if said & ranking.stems(rival.piece.name):
        return False
    if said.isdisjoint(ranking.stems(rival.text)):
        return True
    return locate.choice_among(brief.run, [suspect, rival], brief.words) is suspect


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


def region_fits(brief: Brief) -> Fits:
    run = brief.run
    free = run.budget.window - run.backend.count_text(brief.words)
    return run.budget.within(min(LARGEST_REGION, free // 3))


def fitted(brief: Brief, place: Place) -> Place:
    """A place that is too large gives way to its lines around the best match."""
    fits, lines, span = region_fits(brief), place.source.lines, place.span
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
