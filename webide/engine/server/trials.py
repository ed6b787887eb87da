"""Finds what a chat route can do by trying it. Servers ignore what they lack, and do not say so."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event

from webide.core.backend import Message, Prompt, Request, Sampling
from webide.core.errors import WebideError
from webide.core.grammar import literal
from webide.engine.server.connection import Rejected, Stopped
from webide.engine.server.dialect import MOST_LANES, Chunks
from webide.engine.server.drafts import Chat, OpenTurn

Send = Callable[[Chat, Request, Stopped], Chunks]

_SAYING = "The quick brown fox jumps over the"
_NUMBERS = "1\n2\n3\n4\n5\n6\n"
_UNLIKELY = "7 herons"
_COUNT = Message("user", "Count from 1 to 100, one number on each line.")
_GREEDY = Sampling(temperature=0)
# Above 0, since a server may overlook the other settings of a greedy request.
_SAMPLED = Sampling(temperature=0.5, top_p=0.9)


def thinks(send: Send) -> bool:
    """Whether an answer starts with a thought. Raises `Rejected` if there is no answer."""
    request = Request(Prompt(()), 4, _SAMPLED, must_continue=True)
    chunks = list(send(Chat((_COUNT,)), request, bool))
    if all(chunk.cut is None for chunk in chunks):
        raise Rejected("The server took a request, and ended it without an answer.")
    return any(chunk.is_thought for chunk in chunks)


def open_turn(send: Send, ways: Iterable[str]) -> OpenTurn | None:
    """A new turn would start the saying again, and never with a space."""
    ask = Message("user", f"Repeat this sentence: {_SAYING} lazy dog.")
    for way in ways:
        said = _said(send, Chat((ask, Message("assistant", _SAYING)), way), 2)
        if said.startswith(f"{_SAYING} l"):  # Too long to be the model's two tokens.
            # An echo of white space could not be told from the model's own, so none is sent.
            return OpenTurn(way, echoes=True, trims=True)
        if said.startswith(" l"):
            listing = Chat((_COUNT, Message("assistant", _NUMBERS)), way)
            return OpenTurn(way, trims=_said(send, listing, 1).startswith("\n"))
    return None


def obeys_grammar(send: Send) -> bool:
    grammar = f"root ::= {literal(_UNLIKELY)}"
    said = _said(send, Chat((_COUNT,)), len(_UNLIKELY), grammar)
    return said == _UNLIKELY


def lanes(send: Send) -> int:
    """How many answers, all asked for at once, have begun when the first of them ends."""
    ended, begun = Event(), set[int]()

    def listen(number: int) -> None:
        chunks = send(Chat((_COUNT,)), Request(Prompt(()), 24, _GREEDY), ended.is_set)
        with suppress(WebideError), closing(chunks):
            for chunk in chunks:
                if chunk.cut is not None:
                    ended.set()
                if ended.is_set():
                    return
                if chunk.text or chunk.is_thought:
                    begun.add(number)

    with ThreadPoolExecutor(MOST_LANES) as pool:
        list(pool.map(listen, range(MOST_LANES)))
    return len(begun) or 1


def _said(send: Send, chat: Chat, tokens: int, grammar: str | None = None) -> str:
    with suppress(Rejected):
        chunks = send(chat, Request(Prompt(()), tokens, _GREEDY, grammar), bool)
        return "".join(chunk.text for chunk in chunks)
    return ""
