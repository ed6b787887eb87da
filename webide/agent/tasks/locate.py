"""Finds the places that a request is about, from evidence: what was pointed at, and its words."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from webide.agent import attachments, privacy, task_prompt
from webide.agent.mentioned_files import words_of
from webide.agent.run import Run
from webide.agent.tasks import ranking
from webide.agent.tasks.task import Place, Source
from webide.checks.tests.bench import is_test_file
from webide.context.budget import most
from webide.core.errors import WebideError
from webide.core.history import Step
from webide.core.message import Reference
from webide.files.lines import diff, split_lines
from webide.files.secrets import is_secret
from webide.outlines.pieces import Piece, is_prose, language, pieces_of
from webide.tools.phrases import one_line

FEW_FILES = 30  # In a larger project, the code index says which files are read.
INDEXED_FILES = 8
PATIENCE_SECONDS = 5.0
LARGEST_UNNAMED = 300_000  # Characters.
CHOSEN_FILE, SIDE_MATTER, CHANGED_BEFORE, LEFT_BEHIND = 1.15, 0.4, 1.5, 0.6
HINT, EARLIER = 0.6, 0.35
CLOSE = 0.75  # Of the best score. Among such places the model chooses.
MOST_OFFERED = 4


def source_at(run: Run, path: str) -> Source:
    file = run.workspace.read(path)
    return Source(file.path, file.text, file.hash)


def named_paths(run: Run, words: str) -> list[str]:
    said = words_of(words)
    return [path for path in run.paths if "." in path and {path, PurePosixPath(path).name} & said]


def sources(run: Run, chosen: str | None, words: str) -> list[Source]:
    """The files that are searched. Where the user names or attaches some, only those."""
    attached = [each.path for each in run.history.requests[-1].references if not each.supporting]
    named = [path for path in [*attached, *named_paths(run, words)] if path in run.paths]
    paths = named or _likely_paths(run, words)
    found = []
    for path in dict.fromkeys([*([chosen] if chosen else []), *paths]):
        with suppress(WebideError):
            if path == chosen or not is_secret(path, run.workspace.root):
                source = source_at(run, path)
                is_wanted = path == chosen or path in named
                found += [source] if is_wanted or len(source.text) <= LARGEST_UNNAMED else []
    return found


def _likely_paths(run: Run, words: str) -> list[str]:
    visible = [path for path in run.paths if not path.startswith(".") and language(path)]
    if len(visible) <= FEW_FILES or not run.settings.code_index:
        return visible[:FEW_FILES]
    run.memory.code.scan(PATIENCE_SECONDS)
    return [hit.path for hit in run.memory.code.search(words, INDEXED_FILES)]


def query(run: Run, words: str, hint: str) -> dict[str, float]:
    """The last request counts a little, so that "make it bigger" still finds its thing."""
    earlier = [ask.text for ask in run.history.requests[-2:-1]]
    for path in named_paths(run, " ".join([words, *earlier])):
        name = PurePosixPath(path).name
        words, *earlier = (text.replace(name, " ") for text in [words, *earlier])
    sorts = ranking.with_sorts(words).removeprefix(words)
    return ranking.query_of(
        (words, 1.0), (hint, HINT), (sorts, HINT), *((text, EARLIER) for text in earlier)
    )


def places(
    run: Run, files: Sequence[Source], chosen: str | None, wanted: Callable[[Piece], bool]
) -> list[Place]:
    """Every wanted piece of the files, with its prior as its score."""
    found = []
    for source in files:
        is_side_matter = is_test_file(source.path) or is_prose(source.path)
        prior = CHOSEN_FILE if source.path == chosen else 1.0
        prior *= SIDE_MATTER if is_side_matter and len(files) > 1 else 1.0
        # Naming another file of the same kind, the model has moved on from the last change.
        has_moved_on = source.path != chosen and language(chosen or "") == language(source.path)
        changed = _changed_lines(run, source)
        again = LEFT_BEHIND if has_moved_on else CHANGED_BEFORE
        for piece in filter(wanted, pieces_of(source.path, source.text)):
            found.append(
                Place(source, piece, prior * (1.0 if changed.isdisjoint(piece.span) else again))
            )
    return found


def _changed_lines(run: Run, source: Source) -> set[int]:
    """Those that the conversation's last change touched, if the file is still as it left it."""
    steps = (each for each in reversed(run.history.entries) if isinstance(each, Step))
    change = next((s.outcome.change for s in steps if s.outcome and s.outcome.change), None)
    if not change or change.hash != source.hash or not change.previous_hash:
        return set()
    return {line - 1 for first, last in change.changed_ranges for line in range(first, last + 1)}


def chosen_first(run: Run, ranked: list[Place], words: str) -> list[Place]:
    """Where a few separate places match about equally well, the model chooses among them."""
    close: dict[str, Place] = {}
    for place in ranked:
        is_apart = not any(overlap(place, each) for each in close.values())
        if place.score >= CLOSE * ranked[0].score and is_apart and len(close) < MOST_OFFERED:
            close.setdefault(title(place), place)
    if len(close) < 2:
        return ranked
    choice = choice_among(run, list(close.values()), words)
    return [choice, *(each for each in ranked if each is not choice)]


def choice_among(run: Run, offered: Sequence[Place], words: str) -> Place:
    titled: dict[str, Place] = {}
    for place in offered:
        name = title(place)
        titled[f"{name} in {place.path}" if name in titled else name] = place
    fits = run.budget.within(run.budget.window // 12)
    shown = {name: _gist(place, fits) for name, place in titled.items()}
    return titled[chosen_title(run, shown, words)]


def chosen_title(run: Run, gists: dict[str, str], words: str) -> str:
    """A server without grammars may answer with none of them. The first is then taken."""
    said = task_prompt.choose(run, "place", list(gists), "Place:", places=gists, task=words)
    return said if said in gists else next(iter(gists))


def overlap(one: Place, other: Place) -> bool:
    return one.path == other.path and not set(one.span).isdisjoint(other.span)


def title(place: Place) -> str:
    piece = place.piece
    name = piece.name if piece.kind in ("function", "class", "rule") else ""
    return one_line(name or piece.label or (piece.children and piece.name) or place.text, 50)


def _gist(place: Place, fits: Callable[[str], bool]) -> str:
    text = one_line(f"a test fails here: {place.failure}" if place.failure else place.text, 160)
    return text[: most(len(text), lambda size: fits(text[:size]))]


def pointed_at(run: Run, *, supporting: bool = False) -> list[Place]:
    """The lines that the user selected, picked or sent with an error."""
    found = []
    for reference in run.history.requests[-1].references:
        if reference.supporting == supporting and reference.lines:
            with suppress(WebideError):  # The user was told when the references were given.
                source = source_at(run, reference.path)
                span = _span_now(run, reference, source)
                if span and privacy.may_show(run, source.path):
                    same = (p for p in pieces_of(source.path, source.text) if p.span == span)
                    piece = next(same, Piece(span, "statement"))
                    found.append(Place(source, piece, 1.0, reference.evidence))
    return found


def _span_now(run: Run, reference: Reference, source: Source) -> range:
    """Lines move when the file is edited between the request and a resumed run."""
    assert reference.lines
    start, stop = max(0, min(reference.lines) - 1), max(0, *reference.lines)
    for given in run.history.given_since_request:
        if given.source == attachments.SOURCE and (version := given.versions.get(source.path)):
            hunks = diff(split_lines(run.workspace.version_text(version)), source.lines)
            growth = [(h, (h.new_end - h.new_start) - (h.old_end - h.old_start)) for h in hunks]
            start, stop = (
                start + sum(size for hunk, size in growth if hunk.old_end <= start),
                stop + sum(size for hunk, size in growth if hunk.old_start < stop),
            )
    return range(len(source.lines))[start : max(start, stop)]


def widened(place: Place) -> Place | None:
    parent = place.piece.parent
    return replace(place, piece=parent) if parent else None
