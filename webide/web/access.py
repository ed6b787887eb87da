"""Who may talk to the two servers. These checks run before any route or socket."""

import hmac
from dataclasses import dataclass

from flask import request
from werkzeug.exceptions import Forbidden, Unauthorized

SUBPROTOCOL = "webide"


@dataclass(frozen=True)
class Access:
    """The IDE and each previewed site differ in host name, so a browser keeps them apart."""

    token: str
    port: int
    preview_key: str
    preview_port: int

    @property
    def origin(self) -> str:
        return _origin("127.0.0.1", self.port)

    @property
    def localhost_origin(self) -> str:
        return _origin("localhost", self.port)

    @property
    def preview_url(self) -> str:
        """Of the project's whole folder."""
        return f"{self.site_origin('')}/"

    def site_origin(self, name: str) -> str:
        """A page can read its own host name, which gives away neither the token nor another's."""
        message = f"{self.preview_key}:{name}".encode(errors="replace")
        key = hmac.new(self.token.encode(), message, "sha256").hexdigest()[:32]
        return _origin(f"{key}.localhost", self.preview_port)


def _origin(host: str, port: int) -> str:
    return f"http://{host}" if port == 80 else f"http://{host}:{port}"


def addressed_to(origin: str) -> bool:
    return f"http://{request.headers.get('Host')}" == origin


def require_origin(origin: str) -> None:
    """Host stops DNS rebinding. Origin, which a page cannot forge, stops other sites."""
    if not addressed_to(origin):
        raise Forbidden(f"This server answers only at {origin}.")
    if request.headers.get("Origin", origin) != origin:
        raise Forbidden("Requests from other sites are refused.")


def same_secret(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


def require_token(token: str) -> None:
    if not same_secret(_offered_token(), token):
        raise Unauthorized("Open the link that webide printed when it started: it has the token.")


def _offered_token() -> str:
    # Never a cookie, which every port of the host would receive.
    # A browser cannot put a header on a socket, so there the token is a second subprotocol.
    match request.headers.get("Sec-WebSocket-Protocol", "").replace(",", " ").split():
        case [first, second] if SUBPROTOCOL in (first, second):
            return second if first == SUBPROTOCOL else first
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""
