"""Keeps llama.cpp's errors, so that a failure can name its cause. The rest is dropped."""

import ctypes
from collections import deque

import llama_cpp as llama

LOG_LEVEL_ERROR = 4

_errors: deque[str] = deque(maxlen=3)


@llama.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_errors(level: int, text: bytes, _: ctypes.c_void_p) -> None:
    if level == LOG_LEVEL_ERROR:
        _errors.append(text.decode(errors="replace").strip())


def listen() -> None:
    llama.llama_log_set(_keep_errors, ctypes.c_void_p(0))
    _errors.clear()


def cause() -> str:
    """The first error since this was last asked."""
    first = _errors[0] if _errors else "llama.cpp gave no reason"
    _errors.clear()
    return first
