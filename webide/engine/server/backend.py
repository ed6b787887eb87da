"""The `Backend` over any dialect: it keeps the window, and says why each pass ended."""

import re
import time
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from math import ceil
from threading import Event

from webide.core.backend import Completion, Listener, Prompt, Request, StopReason
from webide.core.errors import WebideError
from webide.engine.server.connection import Rejected, Stopped, unexpected_answers
from webide.engine.server.dialect import Dialect, Served
from webide.engine.server.lanes import Lanes

_TOO_LONG = re.compile(r"context[ _](length|size|window)|too long|too many tokens", re.IGNORECASE)
MARGIN_STEP = 1.25
MOST_MARGIN = 2.5  # With it, an estimate is a token for each byte, which no text passes.


class ServerBackend:
    def __init__(self, dialect: Dialect, served: Served) -> None:
        self.served = served
        url = dialect.connection.url
        address = f"{served.cloud} (through {url})" if served.cloud else url
        self.info = replace(served.info, address=address)
        self._dialect = dialect
        self._url = url
        self._closed = False
        self._lanes = Lanes(served.info.lanes, served.shared_tokens)
        self._wanted_by: list[Request] = []  # The passes that background ones give way to.
        self._margin = 1.0  # On every count. It grows when the server finds a prompt too long.
        self._count_text = lru_cache(512)(dialect.count_text)
        self._count_prompt = lru_cache(32)(dialect.count_prompt)

    def count_text(self, text: str) -> int:
        self._require_open()
        with unexpected_answers(self._url):
            return ceil(self._count_text(text) * self._margin)

    def count_prompt(self, prompt: Prompt) -> int:
        self._require_open()
        with unexpected_answers(self._url):
            return ceil(self._count_prompt(prompt) * self._margin)

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        def stopped() -> bool:
            return self._closed or cancel.is_set() or bool(request.background and self._wanted_by)

        self._wanted_by += [request] * (not request.background)
        try:
            with unexpected_answers(self._url):
                return self._within_the_real_window(request, listener, stopped)
        finally:
            if not request.background:
                self._wanted_by.remove(request)

    def warm(self, prompt: Prompt) -> None:
        """A server may be shared, so it is asked for nothing that is not needed."""

    def close(self) -> None:
        self._closed = True
        self._dialect.connection.close()

    def _within_the_real_window(
        self, request: Request, listener: Listener, stopped: Stopped
    ) -> Completion:
        before = self._margin
        while True:
            try:
                return self._fitted(request, listener, stopped)
            except Rejected as refusal:
                # An error in the middle of a stream has status 200, and its text has been heard.
                if refusal.status == 200 or not _TOO_LONG.search(str(refusal)):
                    raise
                if self._margin * MARGIN_STEP > MOST_MARGIN:
                    self._margin = before
                    raise WebideError(f"{refusal} Set a smaller window in Settings.") from None
                self._margin *= MARGIN_STEP

    def _fitted(self, request: Request, listener: Listener, stopped: Stopped) -> Completion:
        started, size = time.monotonic(), self.count_prompt(request.prompt)
        if (room := self.info.window - size) <= 0:
            return Completion("window", size, 0, 0, 0.0)
        fitted = replace(request, max_tokens=min(request.max_tokens, room))
        with self._lanes.taken(size + fitted.max_tokens, stopped):
            reason, evaluated, generated = self._pass(fitted, listener, stopped)
        if reason == "limit" and room <= request.max_tokens:
            reason = "window"
        evaluated = size if evaluated is None else evaluated
        return Completion(reason, size, evaluated, generated, time.monotonic() - started)

    def _pass(
        self, request: Request, listener: Listener, stopped: Stopped
    ) -> tuple[StopReason, int | None, int]:
        cut, evaluated, generated = None, None, 0
        with closing(self._dialect.stream(request, stopped)) as chunks:
            while not stopped() and (chunk := next(chunks, None)):
                cut = cut if chunk.cut is None else chunk.cut
                evaluated = evaluated if chunk.evaluated is None else chunk.evaluated
                generated = chunk.generated or generated + bool(chunk.text or chunk.calls)
                if chunk.reading:
                    listener.on_reading(*chunk.reading)
                # A chunk may hold several tokens, and a listener may stop at a line's end.
                pieces = [chunk.text] if chunk.is_indivisible else chunk.text.splitlines(True)
                if any(map(listener.on_text, pieces)):
                    return "complete", evaluated, generated
        if cut is None and not stopped():
            raise WebideError(f"{self._url} hung up in the middle of an answer.")
        return "cancelled" if cut is None else "limit" if cut else "ended", evaluated, generated

    def _require_open(self) -> None:
        if self._closed:
            raise WebideError("The model was unloaded.")
