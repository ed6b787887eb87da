"""Chooses the next token from llama.cpp's logits."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray

from webide.core.backend import Request
from webide.core.errors import WebideError
from webide.core.grammar import literal
from webide.engine.llama_vocabulary import Vocabulary

FEWEST_CANDIDATES = 40  # Tried against a grammar first.
CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])

DRY_BASE = 1.75
DRY_ALLOWED_LENGTH = 3
DRY_LOOKBACK = 2048
# Markup and layout repeat by nature, so only the runs of words between them are penalised.
DRY_BREAKERS = (b"\n", b"<", b">", b'"', b"`")


class LlamaSampler:
    def __init__(
        self,
        logits: Callable[[int], NDArray[np.float32]],
        vocabulary: Vocabulary,
        request: Request,
        prompt: Sequence[int],
        first_bytes: bytes,
    ) -> None:
        self._logits = logits
        self._candidates = max(FEWEST_CANDIDATES, request.sampling.top_k)
        self._in_thought = request.prompt.thinking
        self._vocabulary = vocabulary
        self._first_bytes = first_bytes
        self._may_end = not request.must_continue
        self._grammar = _compile(vocabulary, request.grammar, first_bytes)
        self._chain = llama.llama_sampler_chain_init(llama.llama_sampler_chain_default_params())
        sampling = request.sampling
        if sampling.repetition_penalty:
            self._add(_dry(vocabulary, sampling.repetition_penalty, prompt))
        self._add(llama.llama_sampler_init_top_k(sampling.top_k))
        self._add(llama.llama_sampler_init_top_p(sampling.top_p, 1))
        self._add(llama.llama_sampler_init_min_p(sampling.min_p, 1))
        self._add(llama.llama_sampler_init_temp(sampling.temperature))
        self._add(llama.llama_sampler_init_dist(sampling.seed))

    def next_token(self, row: int) -> int | None:
        logits = self._allowed_logits(row)
        likeliest = np.argpartition(logits, -self._candidates)[-self._candidates :]
        candidates = self._grammatical(logits, likeliest)
        if not len(candidates):
            # Matching the whole vocabulary against a grammar is slow, so it is the last resort.
            candidates = self._grammatical(logits, np.arange(len(logits)))
        if not len(candidates):
            return None
        token = int(candidates["id"][_apply(self._chain, candidates)])
        if token in self._vocabulary.endings or token in self._vocabulary.control:
            return None
        llama.llama_sampler_accept(self._chain, token)
        if self._grammar:
            llama.llama_sampler_accept(self._grammar, token)
        return token

    def forced(self, most: int) -> list[int]:
        if not self._grammar or (token := self._only_character(self._grammar)) is None:
            return []
        text, ahead = b"", llama.llama_sampler_clone(self._grammar)
        while token is not None and len(text) < 4 * most:
            text += self._vocabulary.pieces[token]
            llama.llama_sampler_accept(ahead, token)
            token = self._only_character(ahead)
        llama.llama_sampler_free(ahead)
        # The last token may run on into the text that is free.
        return self._vocabulary.tokenize_within(text.decode())[:-1][:most]

    def _only_character(self, grammar: llama.llama_sampler_p) -> int | None:
        candidates = np.zeros(len(self._vocabulary.characters), CANDIDATE)
        candidates["id"] = self._vocabulary.characters
        _apply(grammar, candidates)
        allowed = candidates["id"][np.isfinite(candidates["logit"])]
        return int(allowed[0]) if len(allowed) == 1 else None

    def close(self) -> None:
        llama.llama_sampler_free(self._chain)
        if self._grammar:
            llama.llama_sampler_free(self._grammar)

    def _add(self, stage: llama.llama_sampler_p) -> None:
        llama.llama_sampler_chain_add(self._chain, stage)

    def _allowed_logits(self, row: int) -> NDArray[np.float32]:
        logits = self._logits(row)
        if not self._in_thought:  # Some families end a thought with a control token.
            logits[self._vocabulary.unspeakable] = -np.inf
        if self._first_bytes:
            fitting = self._vocabulary.starting_with(self._first_bytes)
            kept = logits[fitting]
            logits[:] = -np.inf
            logits[fitting] = kept
            self._first_bytes = b""
        elif not self._may_end:
            logits[self._vocabulary.endings] = -np.inf
            self._may_end = True
        return logits

    def _grammatical(self, logits: NDArray[np.float32], ids: NDArray[np.intp]) -> NDArray[np.void]:
        candidates = np.zeros(len(ids), CANDIDATE)
        candidates["id"], candidates["logit"] = ids, logits[ids]
        if self._grammar:
            _apply(self._grammar, candidates)
        return np.compress(np.isfinite(candidates["logit"]), candidates)


def _dry(vocabulary: Vocabulary, strength: float, prompt: Sequence[int]) -> llama.llama_sampler_p:
    sampler: llama.llama_sampler_p = llama.llama_sampler_init_dry(
        vocabulary.pointer,
        strength,
        DRY_BASE,
        DRY_ALLOWED_LENGTH,
        DRY_LOOKBACK,
        (ctypes.c_char_p * len(DRY_BREAKERS))(*DRY_BREAKERS),
        len(DRY_BREAKERS),
    )
    for token in prompt[-DRY_LOOKBACK:]:
        llama.llama_sampler_accept(sampler, token)
    return sampler


def _compile(
    vocabulary: Vocabulary, grammar: str | None, first_bytes: bytes
) -> llama.llama_sampler_p | None:
    if grammar is None:
        return None
    source = f"healed-root ::= {literal(first_bytes.decode())} root\n{grammar}"
    sampler: llama.llama_sampler_p | None = llama.llama_sampler_init_grammar(
        vocabulary.pointer, source.encode(), b"healed-root"
    )
    if not sampler:
        raise WebideError("llama.cpp refused the grammar.")
    return sampler


def _apply(sampler: llama.llama_sampler_p, candidates: NDArray[np.void]) -> int:
    """Runs a sampler over the candidates, in place. Returns the index that it selected."""
    array = llama.llama_token_data_array(
        candidates.ctypes.data_as(llama.llama_token_data_p), len(candidates), -1, False
    )
    llama.llama_sampler_apply(sampler, ctypes.pointer(array))
    return int(array.selected)
