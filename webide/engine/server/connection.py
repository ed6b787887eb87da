"""JSON over HTTP to one server. Nothing goes to any other address, by proxy or redirect."""

import json
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

import httpx2 as httpx

from webide.core.errors import WebideError
from webide.core.setup import ServerChoice

ANSWER_SECONDS = 30  # For short questions. A stream waits for as long as the user lets it.
CONNECT_SECONDS = 5
POLL_SECONDS = 0.1
MAX_LINE_BYTES = 2**24


class Connection:
    def __init__(self, server: ServerChoice) -> None:
        url = server.url.strip().rstrip("/").removesuffix("/v1")
        self.url = url if "://" in url else f"http://{url}"
        key = server.key.get_secret_value()
        with self._failures():
            self._client = httpx.Client(
                base_url=self.url,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=httpx.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
                # A stream must have a new socket, which is how it learns which one to shut.
                limits=httpx.Limits(max_keepalive_connections=0),
                trust_env=False,
            )

    def probe(self, path: str) -> dict[str, Any]:
        """Empty where the server has no such route."""
        with self._failures():
            response = self._client.get(path)
            if response.status_code in (401, 403, 503):
                self._check(response)
            with suppress(ValueError):
                if response.is_success and isinstance(answer := response.json(), dict):
                    return answer
        return {}

    def post(self, path: str, body: Mapping[str, object]) -> Any:
        with self._failures():
            return self._check(self._client.post(path, json=body)).json()

    def stream(
        self, path: str, body: Mapping[str, object], stopped: Callable[[], bool]
    ) -> Iterator[Any]:
        """Server-sent events or lines of JSON. Closing the socket is what stops a server."""
        with _interruptible(stopped) as trace, self._failures():
            timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
            try:
                with self._client.stream(
                    "POST", path, json=body, timeout=timeout, extensions={"trace": trace}
                ) as response:
                    yield from self._events(self._check(response))
            except httpx.TransportError:
                if not stopped():
                    raise

    def close(self) -> None:
        self._client.close()

    def _events(self, response: httpx.Response) -> Iterator[Any]:
        rest = b""
        for data in response.iter_bytes():  # `iter_lines` also splits at U+2028, inside a string.
            *lines, rest = (rest + data).split(b"\n")
            if len(rest) > MAX_LINE_BYTES:
                raise WebideError(f"{self.url} sent a line that does not end.")
            for line in lines:
                if (payload := line.removeprefix(b"data:").strip()).startswith(b"{"):
                    event = json.loads(payload)
                    if event.get("error"):
                        raise WebideError(f"{self.url} failed: {_reason(event)}")
                    yield event

    def _check(self, response: httpx.Response) -> httpx.Response:
        if response.status_code in (401, 403):
            raise WebideError(f"{self.url} wants another key. Give it in the model manager.")
        if not response.is_success:
            reason = response.read().decode(errors="replace")
            with suppress(ValueError, AttributeError):
                reason = _reason(json.loads(reason))
            raise WebideError(f"{self.url} answered {response.status_code}: {reason[:300]}")
        return response

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise WebideError(f"Cannot reach {self.url}: {error or 'it hung up'}.") from error


@contextmanager
def unexpected_answers(url: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise WebideError(f"{url} gave an answer that webide cannot read ({error!r}).") from error


def _reason(answer: Any) -> str:
    error = answer.get("error") or answer
    return str(error.get("message", error) if isinstance(error, dict) else error)


@contextmanager
def _interruptible(stopped: Callable[[], bool]) -> Iterator[Callable[[str, Any], None]]:
    sockets: list[socket.socket] = []
    ended = Event()

    def trace(name: str, facts: Any) -> None:
        if name.endswith(("connect_tcp.complete", "start_tls.complete")):
            sockets.append(facts["return_value"].get_extra_info("socket"))

    def watch() -> None:
        while not ended.wait(POLL_SECONDS):
            if sockets and stopped():
                with suppress(OSError):
                    sockets[-1].shutdown(socket.SHUT_RDWR)

    Thread(target=watch, name="server-stop", daemon=True).start()
    try:
        yield trace
    finally:
        ended.set()
