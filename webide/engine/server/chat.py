"""A server that takes messages and applies its own template. What it lacks is worked around."""

from abc import abstractmethod
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from math import ceil

from webide.core.backend import ModelInfo, Prompt, Request
from webide.core.errors import WebideError
from webide.engine.server import trials
from webide.engine.server.connection import Stopped
from webide.engine.server.dialect import Chunk, Chunks, Dialect, Served, grammar_after
from webide.engine.server.drafts import Chat, OpenTurn, Seam, chat_for
from webide.engine.server.tool_calls import calls_as_text

BYTES_A_TOKEN = 2.5  # Low even for code, so that an estimate errs towards a prompt that fits.
TURN_TOKENS = 8
OPENING_TOKENS = 32  # What a model may write before the draft's end, such as a fence.
THOUGHT_TOKENS = 4096

NO_GRAMMAR = "No grammars: the model must follow the format unaided, and is not led part by part."
NO_COUNTING = "Tokens are estimated, not counted, so about a third of the window goes unused."
NO_DRAFTS = (
    "It cannot go on from a draft. The model writes the draft's last lines again, "
    "which is slower, and {}."
)
NO_THINKING = "Thinking is turned off, and no ghost text is offered."
ALWAYS_THINKS = "The model thinks before every answer, unseen. Turn that off on the server."
SERVERS_TEMPLATE = (
    "The server applies the chat template, so a control token in a file may be read as one."
)


def estimate(text: str) -> int:
    return ceil(len(text.encode(errors="replace")) / BYTES_A_TOKEN)


class ChatDialect(Dialect):
    counts_tokens = False
    has_grammars = False
    _open_turn: OpenTurn | None = None

    @abstractmethod
    def send(self, chat: Chat, request: Request, stopped: Stopped) -> Chunks:
        """One request, with `chat` in the place of its prompt."""

    def try_out(self, info: ModelInfo, ways: Iterable[str], thinks: bool) -> Served:
        """`ways` might leave a turn open. The first that does is used."""
        self._window, self._thinks = info.window, thinks
        self._open_turn = trials.open_turn(self.send, ways)
        held = "a grammar holds it to them" if self.has_grammars else "a weak model may fail to"
        limits = {
            NO_GRAMMAR: not self.has_grammars,
            NO_DRAFTS.format(held): not self._open_turn,
            NO_COUNTING: not self.counts_tokens,
            ALWAYS_THINKS if thinks else NO_THINKING: True,
            SERVERS_TEMPLATE: True,
        }
        info = replace(info, has_grammars=self.has_grammars)
        return Served(self.kind, info, limits=tuple(filter(limits.get, limits)))

    def count_text(self, text: str) -> int:
        return estimate(text)

    def count_chat(self, chat: Chat) -> int:
        text = "".join(each.content for each in chat.messages)
        return self.count_text(text) + TURN_TOKENS * (len(chat.messages) + 1)

    def count_prompt(self, prompt: Prompt) -> int:
        chat = chat_for(prompt, self._open_turn, self.has_grammars)
        return self.count_chat(chat) + (self.count_text(chat.again) if chat.again else 0)

    def stream(self, request: Request, stopped: Stopped) -> Chunks:
        return calls_as_text(self._answer(request, stopped), request.prompt.prefill)

    def _answer(self, request: Request, stopped: Stopped) -> Chunks:
        chat = chat_for(request.prompt, self._open_turn, self.has_grammars)
        asked = replace(request, grammar=grammar_after(chat.again, request))
        if not (chat.again or chat.echo or self._thinks):
            return self.send(chat, asked, stopped)
        spare = len(chat.again.encode(errors="replace")) + THOUGHT_TOKENS * self._thinks
        if chat.again and not (chat.way or self.has_grammars):  # It may start from the top.
            spare += self.count_text(request.prompt.prefill) + OPENING_TOKENS
        most = min(request.max_tokens + spare, max(1, self._window - self.count_chat(chat)))
        chunks = self.send(chat, replace(asked, max_tokens=most), stopped)
        return self._new_text(chunks, Seam(chat), request.max_tokens)

    def _new_text(self, chunks: Chunks, seam: Seam, max_tokens: int) -> Chunks:
        """The server's limit and count include what is not new, so both are kept here."""
        pieces, has_called = 0, False
        with closing(chunks):
            for chunk in chunks:
                text, has_called = seam.feed(chunk.text), has_called or bool(chunk.calls)
                if chunk.cut is not None and seam.is_missing and not has_called:
                    raise WebideError(
                        f"{self.model} did not go on from its draft, and {self.connection.url} "
                        "cannot make it. Resume, or use another model or llama-server."
                    )
                yield replace(chunk, text=text, generated=None)
                if (pieces := pieces + bool(text)) >= max_tokens and chunk.cut is None:
                    yield Chunk(cut=True)
                    return
