"""Waiting for what another thread or process does."""

import time


def until(answer, seconds=60):
    """The first true answer."""
    deadline = time.monotonic() + seconds
    while not (found := answer()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.02)
    return found
