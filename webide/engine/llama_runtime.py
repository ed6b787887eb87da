"""llama.cpp, through the low-level bindings: one model, one context, one sequence."""

import ctypes
import logging
import os
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import llama_cpp as llama
import psutil

from webide.core.backend import ModelInfo, Request
from webide.core.errors import WebideError
from webide.engine.llama_sampler import LlamaSampler
from webide.engine.llama_vocabulary import Vocabulary
from webide.engine.local_backend import READING_STEP
from webide.engine.threads import ThreadGovernor
from webide.settings import SMALLEST_WINDOW, Settings

# Past these, a full window takes too long to read again after a compaction.
DEFAULT_WINDOW_ON_CPU = 8192
DEFAULT_WINDOW_ON_GPU = 32768
LOG_LEVEL_ERROR = 4
DECODE_ABORTED = 2

_errors: deque[str] = deque(maxlen=3)


@llama.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_errors(level: int, text: bytes, _: ctypes.c_void_p) -> None:
    if level == LOG_LEVEL_ERROR:
        _errors.append(text.decode(errors="replace").strip())


def _failure(what: str, cure: str) -> WebideError:
    cause = _errors[0] if _errors else "llama.cpp gave no reason"
    _errors.clear()
    return WebideError(f"{what} ({cause}). {cure}")


class LlamaRuntime:
    def __init__(self, path: Path, name: str, settings: Settings) -> None:
        llama.llama_log_set(_keep_errors, ctypes.c_void_p(0))
        llama.llama_backend_init()
        _errors.clear()
        model = llama.llama_model_load_from_file(
            os.fsencode(path), llama.llama_model_default_params()
        )
        if not model:
            raise _failure(f"Cannot load {name}", "Choose another model, or fetch this one again.")
        self._model = model
        self._governor = ThreadGovernor(settings.threads)
        try:
            self._vocabulary = Vocabulary(model)
            self.info = ModelInfo(name, self._window(settings), llama.llama_model_n_params(model))
            self._context = self._open_context()
        except BaseException:
            llama.llama_model_free(model)
            raise
        self._memory = llama.llama_get_memory(self._context)
        stateful = llama.llama_model_is_recurrent(model) or llama.llama_model_is_hybrid(model)
        self.can_speculate = not stateful
        self.template = self._vocabulary.template
        self.tokenize = self._vocabulary.tokenize

    def _window(self, settings: Settings) -> int:
        model = self._model
        trained = max(llama.llama_model_n_ctx_train(model), SMALLEST_WINDOW)
        if settings.context:
            if settings.context > trained:
                logging.warning("The model's window is %d tokens at most; using that.", trained)
            return min(settings.context, trained)
        on_gpu = llama.llama_supports_gpu_offload()
        window = min(trained, DEFAULT_WINDOW_ON_GPU if on_gpu else DEFAULT_WINDOW_ON_CPU)
        head_size = llama.llama_model_n_embd(model) // max(1, llama.llama_model_n_head(model))
        heads = llama.llama_model_n_layer(model) * llama.llama_model_n_head_kv(model)
        bytes_per_token = heads * head_size * 2 * 2  # Keys and values, in 16 bits.
        spare = psutil.virtual_memory().available // 3
        while window // 2 >= SMALLEST_WINDOW and window * bytes_per_token > spare:
            window //= 2
        return window

    def _open_context(self) -> llama.llama_context_p:
        parameters = llama.llama_context_default_params()
        parameters.n_ctx = self.info.window
        parameters.n_batch = parameters.n_ubatch = READING_STEP
        parameters.n_threads = parameters.n_threads_batch = self._governor.most
        if not llama.llama_supports_gpu_offload():
            parameters.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED  # Slower on a CPU.
        context: llama.llama_context_p | None = llama.llama_init_from_model(self._model, parameters)
        if not context:
            raise _failure(
                f"Cannot give {self.info.name} a window of {self.info.window} tokens",
                "Try a smaller --context.",
            )
        return context

    def piece(self, token: int) -> bytes:
        return self._vocabulary.pieces[token]

    def read(self, tokens: Sequence[int], interrupted: Callable[[], bool]) -> bool:
        # The callback runs Python at every graph node, so generation does without it.
        callback = llama.ggml_abort_callback(lambda _: interrupted())
        llama.llama_set_abort_callback(self._context, callback, ctypes.c_void_p(0))
        try:
            return self._decode(tokens, all_logits=False)
        finally:
            nothing = llama.ggml_abort_callback()
            llama.llama_set_abort_callback(self._context, nothing, ctypes.c_void_p(0))

    def advance(self, tokens: Sequence[int]) -> None:
        self._decode(tokens, all_logits=True)

    def _decode(self, tokens: Sequence[int], all_logits: bool) -> bool:
        threads = self._governor.threads()
        if threads != llama.llama_n_threads(self._context):
            llama.llama_set_n_threads(self._context, threads, threads)
        array = (llama.llama_token * len(tokens))(*tokens)
        batch = llama.llama_batch_get_one(array, len(tokens))
        if all_logits:
            batch.logits = (ctypes.c_int8 * len(tokens))(*[1] * len(tokens))
        status: int = llama.llama_decode(self._context, batch)
        if status == DECODE_ABORTED:
            _errors.clear()
        elif status != 0:
            raise _failure("The model failed to compute", "Send the message again.")
        return status == 0

    def save(self) -> Callable[[], int]:
        context = self._context
        length: int = llama.llama_memory_seq_pos_max(self._memory, 0) + 1
        size = llama.llama_state_seq_get_size(context, 0)
        if not length or size > psutil.virtual_memory().available // 2:
            return lambda: self.truncate(0)
        state = (ctypes.c_uint8 * size)()
        llama.llama_state_seq_get_data(context, state, size, 0)

        def restore() -> int:
            self.truncate(0)
            restored = llama.llama_state_seq_set_data(context, state, size, 0)
            return length if restored else self.truncate(0)

        return restore

    def truncate(self, length: int) -> int:
        length = min(length, llama.llama_memory_seq_pos_max(self._memory, 0) + 1)
        if llama.llama_memory_seq_rm(self._memory, 0, length, -1):
            return length
        llama.llama_memory_clear(self._memory, True)  # Recurrent models cannot drop a tail.
        return 0

    def sampler(self, request: Request, prompt: Sequence[int], first_bytes: bytes) -> LlamaSampler:
        return LlamaSampler(self._context, self._vocabulary, request, prompt, first_bytes)

    def close(self) -> None:
        llama.llama_free(self._context)
        llama.llama_model_free(self._model)
