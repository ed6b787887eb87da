"""A loaded model's tokenizer and chat template."""

import ctypes
import os
from functools import lru_cache
from pathlib import Path

import llama_cpp as llama

from webide.engine.chat_template import CHATML, ChatTemplate

NOT_TEXT = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_UNKNOWN


def template_in(path: Path) -> ChatTemplate:
    """Read without the weights."""
    parameters = llama.llama_model_default_params()
    parameters.vocab_only = True
    model = llama.llama_model_load_from_file(os.fsencode(path), parameters)
    assert model
    try:
        return Vocabulary(model).template
    finally:
        llama.llama_model_free(model)


class Vocabulary:
    def __init__(self, model: llama.llama_model_p) -> None:
        pointer = llama.llama_model_get_vocab(model)
        assert pointer is not None
        self.pointer = pointer
        self.size = llama.llama_vocab_n_tokens(pointer)
        tokens = range(self.size)
        self.pieces = [self._spell(token) for token in tokens]
        self.endings = [token for token in tokens if llama.llama_vocab_is_eog(pointer, token)]
        control = [t for t in tokens if llama.llama_vocab_get_attr(pointer, t) & NOT_TEXT]
        self.control = set(control)
        self.unspeakable = sorted(self.control - set(self.endings))
        plain = (token for token in tokens if token not in self.control)
        single = {self.pieces[t]: t for t in plain if len(self.pieces[t]) == 1}
        self.characters = [token for piece, token in single.items() if b"\0" < piece < b"\x7f"]
        self._bos = llama.llama_vocab_bos(pointer)
        self.template = self._read_template(model, control)
        for token in control:
            self.pieces[token] = b"\xff%d\xff" % token  # No UTF-8 text holds this byte.
        self.starting_with = lru_cache(64)(self._starting_with)

    def tokenize(self, text: str) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (llama.llama_token * (len(data) + 4))()
        count = llama.llama_tokenize(
            self.pointer, data, len(data), tokens, len(tokens), False, True
        )
        return list(tokens[:count])

    def tokenize_within(self, text: str) -> list[int]:
        """As it is spelled in the middle of a text, where SentencePiece adds no space before it."""
        return self.tokenize("\x01" + text)[len(self.tokenize("\x01")) :]

    def _starting_with(self, prefix: bytes) -> list[int]:
        return [token for token, piece in enumerate(self.pieces) if piece.startswith(prefix)]

    def _spell(self, token: int, size: int = 64) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        length = llama.llama_token_to_piece(self.pointer, token, buffer, size, 0, True)
        return buffer.raw[:length] if length >= 0 else self._spell(token, -length)

    def _read_template(self, model: llama.llama_model_p, control: list[int]) -> ChatTemplate:
        def text(token: int) -> str:
            return self.pieces[token].decode(errors="replace") if token >= 0 else ""

        source = llama.llama_model_chat_template(model, None)
        marks = llama.llama_vocab_fim_pre, llama.llama_vocab_fim_suf, llama.llama_vocab_fim_mid
        before, after, middle = (text(mark(self.pointer)) for mark in marks)
        return ChatTemplate(
            source.decode() if source else CHATML,
            control_tokens=[text(token) for token in control],
            bos=text(self._bos),
            eos=text(llama.llama_vocab_eos(self.pointer)),
            add_bos=llama.llama_vocab_get_add_bos(self.pointer),
            fill_marks=(before, after, middle) if before and after and middle else None,
        )
