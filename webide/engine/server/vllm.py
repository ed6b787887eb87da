"""vLLM, which can also count a whole chat as its template renders it."""

from webide.engine.server.dialect import MOST_LANES
from webide.engine.server.drafts import Chat
from webide.engine.server.openai import OpenAi


class Vllm(OpenAi):
    kind = "vLLM"
    known_lanes = MOST_LANES

    def is_of_this_kind(self) -> bool:
        return any(each.get("owned_by") == "vllm" for each in self.listed.values())

    def count_chat(self, chat: Chat) -> int:
        if not self.counts_tokens:
            return super().count_chat(chat)
        return int(self.connection.post("/tokenize", self.body_for(chat))["count"])
