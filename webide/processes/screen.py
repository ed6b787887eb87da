"""What a terminal would show of a command's output, with all that scrolled off its top."""

import re
from contextlib import suppress

import pyte

from webide.workspace.tracebacks import TERMINAL_CODE, without_codes

MAX_EMULATED_CHARACTERS = 100_000  # The last ones. The emulator is slow, and errors come last.
_ROWS = 50
_MOST_COLUMNS = 1_000

_PIECES = re.compile(f"({TERMINAL_CODE.pattern})")


class _Screen(pyte.Screen):
    def __init__(self, columns: int) -> None:
        super().__init__(columns, _ROWS)
        self.scrolled: list[str] = []

    def linefeed(self) -> None:
        super().linefeed()
        self.carriage_return()  # A terminal's driver adds it.

    def index(self) -> None:
        if self.cursor.y == self.lines - 1:
            self.scrolled.append(self.row(0))
        super().index()

    def draw(self, data: str) -> None:
        # pyte drops what follows a character without width, such as the mark in an emoji.
        for piece in [data] if data.isascii() else data:
            super().draw(piece)

    def row(self, number: int) -> str:
        cells = self.buffer[number]
        return "".join(cells[x].data for x in range(max(cells, default=-1) + 1)).rstrip()


def as_shown(text: str) -> str:
    """Lines that were written over or erased appear once, as they were left."""
    if not TERMINAL_CODE.search(text):
        return text
    cut = max(len(text) - MAX_EMULATED_CHARACTERS, 0)
    cut = cut and (text.find("\n", cut, cut + _MOST_COLUMNS) + 1 or cut)
    earlier = (line.rstrip("\r").rpartition("\r")[2] for line in text[:cut].split("\n"))
    before = without_codes("\n".join(earlier))
    return before + "\n" * (not before.endswith("\n") and bool(before)) + _emulated(text[cut:])


def _emulated(text: str) -> str:
    # Wide enough that lines do not wrap, since the command did not know of any width.
    lines = re.split(r"[\r\n]|\x1b\[\d*G", text)
    widest = max(len(line.expandtabs().encode()) for line in lines)
    screen = _Screen(min(widest + 80, _MOST_COLUMNS))
    stream = pyte.Stream(screen)
    for piece in _PIECES.split(text):
        if piece == "\x1b":  # It starts no code, and must not swallow the text after it.
            continue
        with suppress(TypeError, UnboundLocalError):  # A code with arguments that pyte lacks.
            stream.feed(piece)
    rows = [screen.row(number) for number in range(_ROWS)]
    while len(rows) > screen.cursor.y + 1 and not rows[-1]:
        rows.pop()
    return "\n".join([*screen.scrolled, *rows])
