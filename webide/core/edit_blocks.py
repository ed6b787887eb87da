"""The blocks of an edit: an opening line, the old text, a divider, the new text, a closing line."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from webide.core.call_syntax import EDIT_CLOSE, EDIT_DIVIDER, EDIT_OPEN
from webide.core.errors import WebideError
from webide.core.record import Record

USUAL_SIZE = 7
# From this size on, markers are long on purpose, and shorter ones are text.
LONG_SIZE = 10
USE_LONG_MARKERS = f"If the text itself holds such lines, make all three markers {LONG_SIZE} wide."

_OPENING = re.compile(r"(<{5,}|-{5,}) ?(?:OLD|SEARCH|ORIGINAL)\s*")
_CLOSING = re.compile(r"(>{5,}|\+{5,}) ?(?:NEW|REPLACE|UPDATED)\s*|(>{7,})\s*")
_OF_A_CONFLICT = re.compile(r"(<{7}|>{7}|\|{7})(?: .*)?\s*")
_BETWEEN_BLOCKS = re.compile(rf"^(?:{_CLOSING.pattern})(?:`{{3,}}.*\s*)*{_OPENING.pattern}^", re.M)


class Edit(Record):
    old: str
    new: str


@dataclass(frozen=True)
class Markers:
    size: int = USUAL_SIZE

    @classmethod
    def of(cls, opening: str) -> "Markers":
        found = _OPENING.fullmatch(opening)
        return cls(len(found[1])) if found and len(found[1]) >= LONG_SIZE else cls()

    def opens(self, line: str) -> bool:
        return self._is_wide_enough(_OPENING.fullmatch(line))

    def divides(self, line: str) -> bool:
        return line.rstrip() == "=" * self.size

    def closes(self, line: str) -> bool:
        return self._is_wide_enough(_CLOSING.fullmatch(line))

    def count_in(self, lines: list[str]) -> Counter[str]:
        """The lines that may be a marker gone astray, or what is left of a merge conflict."""
        is_usual = self.size == USUAL_SIZE
        return Counter(
            line.strip()
            for line in lines
            if self.opens(line)
            or self.divides(line)
            or self.closes(line)
            or (is_usual and _OF_A_CONFLICT.fullmatch(line))
        )

    def _is_wide_enough(self, found: re.Match[str] | None) -> bool:
        return bool(found and (self.size == USUAL_SIZE or len(found[1] or found[2]) >= self.size))


def is_quote(text: str, file: str) -> bool:
    """Whether these whole lines are in the file, whatever their indentation and trailing spaces."""
    return _squeezed(text) in _squeezed(file + "\n")


def _squeezed(text: str) -> str:
    return "\n".join(line.strip() for line in text.split("\n"))


def parse_block(block: str, file: str, markers: Markers) -> Edit:
    """A file may hold the divider itself, so `old` is the longest start that the file has."""
    lines = re.findall(r".*\n|.+", block)
    dividers = [number for number, line in enumerate(lines) if markers.divides(line)]
    if not dividers:
        raise WebideError(f"Put a line {'=' * markers.size} between OLD and NEW.")
    quoted = [at for at in dividers if is_quote("".join(lines[:at]), file)]
    at = quoted[-1] if quoted else dividers[0]
    old, new = "".join(lines[:at]), "".join(lines[at + 1 :])
    if at != dividers[-1] and (not quoted or is_quote(old + lines[at], file)):
        raise WebideError(
            f"It has several lines {lines[at].strip()}, and none of them ends a quote of the file. "
            f"Copy OLD exactly. {USE_LONG_MARKERS}"
        )
    if not quoted and any(map(markers.opens, lines[:at])):
        raise WebideError("A block was not closed before the next one.")
    if stray := markers.count_in(lines[at + 1 :]) - markers.count_in(lines[:at]):
        raise WebideError(f"NEW holds a line {next(iter(stray))}. {USE_LONG_MARKERS}")
    within_a_line = f"\n{old}" not in f"\n{file}" and old.removesuffix("\n") in file
    if new or within_a_line:  # Only whole lines, deleted, take their line break with them.
        old, new = old.removesuffix("\n"), new.removesuffix("\n")
    return Edit(old=old, new=new)


def spelled(edits: Sequence[Edit]) -> str:
    """As a body, which lacks the first opening line and the last closing one."""
    blocks = (f"{edit.old}\n{EDIT_DIVIDER}{edit.new}\n" for edit in edits)
    return f"{EDIT_CLOSE}\n{EDIT_OPEN}".join(blocks)


def rough_edits(body: str) -> list[Edit]:
    """For counting characters, where the file is not at hand."""
    blocks = _BETWEEN_BLOCKS.split(body)[:: _BETWEEN_BLOCKS.groups + 1]
    halves = (re.split(r"\n?^={7,} *\n", block, maxsplit=1, flags=re.M) for block in blocks)
    return [Edit(old=each[0], new="".join(each[1:]).removesuffix("\n")) for each in halves]
