"""For a request that names no file: a map of the project, and the code that it may be about."""

from contextlib import suppress

from webide.agent.listing import named_file
from webide.agent.run import Run
from webide.agent.window import room_for_context
from webide.context.budget import most
from webide.context.passages import around, fenced, text_of
from webide.context.relevance import best_line
from webide.core.errors import WebideError
from webide.core.events import ContextGiven
from webide.memory.code_index import Hit
from webide.workspace.lines import split_lines

SOURCE = "code"
FEWEST_FILES = 4  # In a smaller project the names alone say enough.
SNIPPETS = 3
MAPPED_FILES = 200
PATIENCE_SECONDS = 3.0  # For the index. A first scan of a large project goes on behind.
MOST_TOKENS = 3_000
MOST_TOKENS_GUIDED = 360  # A small model loses the request behind more.


def orient(run: Run) -> None:
    try:
        _give_code(run)
    except WebideError as error:
        run.note_once("The code index cannot be used. Its file can be deleted.", str(error))


def _give_code(run: Run) -> None:
    ask = run.history.requests[-1]
    if not run.settings.code_index or ask.references or len(run.paths) < FEWEST_FILES:
        return
    if named_file(ask.text, [path for path in run.paths if "." in path]):
        return
    run.memory.code.scan(PATIENCE_SECONDS)
    if not (hits := run.memory.code.search(ask.text, SNIPPETS)):
        return
    cap = MOST_TOKENS_GUIDED if run.guided else MOST_TOKENS
    room = min(cap, run.budget.window // 5, room_for_context(run) * 2 // 3)
    known = run.history.keys_in_window
    mapped = "" if "map" in known else _map(run, hits, room // 3)
    room -= run.backend.count_text(mapped)
    snippets = {f"code:{hit}": _snippet(run, hit, room // len(hits)) for hit in hits}
    new = {key: text for key, text in {"map": mapped, **snippets}.items() if key not in known}
    if new := {key: text for key, text in new.items() if text}:
        title = f"Found code for the model in {', '.join(hit.path for hit in hits)}"
        text = "\n\n".join(new.values())
        run.commit(ContextGiven(source=SOURCE, title=title, text=text, keys=tuple(new)))


def _map(run: Run, hits: list[Hit], tokens: int) -> str:
    names = run.memory.code.names([hit.path for hit in hits], MAPPED_FILES)
    lines = ["Project map:", *(f"{p}: {defined}" if defined else p for p, defined in names.items())]
    count = most(len(lines), lambda n: run.budget.fits("\n".join(lines[:n]), tokens))
    return "\n".join(lines[:count]) if count > 1 else ""


def _snippet(run: Run, hit: Hit, tokens: int) -> str:
    with suppress(WebideError):
        lines = split_lines(run.workspace.peek(hit.path))
        within = range(len(lines))[hit.first - 1 : hit.last]
        request = run.history.requests[-1].text
        centre = within.start + (best_line(lines[within.start : within.stop], request) or 0)
        fits = run.budget.within(tokens - run.backend.count_text(hit.path) - 14)
        if span := around(lines, centre, within, fits):
            return (
                f"{hit.path}, from line {span.start + 1}:\n{fenced(text_of(lines, span).rstrip())}"
            )
    return ""
