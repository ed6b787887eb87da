"""vLLM, through its OpenAI-style routes and their documented extra parameters."""

from collections.abc import Callable, Iterator

from webide.core.backend import ModelInfo, Prompt, Request
from webide.engine.server import dialect
from webide.engine.server.dialect import Chunk, Dialect, Served


class Vllm(Dialect):
    kind = "vLLM"

    def models(self) -> list[str] | None:
        listed = self.connection.probe("/v1/models").get("data") or []
        self._windows = {e["id"]: e["max_model_len"] for e in listed if e.get("max_model_len")}
        return list(self._windows) or None

    def open(self, model: str, window: int | None) -> Served:
        self.model, most = model, self._windows[model]
        info = ModelInfo(model, min(window or most, most), dialect.UNKNOWN_SIZE, lanes=4)
        return Served(self.kind, info, limits=(dialect.SERVERS_TEMPLATE, dialect.NO_THINKING))

    def count_text(self, text: str) -> int:
        body = {"model": self.model, "prompt": text, "add_special_tokens": False}
        return int(self.connection.post("/tokenize", body)["count"])

    def count_prompt(self, prompt: Prompt) -> int:
        return int(self.connection.post("/tokenize", self._chat(prompt))["count"])

    def stream(self, request: Request, stopped: Callable[[], bool]) -> Iterator[Chunk]:
        body = {
            **self._chat(request.prompt),
            **dialect.sampling_of(request, "min_p"),
            "max_tokens": request.max_tokens,
            "min_tokens": int(request.must_continue),
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if request.grammar:
            body["structured_outputs"] = {"grammar": request.grammar}
        return dialect.openai_chunks(self.connection.stream("/v1/chat/completions", body, stopped))

    def _chat(self, prompt: Prompt) -> dict[str, object]:
        return {
            "model": self.model,
            "messages": dialect.chat_messages(prompt),
            "continue_final_message": bool(prompt.prefill),
            "add_generation_prompt": not prompt.prefill,
            "chat_template_kwargs": {"enable_thinking": False},
        }
