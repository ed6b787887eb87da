"""LM Studio 0.4 or later, whose own list of models tells the window that each is loaded with."""

from dataclasses import replace

from webide.core.errors import WebideError
from webide.engine.server.dialect import Served
from webide.engine.server.openai import OpenAi


class LmStudio(OpenAi):
    kind = "LM Studio"

    def models(self) -> list[str] | None:
        listed = self.connection.probe("/api/v1/models").get("models")
        if listed is None:
            return None
        self._entries = {each["key"]: each for each in listed if each["type"] == "llm"}
        return list(self._entries)

    def open(self, model: str, window: int | None) -> Served:
        entry = self._entries[model]
        if not entry["loaded_instances"]:  # Loaded on demand, its window would be unknown.
            raise WebideError(f"Load {model} in LM Studio first, with the window that you want.")
        instance = entry["loaded_instances"][0]
        self.listed = {instance["id"]: instance["config"]}
        served = super().open(instance["id"], window)
        most = instance["config"]["context_length"]
        return replace(served, family=entry.get("architecture") or "", shared_tokens=most)
