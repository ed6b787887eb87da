"""Ollama, through its own API, which alone lets a request set the window."""

from contextlib import closing
from dataclasses import replace
from typing import Any

from webide.core.backend import ModelInfo, Request
from webide.engine.server import trials
from webide.engine.server.chat import ChatDialect
from webide.engine.server.connection import Rejected, Stopped
from webide.engine.server.dialect import (
    UNKNOWN_SIZE,
    USUAL_WINDOW,
    Chunk,
    Chunks,
    Served,
    sampling_of,
)
from webide.engine.server.drafts import Chat

MAKERS_CLOUD = "https://ollama.com"
# Many templates close a last assistant turn. Ollama can render the turns before it, though, and
# go on from that text and the draft.
_RAW, _LAST_TURN = "raw", "last turn"
_RENDER_ONLY = {"_debug_render_only": True}  # Undocumented.
_NO_TEMPLATE = (
    "Ollama has no chat template for this model, so it sees the conversation as plain text. "
    "Give its Modelfile a TEMPLATE."
)


class Ollama(ChatDialect):
    kind = "Ollama"

    def models(self) -> list[str] | None:
        if "version" not in self.connection.probe("/api/version"):
            return None
        self._listed = {each["name"]: each for each in self.connection.get("/api/tags")["models"]}
        return list(self._listed)

    def cloud_of(self, model: str) -> str:
        tagged = model.endswith((":cloud", "-cloud"))
        return str(self._listed[model].get("remote_host") or (MAKERS_CLOUD if tagged else ""))

    def open(self, model: str, window: int | None) -> Served:
        shown = self.connection.post("/api/show", {"model": model})
        facts = shown.get("model_info") or {}
        family = facts.get("general.architecture", "")
        # Ollama allocates what it is asked for, and its memory is not known here.
        size = min(window or USUAL_WINDOW, facts.get(f"{family}.context_length", USUAL_WINDOW))
        self.model, self._window, cloud = model, size, self.cloud_of(model)
        thinks = trials.thinks(self.send)
        parameters = facts.get("general.parameter_count", UNKNOWN_SIZE)
        info = ModelInfo(model, size, parameters, lanes=trials.lanes(self.send))
        # Raw text skips the parser that takes a thinking model's marks out of its answer.
        can_think = "thinking" in shown.get("capabilities", ())
        served = self.try_out(info, (_LAST_TURN, _RAW) if can_think else (_RAW, _LAST_TURN), thinks)
        is_bare = shown.get("template") == "{{ .Prompt }}" and "RENDERER" not in shown["modelfile"]
        leaves = [f"It runs at {cloud}: your prompts and files leave this machine."] * bool(cloud)
        limits = (*leaves, *[_NO_TEMPLATE] * is_bare, *served.limits)
        return replace(served, family=family, limits=limits, cloud=cloud)

    def send(self, chat: Chat, request: Request, stopped: Stopped) -> Chunks:
        sizes = {"num_ctx": self._window, "num_predict": request.max_tokens}
        options = sampling_of(request, "min_p") | sizes | {"repeat_penalty": 1}
        body: dict[str, object] = {
            "model": self.model,
            "options": options,
            # Left on, the last two drop the start of a long prompt without a word.
            **dict.fromkeys(("think", "truncate", "shift"), False),
        }
        if chat.way == _RAW:
            *before, draft = chat.turns
            asked = {"messages": before, "options": options | {"num_predict": 1}}
            if (opening := self._rendered(body | asked, stopped)) is None:
                return
            path, body = "/api/generate", body | {"prompt": opening + draft["content"], "raw": True}
        else:
            path, body = "/api/chat", body | {"messages": chat.turns}
        with closing(self.connection.stream(path, body, stopped)) as events:
            yield from map(_chunk, events)

    def _rendered(self, body: dict[str, object], stopped: Stopped) -> str | None:
        """None once stopped. It waits, as a stream does, since the model may have to load."""
        events = list(self.connection.stream("/api/chat", body | _RENDER_ONLY, stopped))
        if events and "_debug_info" not in events[0]:
            raise Rejected(f"{self.connection.url} does not show how it renders a prompt.")
        return str(events[0]["_debug_info"]["rendered_template"]) if events else None


def _chunk(event: Any) -> Chunk:
    said = event.get("message") or {"content": event["response"]}
    return Chunk(
        said["content"],
        tuple(said.get("tool_calls") or ()),
        is_thought=bool(said.get("thinking")),
        generated=event.get("eval_count"),
        evaluated=event.get("prompt_eval_count"),
        cut=event.get("done_reason") == "length" if event["done"] else None,
    )
