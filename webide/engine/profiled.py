"""Applies a family's profile to every pass of a backend, local or on a server."""

from threading import Event

from webide.core.backend import Backend, Completion, Listener, ModelInfo, Prompt, Request
from webide.models.profiles import Profile


class ProfiledBackend:
    def __init__(self, backend: Backend, profile: Profile) -> None:
        self._backend = backend
        self._profile = profile

    @property
    def info(self) -> ModelInfo:
        return self._profile.describe(self._backend.info)

    def count_text(self, text: str) -> int:
        return self._backend.count_text(text)

    def count_prompt(self, prompt: Prompt) -> int:
        return self._backend.count_prompt(prompt)

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        return self._backend.generate(self._profile.adjust(request), listener, cancel)

    def warm(self, prompt: Prompt) -> None:
        self._backend.warm(prompt)

    def close(self) -> None:
        self._backend.close()
