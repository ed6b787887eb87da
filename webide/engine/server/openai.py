"""Any server with OpenAI's chat route. All that goes beyond that route is found by trying."""

import re
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from webide.core.backend import ModelInfo, Request
from webide.engine.server import trials
from webide.engine.server.chat import ChatDialect
from webide.engine.server.connection import UNREADABLE, Rejected, Stopped
from webide.engine.server.dialect import (
    UNKNOWN_SIZE,
    USUAL_WINDOW,
    Chunk,
    Chunks,
    Served,
    sampling_of,
)
from webide.engine.server.drafts import Chat

_WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length")
_LIMIT_FIELDS = ("max_tokens", "max_completion_tokens")
_GRAMMAR_FIELDS = ("grammar", "structured_outputs", "ebnf")  # llama.cpp's, vLLM's and SGLang's
_SAMPLING = ("temperature", "top_k", "top_p", "min_p", "seed")
_FIXED = {
    "repeat_penalty": 1,
    "stream_options": {"include_usage": True},
    "chat_template_kwargs": {"enable_thinking": False},
}
_OPTIONS = (*_SAMPLING, "min_tokens", *_FIXED)
_OPEN_TURNS: dict[str, dict[str, object]] = {
    "when asked": {"continue_final_message": True, "add_generation_prompt": False},
    "by itself": {},
}


class OpenAi(ChatDialect):
    kind = "OpenAI-compatible server"
    known_lanes: ClassVar[int | None] = None
    root = "/v1"
    _grammar_field = ""

    def models(self) -> list[str] | None:
        for root in ("/v1", ""):
            if (listed := self.connection.probe(f"{root}/models").get("data")) is not None:
                self.root = root
                self.listed: dict[str, Any] = {each["id"]: each for each in listed}
                return list(self.listed) if self.is_of_this_kind() else None
        return None

    def is_of_this_kind(self) -> bool:
        return True

    def window_of(self, model: str) -> int | None:
        entry = self.listed[model]
        sizes = [*map(entry.get, _WINDOW_FIELDS), (entry.get("meta") or {}).get("n_ctx")]
        return next((size for size in sizes if isinstance(size, int) and size > 0), None)

    def open(self, model: str, window: int | None) -> Served:
        self.model, most = model, self.window_of(model)
        thinks = self._find_options()
        self._find_grammar()
        self._find_counting()
        size = min(window or most or USUAL_WINDOW, most or window or USUAL_WINDOW)
        info = ModelInfo(
            model,
            size,
            _size_in(Path(model).name),
            lanes=self.known_lanes or trials.lanes(self.send),
        )
        served = self.try_out(info, _OPEN_TURNS, thinks)
        limits = list(served.limits)
        if refused := [name for name in _SAMPLING if name not in self._options]:
            limits.append(f"It refuses these sampling settings: {', '.join(refused)}.")
        if not (most or window):
            limits.append(f"It does not tell its window, so {size:,} is assumed. See Settings.")
        return replace(served, limits=tuple(limits))

    def tokens_in(self, text: str) -> int:
        """The server's own count, if it has a route for that."""
        body = {"model": self.model, "prompt": text, "add_special_tokens": False}
        return int(self.connection.post("/tokenize", body)["count"])

    def count_text(self, text: str) -> int:
        return self.tokens_in(text) if self.counts_tokens else super().count_text(text)

    def body_for(self, chat: Chat) -> dict[str, object]:
        fixed = {name: value for name, value in _FIXED.items() if name in self._options}
        return {
            "model": self.model,
            "messages": chat.turns,
            **fixed,
            **_OPEN_TURNS.get(chat.way, {}),
        }

    def send(self, chat: Chat, request: Request, stopped: Stopped) -> Chunks:
        wishes = sampling_of(request, "min_p") | {"min_tokens": int(request.must_continue)}
        body = self.body_for(chat) | {
            name: wishes[name] for name in wishes if name in self._options
        }
        body |= {self._limit_field: request.max_tokens, "stream": True}
        if request.grammar and (field := self._grammar_field):
            is_nested = field == "structured_outputs"
            body[field] = {"grammar": request.grammar} if is_nested else request.grammar
        events = self.connection.stream(f"{self.root}/chat/completions", body, stopped)
        with closing(events):
            yield from map(_chunk, events)

    def _find_options(self) -> bool:
        """One option that a server does not know can fail a request. Tells if the model thinks."""
        self._limit_field = _LIMIT_FIELDS[0]
        with suppress(Rejected):
            return self._answer_with(_OPTIONS)
        try:
            self._answer_with(())
        except Rejected as refusal:
            self._limit_field = _LIMIT_FIELDS[1]
            try:
                self._answer_with(())
            except Rejected:
                raise refusal from None
        taken = []
        for option in _OPTIONS:
            with suppress(Rejected):
                self._answer_with([option])
                taken.append(option)
        return self._answer_with(taken)

    def _answer_with(self, options: Iterable[str]) -> bool:
        self._options = set(options)
        return trials.thinks(self.send)

    def _find_grammar(self) -> None:
        for field in _GRAMMAR_FIELDS:
            self._grammar_field = field
            if trials.obeys_grammar(self.send):
                self.has_grammars = True
                return
        self._grammar_field = ""

    def _find_counting(self) -> None:
        with suppress(Rejected, *UNREADABLE):
            self.counts_tokens = self.tokens_in("Hello") > 0


def _chunk(event: Any) -> Chunk:
    choice = (event.get("choices") or [{}])[0]
    said = choice.get("delta") or choice.get("message") or {}  # The last, if it does not stream.
    finish = choice.get("finish_reason")
    return Chunk(
        said.get("content") or "",
        tuple(said.get("tool_calls") or ()),
        is_thought=bool(said.get("reasoning_content") or said.get("reasoning")),
        generated=(event.get("usage") or {}).get("completion_tokens"),
        cut=finish == "length" if finish else None,
    )


def _size_in(name: str) -> int:
    """A list seldom tells how large a model is, and its name usually does, as in `qwen3-1.7b`."""
    if named := re.search(r"(?<![a-z\d.])(?:(\d+(?:\.\d+)?)b|(\d{3})m)(?![a-z\d])", name.lower()):
        return int(float(named[1]) * 1e9 if named[1] else int(named[2]) * 1e6)
    return UNKNOWN_SIZE
