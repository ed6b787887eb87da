"""Lets as many passes at a server as it works on at once. The others wait their turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import Condition

from webide.engine.server.connection import POLL_SECONDS, Stopped


class Lanes:
    def __init__(self, count: int, shared_tokens: int | None) -> None:
        self._count = count
        self._shared_tokens = shared_tokens or inf  # Overfilled, such a cache fails every pass.
        self._running: list[int] = []
        self._freed = Condition()

    @contextmanager
    def taken(self, tokens: int, stopped: Stopped) -> Iterator[None]:
        """Waits for a lane with room for that many tokens, or until the pass is stopped."""
        with self._freed:
            while not (self._has_room(tokens) or stopped()):
                self._freed.wait(POLL_SECONDS)
            self._running.append(tokens)
        try:
            yield
        finally:
            with self._freed:
                self._running.remove(tokens)
                self._freed.notify_all()

    def _has_room(self, tokens: int) -> bool:
        fits = sum(self._running) + tokens <= self._shared_tokens
        return not self._running or (fits and len(self._running) < self._count)
