"""What a small model needs beside an error to mend it: the real names that the code may mean."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from rapidfuzz import fuzz

from webide.agent import steps
from webide.agent.guided import briefs
from webide.agent.guided.page_selectors import selectors_in_body
from webide.agent.run import Run
from webide.core.errors import WebideError
from webide.core.outcome import Problem
from webide.workspace.outline import outline

MAX_SEARCHED_PAGES = 20
MAX_SUGGESTIONS = 3
ALIKE = 70  # Percent.
_WORD = re.compile(r"[A-Za-z_$][\w$-]{2,60}")


def misspellings(run: Run, path: str, text: str, excerpt: str) -> dict[str, str]:
    """Words of the excerpt that nothing defines, each with the real name most like it."""
    defined = _defined_names(run, path, text)
    bare = {name.lstrip("#."): name for name in defined}
    likeness = {
        (word, name): fuzz.ratio(_plain(word), _plain(name))
        for word in list(dict.fromkeys(_WORD.findall(excerpt)))[:200]
        if word not in bare
        for name in bare
    }
    found: dict[str, str] = {}
    for word, name in sorted(likeness, key=likeness.__getitem__, reverse=True):
        # A word that is used all over the file is the language's own, or a local name.
        if likeness[word, name] < ALIKE or len(found) == MAX_SUGGESTIONS:
            break
        if text.count(word) - excerpt.count(word) <= 2:
            found.setdefault(word, bare[name])
    return found


def still_fails(run: Run, path: str, text: str, evidence: str) -> list[Problem]:
    """The page's script errors that the evidence holds too. Only those on loading are seen."""
    if not (evidence and steps.is_page(path)):
        return []
    message = evidence.strip().partition("\n")[0].rpartition("Error: ")[2]
    found = run.pages.check(path, text)
    return [each for each in found if each.kind == "script_error" and message in each.message]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _defined_names(run: Run, path: str, text: str) -> list[str]:
    kinds = ("function", "method", "class", "variable")
    names = [symbol.name for symbol in outline(path, text) if symbol.kind in kinds]
    pages = [text] if steps.is_page(path) else []
    if briefs.language(path) == "javascript":
        for page in list(filter(steps.is_page, run.paths))[:MAX_SEARCHED_PAGES]:
            with suppress(WebideError):
                if PurePosixPath(path).name in (markup := run.workspace.peek(page)):
                    pages.append(markup)
    return names + [name for page in pages for name in selectors_in_body(page) if name[0] in "#."]
