"""The user's time-out. It counts only time in which the model neither reads nor writes."""

from threading import Event
from time import monotonic

from webide.core.backend import Listener


class Silence(Event):
    """Is set when the run is stopped, or has had no sign of life for too long."""

    def __init__(self, cancel: Event, seconds: int | None) -> None:
        super().__init__()
        self.timed_out = False
        self._cancel = cancel
        self._seconds = seconds
        self._last_sign = monotonic()

    def is_set(self) -> bool:
        if self._seconds and monotonic() - self._last_sign > self._seconds:
            self.timed_out = True
        return self.timed_out or self._cancel.is_set()

    def hearing(self, listener: Listener) -> Listener:
        """Starts the count again, for a pass that reports to the listener returned."""

        def on_text(text: str) -> bool:
            self._last_sign = monotonic()
            return listener.on_text(text)

        def on_reading(done: int, total: int) -> None:
            self._last_sign = monotonic()
            listener.on_reading(done, total)

        self._last_sign = monotonic()
        return Listener(on_text, on_reading)
