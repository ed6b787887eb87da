"""Finds the one place that an edit means, and changes nothing outside it."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise

from rapidfuzz import fuzz, process

from webide.core.errors import WebideError
from webide.files.lines import diff, line_at, with_lf

NOT_FOUND = "`old` is not in"
_MAX_LISTED_MATCHES = 50
_MAX_NEAREST_LINES = 12
_COMPARED_CHARACTERS = 300
_BLANK = " \t"
_TAB_WIDTH = 4
# A unit may follow a number, as in 10px. Scripts that have no spaces have no such edges.
_NUMBER_OR_NAME = re.compile(r"\d+(?:\.\d+)*|[A-Za-z_]\w*", re.ASCII)


class NoMatch(WebideError):
    """The text to replace is not in the file."""


@dataclass(frozen=True)
class Edited:
    text: str
    line: int  # Where the match began.


def apply_edit(path: str, text: str, old: str, new: str) -> Edited:
    """Replaces `old`, matched exactly or else with any indentation and trailing spaces."""
    old, new = with_lf(old), with_lf(new)
    if not old:
        raise WebideError("`old` is empty. Give the text to replace, or use append_to_file.")
    if exact := _matches(re.escape(old), text):
        start, end = _only(path, text, exact)
        _require_whole_edges(path, text, (start, end), old, new)
        return Edited(text[:start] + new + text[end:], line_at(text, start))
    if not old.strip():
        raise WebideError(f"`old` is only white space, and is not in {path}. Nothing changed.")
    if loose := _loose_matches(text, old):
        start, end = _only(path, text, loose)
        _require_whole_edges(path, text, (start, end), old, new)
        return Edited(_replace_loosely(text, start, end, old, new), line_at(text, start))
    raise NoMatch(not_found(path, text, old))


def not_found(path: str, text: str, old: str) -> str:
    return f"{NOT_FOUND} {path}. Nothing changed.{_nearest(text, old)}"


def _matches(pattern: str, text: str) -> list[tuple[int, int]]:
    """Overlapping matches too: "aa" is in "aaa" twice."""
    found = re.finditer(f"(?=({pattern}))", text, re.MULTILINE)
    return [match.span(1) for match in islice(found, _MAX_LISTED_MATCHES + 1)]


def _only(path: str, text: str, spans: list[tuple[int, int]]) -> tuple[int, int]:
    if len(spans) == 1:
        return spans[0]
    lines = list(dict.fromkeys(line_at(text, start) for start, _ in spans[:_MAX_LISTED_MATCHES]))
    times = len(spans) if len(spans) <= _MAX_LISTED_MATCHES else f"over {_MAX_LISTED_MATCHES}"
    where = f"{'line' if len(lines) == 1 else 'lines'} {', '.join(map(str, lines))}"
    raise WebideError(
        f"`old` occurs {times} times in {path}, on {where}. Nothing changed.\n"
        "Add nearby text to `old` so that it matches once."
    )


def _require_whole_edges(path: str, text: str, span: tuple[int, int], old: str, new: str) -> None:
    """`RATE = 2` is not in `RATE = 25`: its writer saw another version, and would make 35 of it.

    A quote may stop short where the edit leaves it alone, and one word may be part of a name.
    """
    is_one_word = _NUMBER_OR_NAME.fullmatch(old)
    quoted, given = _NUMBER_OR_NAME.findall(old), _NUMBER_OR_NAME.findall(new)
    for at, edge in zip(span, (slice(1), slice(-1, None)), strict=True):
        words = _NUMBER_OR_NAME.finditer(text, text.rfind("\n", 0, at) + 1)
        word = next((each for each in words if each.end() > at), None)
        is_cut = word and word.start() < at and not (is_one_word and word[0].isidentifier())
        if is_cut and quoted[edge] != given[edge]:
            raise NoMatch(not_found(path, text, old))


def _loose_matches(text: str, old: str) -> list[tuple[int, int]]:
    """Whole lines if any match. Otherwise an edge of `old` may lie inside a line."""
    lines = _without_blank_edges(old, old)
    body = r"[ \t]*+\n[ \t]*+".join(re.escape(line.strip(_BLANK)) for line in lines)
    start, end = r"^[ \t]*+", r"[ \t]*+$"
    # White space at an edge of `old` rules out a match in mid-word, as of "x = 1" in "max = 10".
    inner = (start if old[0].isspace() else "") + body + (r"(?=\s|\Z)" if old[-1].isspace() else "")
    return _matches(start + body + end, text) or _matches(inner, text)


def _without_blank_edges(text: str, old: str) -> list[str]:
    """The lines of `text`, less as many blank ones at each end as `old` has there."""
    lines, old_lines = text.split("\n"), old.split("\n")
    for end in (0, -1):
        while not old_lines[end].strip(_BLANK):
            old_lines.pop(end)
            if lines and not lines[end].strip(_BLANK):
                lines.pop(end)
    return lines


def _replace_loosely(text: str, start: int, end: int, old: str, new: str) -> str:
    """Rewrites the matched lines. Those that the edit leaves alone keep their own bytes."""
    first = text.rfind("\n", 0, start) + 1
    last = len(text) if (found := text.find("\n", end)) < 0 else found
    before, after = text[first:start], text[end:last]
    old_lines, new_lines = _without_blank_edges(old, old), _without_blank_edges(new, old)
    if before.strip() or after.strip():
        # The match is part of a line: widen both sides of the edit to whole lines.
        new_lines = new_lines or [""]
        for lines in (old_lines, new_lines):
            lines[0] = before + lines[0].lstrip(_BLANK) if before.strip() else lines[0]
            lines[-1] = lines[-1].rstrip(_BLANK) + after if after.strip() else lines[-1]
    uses_tabs = re.search(r"^\t", text, re.MULTILINE) is not None
    merged = _merge(text[first:last].split("\n"), old_lines, new_lines, uses_tabs)
    if merged:
        return text[:first] + "\n".join(merged) + text[last:]
    return text[:first] + text[last + 1 :] if last < len(text) else text[: max(first - 1, 0)]


def _merge(real: list[str], old: list[str], new: list[str], uses_tabs: bool) -> list[str]:
    """`real` is `old` as the file has it. Returns `new` as the file would have it."""
    indents = _Indents(real, old, new, uses_tabs)
    merged: list[str] = []
    done = 0
    for hunk in diff([line.rstrip(_BLANK) for line in old], [line.rstrip(_BLANK) for line in new]):
        merged += real[done : hunk.old_start]
        for twin, line in enumerate(new[hunk.new_start : hunk.new_end], hunk.old_start):
            if not line.strip(_BLANK):
                merged.append("")
                continue
            trailing = _trailing(line)
            if twin < hunk.old_end and trailing == _trailing(old[twin]) and old[twin].strip():
                trailing = _trailing(real[twin])
            near = min(twin, hunk.old_end - 1)
            merged.append(indents.translate(_indent(line), near) + line.strip(_BLANK) + trailing)
        done = hunk.old_end
    return merged + real[done:]


class _Indents:
    """Turns the edit's indentation into the file's, going by the lines that they share."""

    def __init__(self, real: list[str], old: list[str], new: list[str], uses_tabs: bool) -> None:
        self._pairs = [
            (index, _width(_indent(given)), _indent(actual))
            for index, (given, actual) in enumerate(zip(old, real, strict=True))
            if given.strip(_BLANK)
        ]
        shown = "".join(actual for _, _, actual in self._pairs)
        self._tabs = "\t" in shown if shown else uses_tabs
        widths = sorted({0, *(_width(_indent(line)) for line in old + new if line.strip())})
        steps = [b - a for a, b in pairwise(widths) if b - a > 1]
        self._step = min([*steps, _TAB_WIDTH])

    def translate(self, indent: str, near: int) -> str:
        width = _width(indent)
        _, known, actual = min(
            self._pairs, key=lambda pair: (abs(pair[1] - width), abs(pair[0] - near))
        )
        if width == known:
            return actual
        if self._tabs:
            levels, spaces = divmod(width - known, self._step)
            return "\t" * (actual.count("\t") + levels) + " " * spaces
        return " " * (len(actual) + (width - known) * self._scale())

    def _scale(self) -> int:
        """2 when every indent in the file is twice the edit's, and so on."""
        points = {(given, len(actual)) for _, given, actual in self._pairs}
        fitting = (k for k in (2, 4) if all(actual == k * given for given, actual in points))
        return next(fitting, 1) if len(points) > 1 else 1


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(_BLANK))]


def _trailing(line: str) -> str:
    return line[len(line.rstrip(_BLANK)) :]


def _width(indent: str) -> int:
    return len(indent.expandtabs(_TAB_WIDTH))


def nearest_lines(text: str, old: str) -> range:
    """The indices of the lines that are most like `old`, which is not blank."""
    lines = text.removesuffix("\n").split("\n")
    wanted = _without_blank_edges(old, old)[:_MAX_NEAREST_LINES]
    short = [line.strip()[:_COMPARED_CHARACTERS] for line in lines]
    target = [line.strip()[:_COMPARED_CHARACTERS] for line in wanted]
    starts = {
        max(index - offset, 0)
        for offset, line in enumerate(target)
        for _, _, index in process.extract(line, short, scorer=fuzz.ratio, limit=3)
    }

    def likeness(start: int) -> float:
        return fuzz.ratio("\n".join(target), "\n".join(short[start : start + len(target)]))

    start = max(sorted(starts), key=likeness)
    return range(len(lines))[start : start + len(wanted)]


def _nearest(text: str, old: str) -> str:
    """Without numbers, so that the lines can be copied."""
    span = nearest_lines(text, old)
    start, shown = span.start, text.split("\n")[span.start : span.stop]
    if not "".join(shown).strip():
        return ""
    where = f"line is {start + 1}"
    if len(shown) > 1:
        where = f"lines are {start + 1}-{start + len(shown)}"
    return f" The nearest {where}:\n" + "\n".join(shown)
