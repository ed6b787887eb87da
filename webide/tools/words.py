"""Splits a call's line into words, which may be quoted."""

import json
import re
from typing import NamedTuple

from webide.core.errors import WebideError

_QUOTED = r""""(?:\\.|[^"\\])*+"|'[^']*+'|`[^`]*+`"""
_SLASHED = r"/(?:\\.|\[(?:\\.|[^\]\\])*+\]|[^/\\])++/[im]*"


class Word(NamedTuple):
    text: str
    mark: str = ""  # The quote or slash around it.

    @property
    def is_regex(self) -> bool:
        return self.mark == "/"


def words_in(line: str, *, slashes: bool = True, escapes: bool = True) -> list[Word]:
    """Double quotes hold a JSON string, other quotes raw text, and slashes a regular expression.

    Without `escapes`, double quotes are read as a shell reads them, which keeps `\\b` as it is.
    """
    marked = f"{_QUOTED}|{_SLASHED}" if slashes else _QUOTED
    found = re.findall(rf"({marked})(?!\S)|(\S+)", line)
    return [_word(quoted, bare, escapes) for quoted, bare in found]


def _word(marked: str, bare: str, escapes: bool) -> Word:
    if bare.startswith(("'", '"', "`")):
        raise WebideError(f"The quote at {bare[:40]} is not closed before a space or the end.")
    if marked.startswith("/"):
        source, _, flags = marked[1:].rpartition("/")
        return Word("(?i)" * ("i" in flags) + source, "/")
    if not marked.startswith('"'):
        return Word(bare or marked[1:-1], marked[:1])
    if not escapes:
        return Word(re.sub(r'\\(["\\])', r"\1", marked[1:-1]), '"')
    try:
        return Word(json.loads(marked, strict=False), '"')
    except ValueError:
        raise WebideError(
            f"{marked[:40]} is not a JSON string. Double each backslash, or use single quotes."
        ) from None
