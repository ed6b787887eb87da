"""A Flask view and its template: which gets a new piece, and writing both as one attempt."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from webide.agent.tasks import locate, ranking, related
from webide.agent.tasks.task import Candidate, Source, whole_file
from webide.agent.tasks.writing import Brief
from webide.agent.verify.routes import app_module
from webide.context.passages import both_ends, fence_for
from webide.core.errors import WebideError
from webide.core.python_trees import parse_module
from webide.outlines.pieces import is_page, language, visible_text
from webide.tools.phrases import one_line

MOST_TEMPLATES = 3
MOST_COMPARED = 30
_MARKUP = ranking.stems("link button heading image logo picture paragraph footer header field")
_VIEW = ranking.stems("page route view handler endpoint")


def half_for(brief: Brief, chosen: Source, hint: str) -> Source:
    """The model has seen only the files' names, and its words for a new piece say more.

    A page starts with its view, and a link or a button goes into a template.
    """
    run, thing = brief.run, ranking.stems(re.split(r" (?:to|on|in|for|that) ", hint)[0])
    templates = [path for path in run.paths if is_page(path) and "/templates/" in f"/{path}"]
    if (
        not templates
        or locate.pointed_at(run)
        or chosen.path in locate.named_paths(run, brief.words)
    ):
        return chosen
    app, is_markup, is_view = app_module(run, {}), thing & _MARKUP, thing & _VIEW
    if app and chosen.path in templates and is_view and not is_markup:
        return locate.source_at(run, app)
    if chosen.path != app or is_view or not is_markup:
        return chosen
    pages = [whole_file(locate.source_at(run, path)) for path in templates[:MOST_COMPARED]]
    found = ranking.ranked(pages, locate.query(run, brief.words, hint))
    offered = [*dict.fromkeys(each.path for each in found + pages)][: locate.MOST_OFFERED]
    shown = {path: one_line(visible_text(run.peek(path)), 100) for path in offered}
    return locate.source_at(run, locate.chosen_title(run, shown, brief.words))


def with_templates(brief: Brief, candidate: Candidate) -> Candidate:
    run, source = brief.run, candidate.source
    if language(source.path) != "python" or not candidate.is_complete:
        return candidate
    views = dict(_views(candidate.text)).items() - dict(_views(source.text)).items()
    if not (views and (app := app_module(run, {source.path: candidate.text}))):
        return candidate
    known = [*run.paths, *(part.path for part in run.history.plan)]
    for name, view in sorted(views)[:MOST_TEMPLATES]:
        path = str(PurePosixPath(app).parent / "templates" / name)
        is_wanted = is_page(name) and not any(each.endswith(f"/{name}") for each in known)
        if candidate.is_complete and is_wanted and _is_free(brief, path):
            candidate = _with_template(brief, candidate, path, view)
    return candidate


def _is_free(brief: Brief, path: str) -> bool:
    workspace = brief.run.workspace
    try:
        return workspace.relative(path) == path and not workspace.current_hash(path)
    except WebideError:
        return False


def _views(text: str) -> Iterator[tuple[str, str]]:
    """Each template that the module renders by name, with the function that does."""
    with suppress(SyntaxError, ValueError, RecursionError):
        functions = (e for e in ast.walk(parse_module(text)) if isinstance(e, ast.FunctionDef))
        for function in functions if "render_template" in text else ():
            for node in ast.walk(function):
                match node:
                    case ast.Call(ast.Name("render_template"), [ast.Constant(str(name)), *_]):
                        yield name, ast.unparse(function)


def _with_template(brief: Brief, candidate: Candidate, path: str, view: str) -> Candidate:
    run, source = brief.run, candidate.source
    shown = both_ends(view, run.budget.within(run.budget.window // 5))
    folder = f"{PurePosixPath(path).parent}/"
    siblings = ((p, run.peek(p).strip()) for p in run.paths if p.startswith(folder) and is_page(p))
    fits = run.budget.within(run.budget.window // 8)
    modules = [each for each in related.files_for(run, source.path) if not is_page(each.path)]
    values = {"view": shown, "module": source.path, "related": modules}
    values["sibling"] = next((each for each in siblings if fits(each[1])), ())
    prompt = brief.prompt("template", path, values, fence=fence_for(shown))
    above, tokens = f"{candidate.text}\n# {path}\n", run.settings.part_tokens // 4
    text, is_complete = brief.write(source, prompt, tokens, 0.0, above=above)
    return replace(
        candidate,
        files={**candidate.files, Source(path): text},
        how=f"{candidate.how}, and wrote {path}",
        written=candidate.written + text,
        is_complete=is_complete,
    )
