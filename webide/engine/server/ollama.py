"""Ollama, through its own API, which alone lets a request set the window."""

from collections.abc import Callable, Iterator

from webide.core.backend import ModelInfo, Request
from webide.engine.server import dialect
from webide.engine.server.dialect import Chunk, Dialect, Served

USUAL_WINDOW = 8192  # Ollama allocates what it is asked for, and its memory is not known here.
MAKERS_CLOUD = "https://ollama.com"


class Ollama(Dialect):
    kind = "Ollama"

    def models(self) -> list[str] | None:
        if "version" not in self.connection.probe("/api/version"):
            return None
        self._listed = {each["name"]: each for each in self.connection.probe("/api/tags")["models"]}
        return list(self._listed)

    def cloud_of(self, model: str) -> str:
        tagged = model.endswith((":cloud", "-cloud"))
        return str(self._listed[model].get("remote_host") or (MAKERS_CLOUD if tagged else ""))

    def open(self, model: str, window: int | None) -> Served:
        facts = self.connection.post("/api/show", {"model": model}).get("model_info") or {}
        family = facts.get("general.architecture", "")
        most = facts.get(f"{family}.context_length", USUAL_WINDOW)
        self.model, self._window = model, min(window or USUAL_WINDOW, most)
        size = facts.get("general.parameter_count", dialect.UNKNOWN_SIZE)
        limits = dialect.NO_GRAMMAR, dialect.NO_COUNTING, dialect.SERVERS_TEMPLATE
        info = ModelInfo(model, self._window, size, has_grammars=False)
        cloud = self.cloud_of(model)
        leaves = [f"It runs at {cloud}: your prompts and files leave this machine."] * bool(cloud)
        return Served(self.kind, info, family, (*leaves, *limits, dialect.NO_THINKING), cloud)

    def stream(self, request: Request, stopped: Callable[[], bool]) -> Iterator[Chunk]:
        sizes = {"num_ctx": self._window, "num_predict": request.max_tokens}
        body = {
            "model": self.model,
            "messages": dialect.chat_messages(request.prompt),
            "options": dialect.sampling_of(request, "min_p") | sizes | {"repeat_penalty": 1},
            # Left on, the last two drop the start of a long prompt without a word.
            **dict.fromkeys(("think", "truncate", "shift"), False),
        }
        for event in self.connection.stream("/api/chat", body, stopped):
            yield Chunk(
                event["message"]["content"],
                generated=event.get("eval_count"),
                evaluated=event.get("prompt_eval_count"),
                cut=event.get("done_reason") == "length" if event["done"] else None,
            )
