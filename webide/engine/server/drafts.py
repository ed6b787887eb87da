"""Puts a prompt to a chat route so that the answer goes on from its prefill, the draft.

A chat route promises only a new turn. Where it leaves a last assistant turn open, the draft is
sent as that. Elsewhere the model is asked to write the draft's end again, and to go on from there.
"""

from dataclasses import dataclass
from itertools import takewhile

from webide.core.backend import Message, Prompt
from webide.engine.chat_template import alternate
from webide.engine.thoughts import FORMATS

SHORT_DRAFT = 200  # Characters. Up to here all of it is written again.
LEAST_OVERLAP = 40


@dataclass(frozen=True)
class OpenTurn:
    """How a server treats a last assistant turn that it goes on from."""

    way: str
    echoes: bool = False  # Its answer starts with the turn.
    trims: bool = False  # It drops white space from the turn's end, so the model writes that again.


@dataclass(frozen=True)
class Chat:
    messages: tuple[Message, ...]
    way: str = ""  # How the last turn is left open, if it is.
    echo: str = ""  # What the server puts before the answer.
    again: str = ""  # The draft's end, which the model writes before anything new.

    @property
    def turns(self) -> list[dict[str, str]]:
        return [vars(each) for each in self.messages]


def chat_for(prompt: Prompt, open_turn: OpenTurn | None, has_grammars: bool) -> Chat:
    history, draft = [_uncuttable(each) for each in prompt.messages], prompt.prefill
    if not draft:
        return Chat(tuple(alternate(history)))
    if open_turn and draft.strip() and not _closes_a_thought(draft):
        sent = draft.rstrip() if open_turn.trims else draft
        messages = (*alternate(history), Message("assistant", sent))
        return Chat(messages, open_turn.way, sent * open_turn.echoes, draft[len(sent) :])
    end = _end_of(draft)
    if end != draft:
        history.append(_uncuttable(Message("assistant", draft)))
        history.append(Message("user", "Your answer was cut off. Go on with it."))
    if end != draft or not has_grammars:
        ask = f"Begin your answer with exactly this text, and go on from where it stops:\n\n{end}"
        history.append(Message("user", ask))
    return Chat(tuple(alternate(history)), again=end)


class Seam:
    """Passes on what an answer adds to the draft."""

    def __init__(self, chat: Chat) -> None:
        self._known, self._is_asked = chat.echo + chat.again, not chat.way
        self._held = ""

    @property
    def is_missing(self) -> bool:
        """The model was asked for the draft's end and has not written it, so nothing fits on."""
        return (
            self._is_asked and bool(self._known.strip()) and self._known.strip() not in self._held
        )

    def feed(self, text: str) -> str:
        if not self._known:
            return text
        self._held += text
        # A new turn may open a fence first, or start further back, and loses its indentation.
        known = (self._is_asked and self._known.lstrip()) or self._known
        start = self._held.find(known.rstrip()) if self._is_asked else 0
        if start < 0 or known.startswith(rest := self._held[start:]):
            return ""
        self._known = ""
        same = takewhile(lambda pair: pair[0] == pair[1], zip(known, rest, strict=False))
        return rest[len(list(same)) :]


def _end_of(draft: str) -> str:
    """Its last lines: enough of them that they stand nowhere else in it."""
    if len(draft) <= SHORT_DRAFT:
        return draft
    size = LEAST_OVERLAP
    while True:
        end = draft[draft.rfind("\n", 0, max(0, len(draft.rstrip()) - size)) + 1 :]
        if end == draft or draft.find(end.strip()) == draft.rfind(end.strip()):
            return end
        size *= 2


def _closes_a_thought(text: str) -> bool:
    return any(each.closer in text for each in FORMATS)


def _uncuttable(message: Message) -> Message:
    """Templates drop what stands before a thought's end, but only in an assistant's turn."""
    if message.role == "assistant" and _closes_a_thought(message.content):
        return Message("user", f"You answered:\n\n{message.content}")
    return message
