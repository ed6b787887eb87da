"""The `Backend` over any dialect: it keeps the window, and says why each pass ended."""

import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from threading import Event
from typing import cast

from webide.core.backend import Completion, Listener, Prompt, Request, StopReason
from webide.core.errors import WebideError
from webide.engine.server.connection import unexpected_answers
from webide.engine.server.dialect import Chunk, Dialect, Served


class ServerBackend:
    def __init__(self, dialect: Dialect, served: Served) -> None:
        self.served = served
        url = dialect.connection.url
        address = f"{served.cloud} (through {url})" if served.cloud else url
        self.info = replace(served.info, address=address)
        self._dialect = dialect
        self._url = url
        self._closed = False
        self._wanted_by: list[Request] = []  # The passes that background ones give way to.
        self._count_text = lru_cache(512)(dialect.count_text)
        self._count_prompt = lru_cache(32)(dialect.count_prompt)

    def count_text(self, text: str) -> int:
        self._require_open()
        with unexpected_answers(self._url):
            return self._count_text(text)

    def count_prompt(self, prompt: Prompt) -> int:
        self._require_open()
        with unexpected_answers(self._url):
            return self._count_prompt(prompt)

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        started, size = time.monotonic(), self.count_prompt(request.prompt)
        if (room := self.info.window - size) <= 0:
            return Completion("window", size, 0, 0, 0.0)
        self._wanted_by += [request] * (not request.background)
        try:
            with unexpected_answers(self._url):
                fitted = replace(request, max_tokens=min(request.max_tokens, room))
                reason, evaluated, generated = self._pass(fitted, listener, cancel)
        finally:
            if not request.background:
                self._wanted_by.remove(request)
        if reason == "limit" and room <= request.max_tokens:
            reason = "window"
        evaluated = size if evaluated is None else evaluated
        return Completion(reason, size, evaluated, generated, time.monotonic() - started)

    def warm(self, prompt: Prompt) -> None:
        """A server may be shared, so it is asked for nothing that is not needed."""

    def close(self) -> None:
        self._closed = True
        self._dialect.connection.close()

    def _pass(
        self, request: Request, listener: Listener, cancel: Event
    ) -> tuple[StopReason, int | None, int]:
        def stopped() -> bool:
            return self._closed or cancel.is_set() or bool(request.background and self._wanted_by)

        cut, evaluated, generated = None, None, 0
        chunks = cast(Generator[Chunk, None, None], self._dialect.stream(request, stopped))
        with closing(chunks):
            while not stopped() and (chunk := next(chunks, None)):
                cut = cut if chunk.cut is None else chunk.cut
                evaluated = evaluated if chunk.evaluated is None else chunk.evaluated
                generated = chunk.generated or generated + bool(chunk.text)
                if chunk.reading:
                    listener.on_reading(*chunk.reading)
                # A chunk may hold several tokens, and a listener may stop at a line's end.
                if any(map(listener.on_text, chunk.text.splitlines(keepends=True))):
                    return "complete", evaluated, generated
        if cut is None and not stopped():
            raise WebideError(f"{self._url} hung up in the middle of an answer.")
        return "cancelled" if cut is None else "limit" if cut else "ended", evaluated, generated

    def _require_open(self) -> None:
        if self._closed:
            raise WebideError("The model was unloaded.")
