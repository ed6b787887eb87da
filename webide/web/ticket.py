"""A stand-in for the token in the command that opens a browser, which other users can read."""

import secrets
import time
from threading import Lock

from webide.web.access import same_secret

PREFIX = "once."  # No token holds a dot, so the page can tell the two apart.
LIFE_SECONDS = 120


class Ticket:
    """It can be exchanged for the token once, soon after it is issued."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._code = ""
        self._expires = 0.0

    def issue(self) -> str:
        with self._lock:
            self._code = PREFIX + secrets.token_urlsafe(32)
            self._expires = time.monotonic() + LIFE_SECONDS
            return self._code

    def redeem(self, offered: str) -> bool:
        with self._lock:
            valid = time.monotonic() < self._expires and same_secret(offered, self._code)
            if valid:
                self._expires = 0.0
            return valid
