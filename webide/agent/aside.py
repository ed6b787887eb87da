"""A side call: one short answer, outside any conversation and its cache."""

from threading import Event

from webide.core.backend import Backend, Listener, Request
from webide.core.errors import Cancelled, WebideError
from webide.core.setup import BackendSource


def ready_backend(source: BackendSource) -> Backend:
    if source.status().model.state != "ready":
        raise WebideError("The model is not loaded yet.")
    return source.wait(Event())


def answer(backend: Backend, request: Request, cancel: Event) -> str:
    """Raises `Cancelled` when it is stopped, or gives way to another pass."""
    said: list[str] = []

    def on_text(text: str) -> bool:
        said.append(text)
        return False

    if backend.generate(request, Listener(on_text), cancel).reason == "cancelled":
        raise Cancelled
    return "".join(said)
