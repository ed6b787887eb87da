"""JSON over HTTP to one server. Nothing goes to any other address, by proxy or redirect."""

import json
import socket
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from threading import Event, Thread
from typing import Any

import httpx2 as httpx

from webide.core.errors import Cancelled, Unreachable, WebideError
from webide.core.setup import ServerChoice

ANSWER_SECONDS = 30  # For short questions. A stream waits for as long as the user lets it.
LOAD_SECONDS = 300  # For any question to a server that swaps models, which may have to load ours.
CONNECT_SECONDS = 5
POLL_SECONDS = 0.1
MAX_LINE_BYTES = 2**24
_TRY_LATER = (429, 502, 503, 504)
# The last is how a forwarded port fails while nothing listens behind it.
_PASSING = (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError)
UNREADABLE = (LookupError, TypeError, ValueError, AttributeError)

Stopped = Callable[[], bool]


class Rejected(WebideError):
    """The server is there, and does not do what it was asked."""

    def __init__(self, message: str, status: int = 200) -> None:
        super().__init__(message)
        self.status = status


class Connection:
    def __init__(self, server: ServerChoice) -> None:
        url = server.url.strip().rstrip("/").removesuffix("/chat/completions").removesuffix("/v1")
        self.url = url if "://" in url else f"http://{url}"
        self.prefix = ""  # Of every path, where a proxy has a route to the server behind it.
        self.answer_seconds = ANSWER_SECONDS
        self._abandoned: Stopped | None = None
        key = server.key.get_secret_value()
        with self._failures():
            self._client = httpx.Client(
                base_url=self.url,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                # A request must have a new socket, which is how it learns which one to shut.
                limits=httpx.Limits(max_keepalive_connections=0),
                trust_env=False,
            )

    @contextmanager
    def waiting_until(self, abandoned: Stopped) -> Iterator[None]:
        """While a model loads, requests have no time limit, and raise `Cancelled` instead."""
        self._abandoned = abandoned
        try:
            yield
        finally:
            self._abandoned = None

    def probe(self, path: str) -> dict[str, Any]:
        """Empty where the server has no such route."""
        with suppress(Rejected, ValueError):
            if isinstance(answer := self.get(path), dict):
                return answer
        return {}

    def get(self, path: str) -> Any:
        with self._response("GET", path, None, self._abandoned) as response:
            return json.loads(response.read())

    def post(self, path: str, body: Mapping[str, object]) -> Any:
        with self._response("POST", path, body, self._abandoned) as response:
            return json.loads(response.read())

    def stream(
        self, path: str, body: Mapping[str, object], stopped: Stopped
    ) -> Generator[Any, None, None]:
        """Server-sent events or lines of JSON. Closing the socket is what stops a server."""
        abandoned = self._abandoned or bool
        try:
            with self._response("POST", path, body, lambda: stopped() or abandoned()) as response:
                for event in map(json.loads, self._payloads(response)):
                    if event.get("error"):
                        raise Rejected(f"{self.url} failed: {_reason(event)}")
                    yield event
        except Cancelled:
            if abandoned():
                raise

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _response(
        self, method: str, path: str, body: object, stopped: Stopped | None
    ) -> Iterator[httpx.Response]:
        """What can be stopped has no time limit."""
        timeout = httpx.Timeout(None if stopped else self.answer_seconds, connect=CONNECT_SECONDS)
        with ExitStack() as stack:
            stack.enter_context(self._failures(stopped))
            watched = {"trace": stack.enter_context(_interruptible(stopped))} if stopped else {}
            request = self._client.stream(
                method, self.prefix + path, json=body, timeout=timeout, extensions=watched
            )
            yield self._check(stack.enter_context(request))

    def _payloads(self, response: httpx.Response) -> Iterator[bytes]:
        rest = b""
        # `iter_lines` also splits at U+2028, inside a string.
        for data in chain(response.iter_bytes(), [b"\n"]):
            *lines, rest = (rest + data).split(b"\n")
            if len(rest) > MAX_LINE_BYTES:
                raise WebideError(f"{self.url} sent a line that does not end.")
            for line in lines:
                if (payload := line.removeprefix(b"data:").strip()).startswith(b"{"):
                    yield payload

    def _check(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        status, reason = response.status_code, response.read().decode(errors="replace")
        if status == 401:  # Not 403, which a gateway gives for every route that it does not know.
            raise WebideError(f"{self.url} wants another key. Give it in the model manager.")
        with suppress(ValueError, AttributeError):
            reason = _reason(json.loads(reason))
        message = f"{self.url} answered {status}: {reason[:300]}"
        raise Unreachable(message) if status in _TRY_LATER else Rejected(message, status)

    @contextmanager
    def _failures(self, stopped: Stopped | None = None) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            if stopped and stopped():
                raise Cancelled("Cancelled.") from None
            may_pass = isinstance(error, _PASSING)
            kind = Unreachable if may_pass else WebideError
            raise kind(f"Cannot reach {self.url}: {str(error) or 'it hung up'}.") from error


@contextmanager
def unexpected_answers(url: str) -> Iterator[None]:
    try:
        yield
    except UNREADABLE as error:
        raise WebideError(f"{url} gave an answer that webide cannot read ({error!r}).") from error


def _reason(answer: Any) -> str:
    error = answer.get("error") or answer
    return str(error.get("message", error) if isinstance(error, dict) else error)


@contextmanager
def _interruptible(stopped: Stopped) -> Iterator[Callable[[str, Any], None]]:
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
