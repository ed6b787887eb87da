"""How a model spells a call of one tool: what follows `Action: NAME`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Example:
    """An exchange in the instructions. Each costs about 60 tokens of every prompt."""

    request: str
    call: str  # What follows the tool's name.
    result: str
    reply: str


@dataclass(frozen=True)
class Syntax:
    usage: str  # For the instructions, such as "PATH".
    # Gives the arguments of the text after the name. It may raise `WebideError`.
    parse: Callable[[str], Mapping[str, object]]
    # GBNF for that text, from its leading space on, with the rules of `agent/grammar.py`.
    grammar: str = '" " line'
    hint: str = ""  # It follows the description.
    advice: str = ""  # It follows the hint, from level 1 on.
    examples: tuple[Example, ...] = ()
    body: Literal["", "file", "edits"] = ""  # Raw text under the head, streamed into a file's card.
    # For a text of several lines: whether it needs more, and whether it takes the next one anyway.
    is_open: Callable[[str], bool] = lambda text: False
    takes: Callable[[str, str], bool] = lambda text, line: False


def unquoted(text: str) -> str:
    """Without the quotes or backticks around all of it."""
    text = text.strip()
    quote, inside = text[:1], text[1:-1]
    is_quoted = inside and quote in "`\"'" and text.endswith(quote) and quote not in inside
    return inside if is_quoted else text


def only_a_path(text: str) -> dict[str, object]:
    return {"path": unquoted(text)}
