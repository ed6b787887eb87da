"""LM Studio 0.4 or later: its own list of models, and its OpenAI-style chat route."""

from collections.abc import Callable, Iterator

from webide.core.backend import ModelInfo, Request
from webide.core.errors import WebideError
from webide.engine.server import dialect
from webide.engine.server.dialect import Chunk, Dialect, Served

_UNDOCUMENTED = (
    "LM Studio does not promise to continue an unfinished turn, on which writing files depends, "
    "and thinking must be turned off there."
)


class LmStudio(Dialect):
    kind = "LM Studio"

    def models(self) -> list[str] | None:
        listed = self.connection.probe("/api/v1/models").get("models")
        if listed is None:
            return None
        self._listed = {each["key"]: each for each in listed if each["type"] == "llm"}
        return list(self._listed)

    def open(self, model: str, window: int | None) -> Served:
        entry = self._listed[model]
        if not entry["loaded_instances"]:  # Loaded on demand, its window would be unknown.
            raise WebideError(f"Load {model} in LM Studio first, with the window that you want.")
        instance = entry["loaded_instances"][0]
        self.model, most = instance["id"], instance["config"]["context_length"]
        info = ModelInfo(model, min(window or most, most), dialect.UNKNOWN_SIZE, has_grammars=False)
        limits = _UNDOCUMENTED, dialect.NO_GRAMMAR, dialect.NO_COUNTING, dialect.SERVERS_TEMPLATE
        return Served(self.kind, info, entry.get("architecture") or "", limits)

    def stream(self, request: Request, stopped: Callable[[], bool]) -> Iterator[Chunk]:
        body = {
            "model": self.model,
            "messages": dialect.chat_messages(request.prompt),
            "max_tokens": request.max_tokens,
            "repeat_penalty": 1,
            "stream": True,
            **dialect.sampling_of(request),
        }
        return dialect.openai_chunks(self.connection.stream("/v1/chat/completions", body, stopped))
