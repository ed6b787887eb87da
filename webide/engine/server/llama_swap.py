"""llama-swap. A llama-server or a vLLM behind it is spoken to directly, and so loses nothing.

That goes through `/upstream`, which skips llama-swap's own filters.
"""

from contextlib import suppress
from urllib.parse import quote

from webide.engine.server.connection import LOAD_SECONDS, UNREADABLE, Rejected
from webide.engine.server.dialect import Dialect
from webide.engine.server.llama_server import LlamaServer
from webide.engine.server.openai import OpenAi
from webide.engine.server.vllm import Vllm


class LlamaSwap(OpenAi):
    kind = "llama-swap"

    def is_of_this_kind(self) -> bool:
        return any(each.get("owned_by") == "llama-swap" for each in self.listed.values())

    def behind(self, model: str) -> tuple[Dialect, str]:
        self.connection.answer_seconds = LOAD_SECONDS
        self.connection.prefix = f"/upstream/{quote(model)}"
        for kind in (LlamaServer, Vllm):
            with suppress(Rejected, *UNREADABLE):
                upstream = kind(self.connection)
                names = upstream.models() or []
                if model in names or len(names) == 1:
                    return upstream, model if model in names else names[0]
        self.connection.prefix = ""
        return self, model
