"""How the model spells an action. A turn is one action: a head, then for some tools a raw body."""

import re
from dataclasses import dataclass

REPLY = "reply"
ACTION = "Action: "
REPLY_HEAD = f"{ACTION}{REPLY}\n"
DO = "Do: "  # The second line of an edit whose text is written aside.
EDIT_OPEN = "<<<<<<< OLD\n"
EDIT_DIVIDER = "=======\n"
EDIT_CLOSE = ">>>>>>> NEW"

_DIVIDER_LINE = re.compile(f"^{EDIT_DIVIDER}", re.MULTILINE)


_RELATIONS = {"move": "before|after", "swap": "and", "rename": "to"}


@dataclass(frozen=True)
class Operation:
    """Such as `remove the banner`, or `move prices before contact`."""

    verb: str = "change"
    what: str = ""
    relation: str = ""
    other: str = ""


@dataclass(frozen=True)
class Head:
    text: str
    cut: bool = False  # It ran out of room, so its argument may be only half there.

    @property
    def tool(self) -> str:
        return self._words[0]

    @property
    def argument(self) -> str:
        return self._words[2].strip()

    @property
    def operation(self) -> Operation:
        line = self.text.partition("\n")[2].strip()
        if not line.startswith(DO):
            return Operation()
        verb, _, what = line.removeprefix(DO).partition(" ")
        if verb not in _RELATIONS:
            return Operation(verb, what)
        return Operation(verb, *re.split(f" ({_RELATIONS[verb]}) ", what, maxsplit=1))

    @property
    def fence(self) -> str:
        line = self.text.partition("\n")[2]
        return "`" * max(3, len(line) - len(line.lstrip("`")))

    @property
    def _words(self) -> tuple[str, str, str]:
        return self.text.partition("\n")[0].removeprefix(ACTION).partition(" ")


def head_for(tool: str, argument: str) -> Head:
    return Head(f"{ACTION}{tool} {argument}")


@dataclass(frozen=True)
class Edit:
    old: str
    new: str


def parse_edit(body: str, file: str = "") -> Edit:
    """A file may hold the divider itself, so `old` is the longest start that the file has."""
    dividers = [found.start() for found in _DIVIDER_LINE.finditer(body)]
    real = [at for at in dividers if body[:at] in file + "\n"]
    split = real[-1] if real else dividers[0] if dividers else len(body)
    old, new = body[:split], body[split + len(EDIT_DIVIDER) :]
    within_a_line = f"\n{old}" not in f"\n{file}" and old.removesuffix("\n") in file
    if new or within_a_line:  # Only whole lines, deleted, take their line break with them.
        old, new = old.removesuffix("\n"), new.removesuffix("\n")
    return Edit(old, new)


def has_divider(body: str) -> bool:
    """Without one, an edit's body would read as the deletion of all that it quotes."""
    return bool(_DIVIDER_LINE.search(body))
