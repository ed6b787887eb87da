"""One loopback port, served by threads that sleep until there is work."""

import errno
import selectors
import socket
import threading
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication

from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

CLOSE_SECONDS = 3.0


def hang_up(connection: socket.socket) -> None:
    """Wakes every thread that is blocked on the connection. It never blocks itself."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class _Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True  # Nagle holds each small message back for about 40 ms.

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass

    def log_error(self, format: str, *args: Any) -> None:
        pass  # Only malformed requests come here; the apps log their own failures.


class _HttpServer(ThreadedWSGIServer):
    """Werkzeug's server, on a socket bound by us: on a busy port its own bind exits Python."""

    def __init__(self, bound: socket.socket, app: WSGIApplication) -> None:
        host, port = bound.getsockname()[:2]
        super().__init__(host, port, app, _Handler, fd=bound.fileno())
        self.socket.settimeout(1)  # A client may leave between `select` and `accept`.
        self._connections: set[socket.socket] = set()
        self._changed = threading.Condition()

    def process_request(self, request: Any, client_address: Any) -> None:
        with self._changed:
            self._connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        with self._changed:
            super().shutdown_request(request)
            self._connections.discard(request)
            self._changed.notify_all()

    def close(self) -> None:
        """Drops every connection, then lets a request that is under way, such as a save, end."""
        self.server_close()
        with self._changed:
            for connection in self._connections:
                hang_up(connection)
            self._changed.wait_for(lambda: not self._connections, CLOSE_SECONDS)


class Listener:
    """Binds at once, raising `OSError` if it cannot. Port 0 means any free port."""

    def __init__(self, port: int) -> None:
        self._sockets = [socket.create_server(("127.0.0.1", port))]
        self.port: int = self._sockets[0].getsockname()[1]
        self._servers: list[_HttpServer] = []
        self._thread: threading.Thread | None = None
        self._sleeper, self._waker = socket.socketpair()
        # Browsers try ::1 first for `localhost`, so whoever held it would get our requests.
        try:
            self._sockets.append(socket.create_server(("::1", self.port), family=socket.AF_INET6))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:  # Anything else means that there is no IPv6.
                self.close()
                raise

    def serve(self, app: WSGIApplication) -> None:
        self._servers = [_HttpServer(bound, app) for bound in self._sockets]
        self._thread = threading.Thread(target=self._accept, name="webide-listener", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._waker.close()
        if self._thread:
            self._thread.join()
        for owned in (*self._sockets, self._sleeper):
            owned.close()
        for server in self._servers:
            server.close()

    def _accept(self) -> None:
        """Takes the place of `serve_forever`, which wakes twice a second."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._sleeper, selectors.EVENT_READ)
            for server in self._servers:
                selector.register(server.socket, selectors.EVENT_READ, server)
            while True:
                for ready, _ in selector.select():
                    if ready.fileobj is self._sleeper:
                        return
                    ready.data.handle_request()
