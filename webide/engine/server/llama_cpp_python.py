"""llama-cpp-python's server. It breaks off an answer as soon as it gets any other request."""

import re
from threading import Lock
from typing import Any

from webide.core.backend import Message, Request
from webide.engine.server.chat import estimate
from webide.engine.server.connection import LOAD_SECONDS, Rejected, Stopped
from webide.engine.server.dialect import Chunks, Served
from webide.engine.server.drafts import Chat
from webide.engine.server.openai import OpenAi

_TOO_LONG = "1 " * 2**18
_SHORTEST = Chat((Message("system", "Hi"), Message("user", "Hi")))


class LlamaCppPython(OpenAi):
    kind = "llama-cpp-python"
    known_lanes = 1

    def is_of_this_kind(self) -> bool:
        return any(each.get("owned_by") == "me" for each in self.listed.values())

    def open(self, model: str, window: int | None) -> Served:
        self._busy = Lock()
        self.connection.answer_seconds = LOAD_SECONDS
        served = super().open(model, window)
        # A stream that passes the window just breaks off, so the template's own text must count.
        real = self._complete(_SHORTEST)["usage"]["prompt_tokens"]
        self._preamble = max(0, real - super().count_chat(_SHORTEST))
        return served

    def window_of(self, model: str) -> int | None:
        """It names its window only in refusing a prompt, which it does before reading any."""
        try:
            self._complete(Chat((Message("user", _TOO_LONG),)))
        except Rejected as refusal:
            if named := re.search(r"context length is (\d+)", str(refusal)):
                return int(named[1])
        return None

    def tokens_in(self, text: str) -> int:
        if not (text and self._busy.acquire(blocking=False)):
            return estimate(text)
        try:
            body = {"model": self.model, "input": text}
            return int(self.connection.post("/extras/tokenize/count", body)["count"])
        finally:
            self._busy.release()

    def count_chat(self, chat: Chat) -> int:
        return super().count_chat(chat) + self._preamble

    def send(self, chat: Chat, request: Request, stopped: Stopped) -> Chunks:
        with self._busy:
            yield from super().send(chat, request, stopped)

    def _complete(self, chat: Chat) -> Any:
        body = {"model": self.model, "messages": chat.turns, "max_tokens": 1}
        return self.connection.post(f"{self.root}/chat/completions", body)
