"""Adds new code to a file without rewriting it.

Shown a whole file, a small model often copies it and inserts nothing. Shown only its names, it
writes the new piece well, and the place for that piece follows from the file's structure.
"""

import re
from textwrap import dedent, indent

from webide.agent import steps
from webide.agent.body_reader import BodyReader
from webide.agent.guided import briefs
from webide.agent.guided.page_selectors import selectors_in_body
from webide.agent.prompting import render_messages
from webide.agent.run import Doing, Run
from webide.agent.streaming import Overrun, Turn, stream_body
from webide.context.budget import most
from webide.core import events
from webide.core.backend import Prompt
from webide.core.history import Step
from webide.core.outcome import Problem
from webide.workspace.elements import Element, find_elements
from webide.workspace.outline import outline

MAX_OFFERED_REGIONS = 20
_REGIONS = ("header", "aside", "section", "form", "footer")
_IS_A_REGION = re.compile(rf"\s*<({'|'.join(_REGIONS)}|h1|nav|script|style)\b", re.IGNORECASE)
_OPENS_A_PAGE = re.compile(r"\s*<(h1|header|nav)\b", re.IGNORECASE)


def language_to_add(path: str, kind: str) -> str | None:
    """None when that kind of change cannot be made by adding to this file."""
    own = briefs.language(path)
    if kind == "CSS" and own in ("css", "html"):
        return "css"
    return own if kind == "new" else None


def add(run: Run, step: Step, old: str, task: str, language: str) -> None:
    """Ends the call, with the file saved or left as it was."""
    path = step.call.subject
    region = _region(run, old, task) if language == "html" else None
    if region and region.tag != "section":  # Or it would write another around the piece.
        task += f"\nThe <{region.tag}> exists. Write only the new part that goes inside it."
    problems: list[Problem] = []
    for attempt in range(briefs.MAX_ATTEMPTS - 1):
        if problems:
            briefs.reject(run, step, 0, f"Adding to {path} again", problems)
        turn = _turn(run, path, old, task, language, problems, attempt)
        try:
            stream_body(run, step, turn, BodyReader("```", lambda body: True))
        except Overrun:
            problems = [briefs.too_long(path)]
            continue
        if region and (content := _content_for(region, step.body)):
            at, before, piece, after = _inside(old, region, content)
        else:
            at, before, piece, after = placed(path, old, step.body, language)
        head, tail = old[:at] + before, after + old[at:]
        empty = [] if piece.strip() else [steps.unchanged(path)]
        problems = empty or _redefinitions(path, old, piece)
        if not (problems := problems or steps.new_problems(path, old, head + piece + tail)):
            run.commit(events.BodyCut(length=0))
            for text, by_model in ((head, False), (piece, True), (tail, False)):
                run.commit(events.BodyGrew(text=text, by_model=by_model))
            steps.execute(run, step, {"path": path, "content": step.body})
            steps.check_written(run, step)
            return
    steps.leave_as_it_was(run, path, problems)


def _redefinitions(path: str, old: str, piece: str) -> list[Problem]:
    """In a module, a second definition would silently take the place of the first."""
    if briefs.language(path) not in ("javascript", "python"):
        return []
    taken = {each.name for each in outline(path, old) if each.kind != "method"}
    return [
        Problem(path=path, kind="redefined", message=f"It has {each.name} already.")
        for each in outline(path, piece)
        if each.kind != "method" and each.name in taken
    ]


def placed(path: str, old: str, piece: str, language: str) -> tuple[int, str, str, str]:
    """Where the piece goes, and its text with what must come before and after it."""
    if not steps.is_page(path):
        main = re.search(r"^if __name__ ==", old, re.MULTILINE)
        gap = "\n\n" if language == "python" else "\n"
        if main:
            return main.start(), "", piece, gap
        return len(old), ("" if old.endswith("\n") else "\n") + gap, piece, ""
    if language == "css" and (end := _last(r"</style", old)) is not None:
        return _before(old, end, piece, deeper=True)  # The last rule wins the cascade.
    body = re.search(r"<body[^>]*>\n?", old, re.IGNORECASE)
    start = body.end() if body else 0
    if language == "css":
        return _last(r"</head", old) or start, "<style>\n", piece, "</style>\n"
    if _OPENS_A_PAGE.match(piece):
        return _before(old, start + len(old[start:]) - len(old[start:].lstrip(" \t")), piece)
    ending = re.compile(r"<footer|<script|</body|\Z", re.IGNORECASE).search(old, start)
    assert ending
    return _before(old, ending.start(), piece, deeper=ending[0].startswith("</"))


def _region(run: Run, old: str, task: str) -> Element | None:
    """The part of the page that the model names for the piece."""
    regions: dict[str, Element] = {}
    for each in find_elements(old):
        if each.tag in _REGIONS and len(regions) < MAX_OFFERED_REGIONS:
            regions.setdefault("#".join(filter(None, [each.tag, each.attributes.get("id")])), each)
    if not regions:
        return None
    named = briefs.choose(run, "region", [*regions, "body"], "Into:", regions=regions, task=task)
    return regions.get(named)


def _content_for(region: Element, piece: str) -> str | None:
    """None for a piece that stands alone. A page has one footer, so a second joins the first."""
    if not _IS_A_REGION.match(piece):
        return piece
    outer = next(iter(find_elements(piece)), None)
    if not outer or outer.tag != region.tag or outer.tag not in ("header", "footer"):
        return None
    inner = dedent(piece[outer.content_start : outer.content_end]).strip()
    return None if piece[outer.end :].strip() else f"{inner}\n"


def _inside(old: str, region: Element, piece: str) -> tuple[int, str, str, str]:
    """At its end, or in a form before the last button."""
    if region.tag == "form":
        for each in reversed(find_elements(old)):
            if each.tag == "button" and region.start < each.start < region.end:
                return _before(old, each.start, piece)
    return _before(old, region.content_end, indent(piece, "  "))


def _last(pattern: str, text: str) -> int | None:
    return max((found.start() for found in re.finditer(pattern, text, re.IGNORECASE)), default=None)


def _before(old: str, at: int, piece: str, deeper: bool = False) -> tuple[int, str, str, str]:
    """On lines of its own, indented like the line that holds `at`."""
    line = old.rfind("\n", 0, at) + 1
    if old[line:at].strip():
        return at, "\n", piece, ""
    return line, "", indent(piece, old[line:at] * (2 if deeper else 1)), ""


def _names(path: str, old: str) -> list[str]:
    symbols = outline(path, old)
    if not steps.is_page(path):
        return [symbol.name for symbol in symbols]
    # A new rule beats an old one only if it is as specific, so the old selector is offered instead.
    ruled = {s.name.split()[-1]: s.name for s in symbols if s.kind == "selector" and s.name}
    return [ruled.get(name, name) for name in selectors_in_body(old)]


def _turn(
    run: Run, path: str, old: str, task: str, language: str, problems: list[Problem], attempt: int
) -> Turn:
    names = list(dict.fromkeys(_names(path, old)))
    room = run.budget.window // 8
    count = most(len(names), lambda n: run.budget.fits(", ".join(names[:n]), room))
    values = {"path": path, "names": names[:count], "problems": problems[:2]}
    values["task"] = briefs.with_guidance(run, task)
    return Turn(
        Prompt(render_messages("addition", **values), f"```{language}\n"),
        [task],
        Doing("drafting", f"Adding to {path}"),
        briefs.temperature(attempt, 0.0),
        aside=True,
        max_tokens=run.settings.part_tokens // 2,
    )
