"""The problems of a file and of the project: a language server's, above those of the parsers."""

import time
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from threading import Event

from webide.checks.syntax import check_syntax
from webide.code.catalog import extension
from webide.code.connection import NoAnswer, TooSlow
from webide.code.server import Diagnostic
from webide.code.servers import MAX_CHARACTERS, SECONDS, LanguageServers
from webide.core.errors import Cancelled, WebideError
from webide.core.record import Record

MOST_FILES = 5_000
MOST_PROBLEMS = 2_000
MOST_SECONDS = 120


class Survey(Record):
    problems: list[Diagnostic]
    extensions: set[str]  # Of the project's files, to tell which missing servers matter.
    limit: str = ""  # Why there may be more.


class Findings(Record):
    problems: list[Diagnostic]
    is_late: bool = False  # The server has yet to answer.


def of_file(
    servers: LanguageServers,
    path: str,
    texts: Mapping[str, str],
    seconds: float,
    *,
    awaits_push: bool = True,
) -> Findings:
    served, is_late, kind = [], False, servers.kind_for(path)
    if kind and kind.diagnoses and seconds:
        try:
            with servers.seeing(path, texts, seconds) as server:
                if awaits_push or server.answers_for_diagnostics:
                    served = server.diagnostics(path)
        except NoAnswer as error:
            is_late = isinstance(error, TooSlow)
    lines = {each.start["line"] for each in served if each.severity == "error"}
    parsed = [each for each in _parsed(path, texts[path]) if each.start["line"] not in lines]
    found = sorted([*served, *parsed], key=lambda each: each.start["line"])
    return Findings(problems=found, is_late=is_late)


def of_project(servers: LanguageServers, unsaved: Mapping[str, str], cancel: Event) -> Survey:
    paths, deadline = servers.workspace.walk(MOST_FILES), time.monotonic() + MOST_SECONDS
    limit = f"Only the first {MOST_FILES:,} files were checked." * (len(paths) >= MOST_FILES)
    found: list[Diagnostic] = []
    silent = set()
    for path in paths:
        if cancel.is_set():
            raise Cancelled("The project was closed.")
        if len(found) >= MOST_PROBLEMS or time.monotonic() > deadline:
            limit = f"The check stopped before {path}."
            break
        with suppress(WebideError, OSError):  # It is gone, or is no text.
            if (servers.workspace.root / path).stat().st_size > MAX_CHARACTERS:
                continue
            kind, texts = servers.kind_for(path), {path: servers.workspace.peek(path), **unsaved}
            seconds = 0 if kind in silent else SECONDS
            findings = of_file(servers, path, texts, seconds, awaits_push=False)
            found += findings.problems
            if kind and findings.is_late:
                silent.add(kind)
                limit = f"The language server for {kind.name} did not answer in time."
    return Survey(problems=found, extensions=set(map(extension, paths)), limit=limit)


@lru_cache(maxsize=2048)
def _parsed(path: str, text: str) -> list[Diagnostic]:
    return [
        Diagnostic(
            path=path, message=each.message, start={"line": (each.line or 1) - 1, "character": 0}
        )
        for each in check_syntax(path, text)
    ]
