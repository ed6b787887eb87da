"""A call as the model wrote it, and the lines that start one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from webide.core.call_syntax import REPLY, Head
from webide.core.errors import WebideError
from webide.tools.registry import TOOLS, checked_arguments
from webide.tools.syntax import unquoted

OUT_OF_ROOM = "The call ran out of room, and was not run."
_HEAD = re.compile(
    r" {0,3}(?P<marks>\*\*|#{1,4} )?action(?:\*\*)?:(?:\*\*)?[ \t]*"
    r"`?(?P<name>\w+)`?(?:\*\*)?:?(?P<argument>.*\n?)",
    re.IGNORECASE,
)
FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})([^`]*)")


@dataclass(frozen=True)
class Call:
    tool: str
    head: str  # The model's own text, up to the body.
    subject: str = ""
    arguments: Mapping[str, object] = field(default_factory=dict)
    fault: str = ""  # Why it cannot be run.
    body: str | None = None  # What there is so far of a reply, or of a raw body under the head.
    ends_turn: bool = False  # The model ended its turn after that much of the body.
    lead: str = ""  # The prose before it.
    tail: str = ""  # The prose after a turn's last call.
    follows: bool = False  # It is not the first of its turn.
    notice: str = ""  # For the model, about what else its turn held.
    is_shown: bool = False  # The user has seen its prose as it came.

    @property
    def is_whole_reply(self) -> bool:
        return self.tool == REPLY and self.ends_turn and bool((self.body or "").strip())


def head_in(line: str) -> tuple[str, str] | None:
    """The tool's name and the rest of the line. "Action: Restart it" is a sentence."""
    if not (found := _HEAD.fullmatch(line)):
        return None
    name, argument = found["name"], found["argument"]
    for mark in ("**", "`"):  # Markdown that opens before the name may close after the argument.
        if line.count(mark, 0, found.start("argument")) % 2:
            argument = argument.rstrip().removesuffix(mark) + "\n"
    is_a_name = name.islower() or bool(re.search("_|[a-z][A-Z]", name))
    if name.lower() in (*TOOLS, REPLY) and (is_a_name or not found["marks"]):
        return name.lower(), argument
    return (name, argument) if is_a_name and not found["marks"] else None


def call_of(head: Head) -> Call:
    """A small model's, which is all head."""
    if head.tool == REPLY:
        return Call(REPLY, head.text)
    call = replace(spelled_call(head.tool, head.text, head.argument), subject=head.argument)
    return replace(call, fault=OUT_OF_ROOM) if head.cut else call


def spelled_call(name: str, head: str, text: str) -> Call:
    """`text` is all that follows the name, but for a raw body."""
    text = text.strip()
    try:
        arguments = TOOLS[name].syntax.parse(text) if name in TOOLS else {}
    except WebideError as error:
        return Call(name, head, text, fault=str(error))
    if name in TOOLS and TOOLS[name].syntax.body:
        return Call(name, head, str(arguments["path"]), arguments)
    is_one_line = "\n" not in head.strip()
    return checked_call(name, head, arguments, unquoted(text) if is_one_line else "")


def checked_call(name: str, head: str, arguments: Mapping[str, object], subject: str = "") -> Call:
    fields = TOOLS[name].arguments.model_fields if name in TOOLS else {}
    first = arguments.get(next(iter(fields), ""))
    subject = subject or (first if isinstance(first, str) else "")
    try:
        checked_arguments(name, arguments)
    except WebideError as error:
        return Call(name, head, storable(subject), fault=storable(str(error)))
    return Call(name, head, subject, arguments)


def storable(text: str) -> str:
    """JSON can spell half of a character, which the log cannot hold."""
    return text.encode(errors="backslashreplace").decode()


def fence_after(line: str, fence: str) -> str:
    """The code fence that is open after this line of prose."""
    if not (found := FENCE.fullmatch(line)):
        return fence
    if not fence:
        return found[1]
    return "" if found[1].startswith(fence) and not found[2].strip() else fence
