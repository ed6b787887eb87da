"""Bytes as text, and changed text as bytes again. Unchanged lines keep their exact bytes."""

import codecs
import re
from dataclasses import dataclass
from functools import cached_property

from webide.core.errors import WebideError
from webide.workspace.lines import Hunk, line_at, split_lines, with_lf

_BOM = "\ufeff"
_ENDING = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class Decoded:
    raw: str  # With the file's own line endings.
    encoding: str
    bom: str

    @cached_property
    def text(self) -> str:
        return with_lf(self.raw)


def decode(path: str, data: bytes) -> Decoded:
    encoding = _encoding(data)
    try:
        whole = data.decode(encoding)
    except UnicodeDecodeError:
        whole = None
    if whole is None or "\0" in whole:
        raise WebideError(f"{path} is a binary file, not text.")
    bom = _BOM if whole.startswith(_BOM) else ""
    return Decoded(whole[len(bom) :], encoding, bom)


def _encoding(data: bytes) -> str:
    """A codec that treats a byte order mark as a character, so that the mark is kept as it was."""
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=False,  # It would name plain ASCII cp1252.
        compat_names=False,
    )["encoding"]
    if found in ("utf-16", "utf-32"):
        return found + ("-le" if data.startswith(codecs.BOM_LE) else "-be")
    # chardet names nothing for a coloured log, or for text that starts like an image ("BMI").
    return "utf-8" if found in (None, "ascii", "utf-8-sig") else str(found)


def encode(path: str, text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        raise WebideError(
            f"{path} was not saved: its encoding, {encoding}, cannot hold "
            f"{text[error.start]!r} (line {line_at(text, error.start)})."
        ) from None


def encode_like(path: str, old: Decoded, text: str, hunks: list[Hunk]) -> bytes:
    """`text`, which differs from `old.text` by `hunks`, in the form that the old file had."""
    if "\r" in old.raw:
        endings = _new_endings(_ENDING.findall(old.raw), hunks)
        text = _with_endings(split_lines(text), endings)
    return encode(path, old.bom + text, old.encoding)


def _new_endings(old: list[str], hunks: list[Hunk]) -> list[str]:
    """A changed line takes the ending of the line it replaces; an added one, of the line above."""
    old = [*old, old[-1]]  # For a last line that had none.
    endings: list[str] = []
    done = 0
    for hunk in hunks:
        endings += old[done : hunk.old_start]
        nearest = max(hunk.old_end - 1, 0)
        added = range(hunk.new_end - hunk.new_start)
        endings += [old[min(hunk.old_start + offset, nearest)] for offset in added]
        done = hunk.old_end
    return endings + old[done:]


def _with_endings(lines: list[str], endings: list[str]) -> str:
    pieces = [""]
    for line, ending in zip(lines, endings, strict=False):
        piece = line.replace("\n", ending)
        # A lone CR and then an empty line's LF would read back as a single CRLF.
        pieces.append("\r\n" if piece == "\n" and pieces[-1].endswith("\r") else piece)
    return "".join(pieces)
