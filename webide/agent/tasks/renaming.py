"""A rename needs no writing: the model gives the two names."""

import re
from contextlib import suppress

from webide.agent.run import Run
from webide.agent.tasks import locate
from webide.agent.tasks.task import Candidate, Source, Task, only
from webide.agent.tasks.writing import Brief
from webide.code.connection import NoAnswer
from webide.code.navigation import defined_at, whole_word
from webide.code.positions import Edit, Position, edited, position_at
from webide.code.rename import checked_edits, planned
from webide.core.errors import Conflict, Refused, WebideError
from webide.files.secrets import is_secret
from webide.outlines.pieces import Piece, is_program, pieces_of

MOST_FILES = 200
SECONDS = 30
_FILLERS = {"all", "in", "of", "the"}
_BUILT_IN_METHODS = {name for kind in (dict, list, set, str) for name in dir(kind)}


def rename(brief: Brief, chosen: Source, old: str, new: str) -> Task | None:
    """None where no file has that name, and the change is then written like any other."""
    old = _name_meant(brief, chosen, old, new)
    word = whole_word(old)
    programs = _programs_holding(brief.run, word)
    homes = [each for each in programs if _definitions(each, old)]
    # Where several files define the name, it is the one that the model's file has or imports.
    homes = [each for each in homes if each.path == chosen.path] or [
        each for each in homes if len(homes) == 1 or _imports(chosen, [each])
    ]
    renamed = None
    if homes:
        if taken := [each.path for each in homes if _definitions(each, new)]:
            raise WebideError(f"{old} was not renamed: {taken[0]} has a {new} already.")
        is_distinct = re.search(r"_|[a-z][A-Z]", old)
        users = [each for each in programs if is_distinct or _imports(each, homes)]
        files, pattern = list(dict.fromkeys([*homes, *users])), _uses(old, homes)
        with suppress(NoAnswer, Conflict, Refused):
            renamed = _by_server(brief.run, homes, programs, files, pattern, old, new)
    else:
        searched = locate.sources(brief.run, chosen.path, brief.words)
        texts = [each for each in searched if not is_program(each.path)]
        files = [chosen] if is_program(chosen.path) else texts
        pattern = re.compile(f"(){word.pattern}")
    renamed = renamed or {
        each: pattern.sub(lambda found: found[1] + new, each.text) for each in files
    }
    if not (changed := {each: text for each, text in renamed.items() if text != each.text}):
        return None
    candidate = Candidate(changed, f"Renamed {old} to {new}")
    return Task(brief.head, brief.words, 1, only(candidate))


def _name_meant(brief: Brief, chosen: Source, old: str, new: str) -> str:
    """The model may put words around the old name, or say only "the function".

    The request then locates it.
    """
    said = re.findall(r"[\w$]+", old)
    if len(said) < 2 or not new.isidentifier():
        return old
    files = locate.sources(brief.run, chosen.path, brief.words)
    programs = [each for each in files if is_program(each.path)]
    places = locate.places(brief.run, programs, chosen.path, lambda piece: piece.kind in said)
    if not places and not any(old in each.text for each in files):
        places = locate.places(brief.run, programs, chosen.path, lambda piece: piece.name in said)
        # In "total in main", the function is only where a local name is.
        others = set(said) - _FILLERS - {each.piece.name for each in places}
        places = [each for each in places if others.isdisjoint(re.findall(r"[\w$]+", each.text))]
    for words in (said, re.findall(r"[\w$]+", brief.words)):
        named = {each.piece.name: each for each in places if each.piece.name in set(words) - {new}}
        if len(named) > 1:
            return locate.choice_among(brief.run, [*named.values()], brief.words).piece.name
        if named:
            return next(iter(named))
    return old


def _by_server(
    run: Run,
    homes: list[Source],
    programs: list[Source],
    files: list[Source],
    pattern: re.Pattern[str],
    old: str,
    new: str,
) -> dict[Source, str] | None:
    """The server's rename, and the pattern's where the server cannot tell what a name means.

    It cannot in comments, in templates, or after a value of unknown type.
    """
    root, texts = run.workspace.root, {each.path: each.text for each in programs}
    pieces = [(home, piece) for home in homes for piece in _definitions(home, old)]
    edits: dict[str, set[Edit]] = {each.path: set() for each in programs}
    kind = run.language_servers.kind_for(homes[0].path)
    with run.language_servers.seeing(homes[0].path, texts, SECONDS) as server:
        for home, piece in pieces:
            plan = planned(server, run.workspace, home.path, _name_of(home, piece), new)
            if home.path not in plan or plan.keys() - texts.keys():
                return None
            for path, found in plan.items():
                edits[path] |= set(checked_edits(path, texts[path], found, old))
        # Methods of one name may stand in for each other, so only a library's is another.
        kin = {each.path for each in files} if any(piece.parent for _, piece in pieces) else set()
        for each in files:
            for start in (found.end(1) for found in pattern.finditer(each.text)):
                if any(edit.start <= start < edit.end for edit in edits[each.path]):
                    continue
                is_served = run.language_servers.kind_for(each.path) == kind
                position = position_at(each.text, start)
                meant = defined_at(server, root, each.path, position) if is_served else []
                if all(place.path in kin for place in meant):
                    edits[each.path].add(Edit(start, start + len(old), new))
    return {
        each: edited(each.text, edits[each.path]) for each in dict.fromkeys([*files, *programs])
    }


def _name_of(home: Source, piece: Piece) -> Position:
    """Comments and decorators above a definition may hold its name too."""
    start = len("".join(home.lines[: piece.span.start]))
    defining = re.compile(rf"(?m)^(?![ \t]*[#@/*]).*?(?<![\w$])({re.escape(piece.name)})(?![\w$])")
    found = defining.search(home.text, start)
    return position_at(home.text, found.start(1) if found else start)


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
