"""A rename needs no writing: the model gives the two names."""

import re
from contextlib import suppress

from webide.agent.run import Run
from webide.agent.tasks import locate
from webide.agent.tasks.task import Candidate, Source, Task
from webide.agent.tasks.writing import Brief
from webide.core.errors import WebideError
from webide.workspace.pieces import Piece, is_program, pieces_of
from webide.workspace.secrets import is_secret

MOST_FILES = 200
_BUILT_IN_METHODS = {name for kind in (dict, list, set, str) for name in dir(kind)}


def rename(brief: Brief, chosen: Source, old: str, new: str) -> Task | None:
    """None where no file has that name, and the change is then written like any other."""
    word = re.compile(rf"(?<![\w$]){re.escape(old)}(?![\w$])")
    programs = _programs_holding(brief.run, word)
    homes = [each for each in programs if _definitions(each, old)]
    # Where several files define the name, it is the one that the model's file has or imports.
    homes = [each for each in homes if each.path == chosen.path] or [
        each for each in homes if len(homes) == 1 or _imports(chosen, [each])
    ]
    if homes:
        if taken := [each.path for each in homes if _definitions(each, new)]:
            raise WebideError(f"{old} was not renamed: {taken[0]} has a {new} already.")
        is_distinct = re.search(r"_|[a-z][A-Z]", old)
        users = [each for each in programs if is_distinct or _imports(each, homes)]
        files, pattern = list(dict.fromkeys([*homes, *users])), _uses(old, homes)
    else:
        searched = locate.sources(brief.run, chosen.path, brief.words)
        texts = [each for each in searched if not is_program(each.path)]
        files = [chosen] if is_program(chosen.path) else texts
        pattern = re.compile(f"(){word.pattern}")
    renamed = {each: pattern.sub(lambda found: found[1] + new, each.text) for each in files}
    if not (changed := {each: text for each, text in renamed.items() if text != each.text}):
        return None
    candidate = Candidate(changed, f"Renamed {old} to {new}")
    return Task(brief.head, brief.words, 1, lambda tried: iter([candidate]))


def _programs_holding(run: Run, word: re.Pattern[str]) -> list[Source]:
    found: list[Source] = []
    for path in filter(is_program, run.paths):
        if not is_secret(path, run.workspace.root) and word.search(run.peek(path)):
            with suppress(WebideError):
                found.append(locate.source_at(run, path))
    if len(found) > MOST_FILES:
        raise WebideError(
            f"That name is in over {MOST_FILES} files. Replace it in the search panel."
        )
    return found


def _definitions(source: Source, name: str) -> list[Piece]:
    return [piece for piece in pieces_of(source.path, source.text) if piece.name == name]


def _modules(homes: list[Source]) -> set[str]:
    return {part for home in homes for part in re.findall(r"\w+", home.path.rpartition(".")[0])}


def _imports(source: Source, homes: list[Source]) -> bool:
    lines = re.findall(r"(?m)^.*\b(?:import|require)\b.*$", source.text)
    return not _modules(homes).isdisjoint(re.findall(r"\w+", " ".join(lines)))


def _uses(name: str, homes: list[Source]) -> re.Pattern[str]:
    """Its first group is what stands before the name, and stays.

    `other.get` is not the function `get`, though `module.get` is. A key or a keyword argument that
    is spelled the same is data, but a string in a list, as in `__all__`, is the name.
    """
    is_method = any(piece.parent for home in homes for piece in _definitions(home, name))
    if not is_method:
        before = rf"(?:(?:{'|'.join(map(re.escape, _modules(homes)))})\.)*"
    elif name in _BUILT_IN_METHODS:
        before = r"def |self\.|this\."
    else:
        before = r"(?:[\w$]*\.)*"
    as_data = rf"""(?!["']\s*:)(?<![\w)\]}}]\[["']{re.escape(name)})(?!=[^=])"""
    return re.compile(rf"(?<![\w$.])({before}){re.escape(name)}(?![\w$]){as_data}")
