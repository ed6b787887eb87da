"""The code that a request may be about: a small project, a named file, or the best matches."""

from contextlib import suppress
from pathlib import PurePosixPath

from webide.agent import seen, task_prompt
from webide.agent.attachments import whole_file_key
from webide.agent.mentioned_files import named_file
from webide.agent.run import Run
from webide.agent.tasks import locate, ranking
from webide.agent.window import room_for_context
from webide.context.budget import most
from webide.context.passages import around, fenced, text_of
from webide.context.relevance import best_line
from webide.core.errors import WebideError
from webide.core.events import ContextGiven
from webide.core.history import Step
from webide.files.lines import split_lines
from webide.files.secrets import is_secret
from webide.memory.code_index import Hit
from webide.memory.rules import FILE_NAME

SOURCE = "code"
FEWEST_FILES = 4  # In a smaller project the names say enough to a model that is led.
MOST_FILES_SHOWN = 12
SNIPPETS = 3
MAPPED_FILES = 200
PATIENCE_SECONDS = 3.0  # For the index. A first scan of a large project goes on behind.
MOST_TOKENS = 3_000
MOST_TOKENS_OF_PIECES = 600


def orient(run: Run) -> None:
    try:
        _give_code(run)
    except WebideError as error:
        run.note_once("The code index cannot be used. Its file can be deleted.", str(error))


def _give_code(run: Run) -> None:
    ask = run.history.requests[-1]
    if ask.references or any(each.source == SOURCE for each in run.history.given_since_request):
        return
    if run.settings.code_index and not run.policy.writes_as_task and _give_project(run):
        return
    if path := named_file(ask.text, [path for path in run.paths if "." in path]):
        calls = (each.call for each in run.history.since_request if isinstance(each, Step))
        read = (call.subject for call in calls if call.tool == "read_file")
        if run.policy.writes_as_task and path not in read:
            _give_file(run, path)  # Or a small model describes a file that it has not seen.
        return
    fewest = FEWEST_FILES if run.policy.writes_as_task else 2
    if not run.settings.code_index or len(run.paths) < fewest:
        return
    if run.policy.writes_as_task:
        _give_pieces(run)
        return
    run.memory.code.scan(PATIENCE_SECONDS)
    if not (hits := run.memory.code.search(ask.text, SNIPPETS)):
        return
    room = min(MOST_TOKENS, run.budget.window // 5, room_for_context(run) * 2 // 3)
    known = run.history.keys_in_window
    mapped = "" if "map" in known else _map(run, hits, room // 3)
    room -= run.backend.count_text(mapped)
    snippets = {f"code:{hit}": _snippet(run, hit, room // len(hits)) for hit in hits}
    new = {key: text for key, text in {"map": mapped, **snippets}.items() if key not in known}
    if new := {key: text for key, text in new.items() if text}:
        title = f"Found code for the model in {', '.join(hit.path for hit in hits)}"
        text = "\n\n".join(new.values())
        run.commit(ContextGiven(source=SOURCE, title=title, text=text, keys=tuple(new)))


def _give_project(run: Run) -> bool:
    """Whole, if it is small. A model that has seen only the names quotes lines that it made up."""
    if not 1 < len(run.paths) <= MOST_FILES_SHOWN:
        return False
    # Rules reach the model by their own way, when they apply.
    files = [e for e in locate.sources(run, None, "") if PurePosixPath(e.path).name != FILE_NAME]
    new = [each for each in files if not seen.has_whole(run, each.hash) and each.text.strip()]
    text = "\n\n".join(f"{each.path}:\n{fenced(each.text.rstrip())}" for each in new)
    if not run.budget.within(min(MOST_TOKENS, room_for_context(run)))(text):
        return False
    if new:
        run.commit(
            ContextGiven(
                source=SOURCE,
                title=f"Showed the model {', '.join(each.path for each in new)}",
                text=text,
                keys=tuple(whole_file_key(each.hash) for each in new),
                versions={each.path: each.hash for each in new},
            )
        )
    return True


def _give_pieces(run: Run) -> None:
    """For a small model's answer. The question comes again, or it would be lost behind them."""
    question = task_prompt.short_request(run)
    files = locate.sources(run, None, question)
    pieces = locate.places(run, files, None, lambda p: not p.children and p.kind != "import")
    best = ranking.ranked(pieces, locate.query(run, question, ""))[:SNIPPETS]
    room = min(MOST_TOKENS_OF_PIECES, room_for_context(run) - run.backend.count_text(question))
    snippets = [
        _snippet(run, Hit(p.path, p.span.start + 1, p.span.stop), room // len(best), p.piece.name)
        for p in reversed(best)
    ]
    if any(snippets):
        title = f"Found code for the model in {', '.join(dict.fromkeys(p.path for p in best))}"
        text = "\n\n".join([*filter(None, snippets), question])
        run.commit(ContextGiven(source=SOURCE, title=title, text=text))


def _give_file(run: Run, path: str) -> None:
    lines = 0 if is_secret(path, run.workspace.root) else len(split_lines(run.peek(path)))
    if text := lines and _snippet(run, Hit(path, 1, lines), room_for_context(run) * 2 // 3):
        run.commit(ContextGiven(source=SOURCE, title=f"Showed the model {path}", text=text))


def _map(run: Run, hits: list[Hit], tokens: int) -> str:
    names = run.memory.code.names([hit.path for hit in hits], MAPPED_FILES)
    lines = ["Project map:", *(f"{p}: {defined}" if defined else p for p, defined in names.items())]
    count = most(len(lines), lambda n: run.budget.fits("\n".join(lines[:n]), tokens))
    return "\n".join(lines[:count]) if count > 1 else ""


def _snippet(run: Run, hit: Hit, tokens: int, name: str = "") -> str:
    with suppress(WebideError):
        lines = split_lines(run.workspace.peek(hit.path))
        within = range(len(lines))[hit.first - 1 : hit.last]
        request = run.history.requests[-1].text
        centre = within.start + (best_line(lines[within.start : within.stop], request) or 0)
        fits = run.budget.within(tokens - run.backend.count_text(hit.path) - 14)
        if span := around(lines, centre, within, fits):
            where = f"{name} in {hit.path}" if name else hit.path
            return f"{where}, from line {span.start + 1}:\n{fenced(text_of(lines, span).rstrip())}"
    return ""
