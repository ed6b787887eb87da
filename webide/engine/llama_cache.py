"""One llama.cpp context, through the low-level bindings."""

import ctypes
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import llama_cpp as llama
import numpy as np
import psutil
from numpy.typing import NDArray

from webide.core.backend import Request
from webide.core.errors import ContextLost, OutOfMemory
from webide.engine import llama_log
from webide.engine.llama_sampler import LlamaSampler
from webide.engine.llama_vocabulary import Vocabulary
from webide.engine.runtime import Restore

DECODE_ABORTED = 2
LIFTED = 1  # The sequence that holds a tail while the text before it is replaced.
LARGEST_STORED = 2**30
FILES_KEPT = 2


class LlamaCache:
    def __init__(
        self,
        model: llama.llama_model_p,
        vocabulary: Vocabulary,
        parameters: llama.llama_context_params,
        window: int,
        threads: Callable[[], tuple[int, int]],
    ) -> None:
        """`threads` says how many to write with now, and how many to read with."""
        self.window = window
        self.threads = threads
        self._model = model
        self._vocabulary = vocabulary
        self._parameters = parameters
        self._sliding_window = 0 if parameters.swa_full else llama.llama_model_n_swa(model)
        self._context: llama.llama_context_p | None = None
        self._open()
        self._batch = llama.llama_batch_init(parameters.n_batch, 0, 1)

    def _open(self) -> llama.llama_context_p:
        if not self._context:
            self._context = llama.llama_init_from_model(self._model, self._parameters)
        if not self._context:
            raise OutOfMemory(
                f"Cannot give the model a window of {self.window:,} tokens ({llama_log.cause()}). "
                "Try a smaller --context."
            )
        return self._context

    @property
    def _memory(self) -> llama.llama_memory_t:
        memory: llama.llama_memory_t | None = llama.llama_get_memory(self._open())
        assert memory
        return memory

    def _length(self, sequence: int) -> int:
        return int(llama.llama_memory_seq_pos_max(self._memory, sequence)) + 1

    def read(self, sequence: int, tokens: Sequence[int], interrupted: Callable[[], bool]) -> bool:
        # The callback runs Python at every graph node, so generation does without it.
        callback = llama.ggml_abort_callback(lambda _: interrupted())
        llama.llama_set_abort_callback(self._open(), callback, ctypes.c_void_p(0))
        try:
            return self._decode({sequence: tokens}, all_logits=False)
        finally:
            nothing = llama.ggml_abort_callback()
            llama.llama_set_abort_callback(self._open(), nothing, ctypes.c_void_p(0))

    def advance(self, batch: Mapping[int, Sequence[int]]) -> None:
        self._decode(batch, all_logits=True)

    def _decode(self, sequences: Mapping[int, Sequence[int]], all_logits: bool) -> bool:
        context, batch, count = self._open(), self._batch, 0
        llama.llama_set_n_threads(context, *self.threads())
        for sequence, tokens in sequences.items():
            for position, token in enumerate(tokens, self._length(sequence)):
                batch.token[count], batch.pos[count] = token, position
                batch.n_seq_id[count], batch.seq_id[count][0] = 1, sequence
                batch.logits[count] = all_logits
                count += 1
        batch.logits[count - 1], batch.n_tokens = True, count
        status: int = llama.llama_decode(context, batch)
        if status != 0:
            cause = llama_log.cause()
            if status != DECODE_ABORTED:
                raise ContextLost(f"The model failed to compute ({cause}).")
        return status == 0

    def wait(self) -> None:
        """A GPU may still be computing when `advance` returns."""
        llama.llama_synchronize(self._open())

    def truncate(self, sequence: int, length: int) -> int:
        memory, held = self._memory, self._length(sequence)
        if length >= held:
            return held
        oldest = llama.llama_memory_seq_pos_min(memory, sequence)
        forgotten = self._sliding_window and oldest > max(0, length - self._sliding_window)
        if not forgotten and llama.llama_memory_seq_rm(memory, sequence, length, -1):
            return length
        llama.llama_memory_seq_rm(memory, sequence, -1, -1)  # Recurrent models cannot drop a tail.
        return 0

    def sampler(self, request: Request, prompt: Sequence[int], first_bytes: bytes) -> LlamaSampler:
        return LlamaSampler(self._logits, self._vocabulary, request, prompt, first_bytes)

    def likeliest(self, row: int, count: int) -> list[tuple[int, float]]:
        logits = self._logits(row)
        chances = np.exp(logits - logits.max())
        total, vocabulary = chances.sum(), self._vocabulary
        return [
            (token, float(chances[token] / total))
            for token in np.argpartition(logits, -count)[-count:].tolist()
            if token not in vocabulary.endings and token not in vocabulary.control
        ]

    def _logits(self, row: int) -> NDArray[np.float32]:
        pointer = llama.llama_get_logits_ith(self._open(), row)
        return np.ctypeslib.as_array(pointer, (self._vocabulary.size,))

    def save(self, sequence: int) -> Restore:
        length = self._length(sequence)
        size = llama.llama_state_seq_get_size(self._open(), sequence)
        if not length or size > psutil.virtual_memory().available // 2:
            return lambda into: self.truncate(into, 0)
        memory = np.empty(size, np.uint8)  # Unlike a ctypes array, it is not zeroed first.
        state = np.ctypeslib.as_ctypes(memory)
        llama.llama_state_seq_get_data(self._open(), state, size, sequence)

        def restore(into: int) -> int:
            self.truncate(into, 0)
            restored = llama.llama_state_seq_set_data(self._open(), state, size, into)
            return length if restored else self.truncate(into, 0)

        return restore

    def lift(self, start: int, to: int) -> bool:
        memory = self._memory
        has_spare = self._parameters.kv_unified and self._parameters.n_seq_max > LIFTED
        if not (has_spare and llama.llama_memory_can_shift(memory)) or self._sliding_window:
            return False
        llama.llama_memory_seq_cp(memory, 0, LIFTED, start, -1)
        llama.llama_memory_seq_rm(memory, 0, start, -1)
        llama.llama_memory_seq_add(memory, LIFTED, start, -1, to - start)
        return True

    def put_back(self, keep: bool) -> None:
        if keep:
            llama.llama_memory_seq_cp(self._memory, LIFTED, 0, -1, -1)
        llama.llama_memory_seq_rm(self._memory, LIFTED, -1, -1)

    def store(self, path: Path, tokens: Sequence[int]) -> None:
        if llama.llama_state_seq_get_size(self._open(), 0) > LARGEST_STORED:
            return
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime, reverse=True)[FILES_KEPT:]:
            old.unlink()
        draft = path.with_suffix(f".{os.getpid()}")
        array = (llama.llama_token * len(tokens))(*tokens)
        if llama.llama_state_seq_save_file(self._open(), os.fsencode(draft), 0, array, len(tokens)):
            draft.replace(path)
        draft.unlink(missing_ok=True)

    def fetch(self, path: Path) -> list[int]:
        tokens, count = (llama.llama_token * self.window)(), ctypes.c_size_t()
        size = llama.llama_state_seq_load_file(
            self._open(), os.fsencode(path), 0, tokens, self.window, ctypes.byref(count)
        )
        if size and count.value == self._length(0):
            return list(tokens[: count.value])
        llama_log.cause()
        self.truncate(0, 0)
        return []

    def rebuild(self) -> None:
        """The new context is opened at its first use."""
        context, self._context = self._context, None
        if context:
            llama.llama_free(context)

    def close(self) -> None:
        self.rebuild()
        llama.llama_batch_free(self._batch)
