"""llama-server. It is sent token ids, so prompts are rendered just as for the built-in engine."""

import re
from typing import Any
from urllib.parse import urlencode

from webide.core.backend import ModelInfo, Prompt, Request
from webide.engine.chat_template import CHATML, ChatTemplate
from webide.engine.server.connection import LOAD_SECONDS, Stopped
from webide.engine.server.dialect import (
    UNKNOWN_SIZE,
    Chunk,
    Chunks,
    Dialect,
    Served,
    grammar_after,
    sampling_of,
)
from webide.engine.thoughts import ThoughtEnd

_LIKE_A_MARK = re.compile(r"<[^<>\s'\"]{1,40}>|\[/?[A-Z_]{1,30}\]")


class LlamaServer(Dialect):
    kind = "llama-server"

    def models(self) -> list[str] | None:
        props = self.connection.probe("/props")
        if "default_generation_settings" not in props:
            return None
        self._is_router = not props["default_generation_settings"]["n_ctx"]
        return list(self._listed())

    def open(self, model: str, window: int | None) -> Served:
        self.model = model
        props = self.connection.get(f"/props?{urlencode({'model': model})}")  # A router loads it.
        if self._is_router:
            self.connection.answer_seconds = LOAD_SECONDS
        source = props.get("chat_template") or CHATML
        bos, eos = props.get("bos_token", ""), props.get("eos_token", "")
        self._marks = self._control_tokens({*_LIKE_A_MARK.findall(source), bos, eos} - {""})
        spelled = sorted(map(re.escape, self._marks), key=len, reverse=True)
        self._mark = re.compile(f"({'|'.join(spelled) or '(?!)'})")
        add_bos = bool(self._tokenize("", add_special=True))
        self._template = template = ChatTemplate(source, self._marks, bos, eos, add_bos)
        most = props["default_generation_settings"]["n_ctx"]
        info = ModelInfo(
            model,
            min(window or most, most),
            (self._listed()[model].get("meta") or {}).get("n_params", UNKNOWN_SIZE),
            thinks=template.thinks,
            thinks_by_default=template.thinks_by_default,
            lanes=props.get("total_slots", 1),
        )
        limits = ("A full window is read again instead of slid, and no ghost text is offered.",)
        # By default its slots share one cache, and it does not say whether they do.
        return Served(self.kind, info, limits=limits, shared_tokens=most)

    def count_text(self, text: str) -> int:
        return len(self._tokenize(text))

    def count_prompt(self, prompt: Prompt) -> int:
        return len(self._tokenize(self._content(prompt)))

    def stream(self, request: Request, stopped: Stopped) -> Chunks:
        tokens = self._tokenize(self._content(request.prompt), with_pieces=True)
        # The prefill's last token is written again, since it may be half of a usual one.
        last = tokens[-1]["piece"]  # A list of bytes, where it is no text by itself.
        healed = last if isinstance(last, str) and request.prompt.prefill.endswith(last) else ""
        closer = self._template.thought_closer if request.prompt.thinking else ""
        body = {
            "model": self.model,
            "prompt": [token["id"] for token in (tokens[:-1] if healed else tokens)],
            "n_predict": request.max_tokens + bool(healed),
            "grammar": grammar_after(healed, request),
            "dry_multiplier": request.sampling.repetition_penalty,
            "preserved_tokens": [closer] if closer in self._marks else [],
            **sampling_of(request, "min_p"),
            **dict.fromkeys(("stream", "cache_prompt", "return_progress"), True),
        }
        thought, spare = ThoughtEnd(closer), len(healed)
        for event in self.connection.stream("/completion", body, stopped):
            if progress := event.get("prompt_progress"):
                unread = progress["total"] - progress["cache"]
                done = progress["processed"] - progress["cache"]
                yield Chunk(reading=(done, unread), evaluated=unread)
                continue
            text, spare = event["content"][spare:], max(0, spare - len(event["content"]))
            cut = event.get("stop_type") == "limit" if event.get("stop") else None
            generated = min(event.get("tokens_predicted", 0), request.max_tokens)
            yield Chunk(thought.feed(text), generated=generated, cut=cut)
            if thought.ended:
                yield Chunk(cut=False)
                return

    def _listed(self) -> dict[str, Any]:
        return {each["id"]: each for each in self.connection.get("/v1/models")["data"]}

    def _control_tokens(self, candidates: set[str]) -> dict[str, int]:
        special = {text: self._tokenize(text, parse_special=True) for text in candidates}
        return {
            text: ids[0]
            for text, ids in special.items()
            if len(ids) == 1 and ids != self._tokenize(text)
        }

    def _content(self, prompt: Prompt) -> list[str | int]:
        """The template's marks as ids, and all else as text, in which none is looked for."""
        content: list[str | int] = []
        for chunk in self._template.render(prompt):
            for number, piece in enumerate(self._mark.split(chunk)):
                if number % 2:
                    content.append(self._marks[piece])
                elif content and isinstance(content[-1], str):
                    content[-1] += piece
                elif piece:
                    content.append(piece)
        return content

    def _tokenize(self, content: object, **options: bool) -> list[Any]:
        body = {"model": self.model, "content": content, "parse_special": False, **options}
        tokens: list[Any] = self.connection.post("/tokenize", body)["tokens"]
        return tokens
