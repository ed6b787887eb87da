"""Shrinks a GGUF with llama.cpp's quantizer. It takes over llama.cpp's log: use a child process."""

import ctypes
import re
from collections.abc import Callable
from pathlib import Path

import llama_cpp

from webide.core.errors import WebideError

# Under this size four bits cost a model much of its ability and save little memory.
_FOUR_BITS_FROM_PARAMETERS = 1_000_000_000
_BUFFER_BYTES = 128 * 2**20
_TENSOR_COUNTER = re.compile(r"\[\s*(\d+)/\s*(\d+)\]")


def quantize(
    source: Path, target: Path, parameters: int, on_progress: Callable[[float], None]
) -> None:
    last_line = ""

    def on_log(level: int, text: bytes, user_data: object) -> None:
        nonlocal last_line
        last_line = text.decode(errors="replace").strip()
        if counter := _TENSOR_COUNTER.match(last_line):
            on_progress((int(counter[1]) - 1) / int(counter[2]))

    options = llama_cpp.llama_model_quantize_default_params()
    options.max_buf_size = _BUFFER_BYTES
    options.ftype = (
        llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M
        if parameters >= _FOUR_BITS_FROM_PARAMETERS
        else llama_cpp.LLAMA_FTYPE_MOSTLY_Q8_0
    )
    callback = llama_cpp.llama_log_callback(on_log)
    llama_cpp.llama_log_set(callback, ctypes.c_void_p(0))
    failed = llama_cpp.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(options))
    # The callback is freed on return, and llama.cpp must not call it after that.
    llama_cpp.llama_log_set(ctypes.cast(0, llama_cpp.llama_log_callback), ctypes.c_void_p(0))
    if failed:
        raise WebideError(f"llama.cpp could not quantize the model: {last_line}")
