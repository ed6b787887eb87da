"""The IDE and its preview, each on its own loopback port."""

import os
from contextlib import ExitStack, suppress

from webide.conversation.project import Project
from webide.core.errors import WebideError
from webide.settings import Settings
from webide.web.access import Access
from webide.web.ide import create_ide_app
from webide.web.identity import load_identity, save_identity
from webide.web.listener import Listener
from webide.web.preview import create_preview_app

NEARBY_PORTS = 20


class Server:
    """Binds its ports when made, and answers on them after `start`.

    `port` None means the remembered port, and 0 any free one. Any other is remembered.
    """

    def __init__(self, project: Project, settings: Settings, port: int | None = None) -> None:
        identity = load_identity(settings.home)
        with ExitStack() as listeners:
            self._ide = _listen_near(identity.port) if port is None else _listen_at(port)
            listeners.callback(self._ide.close)
            self._preview = _listen_near(0 if port == 0 else identity.preview_port)
            listeners.callback(self._preview.close)
            if port and port != identity.port:
                save_identity(settings.home, identity.model_copy(update={"port": port}))
            self._listeners = listeners.pop_all()

        key = identity.preview_key(project.workspace.root)
        self._project = project
        self._access = Access(identity.token, self._ide.port, key, self._preview.port)
        self.token = identity.token
        self.origin = self._access.origin
        self.url = f"{self.origin}/#token={self.token}"
        self.preview_url = self._access.preview_url
        self.note = ""  # For the user, when the address is not the usual one.
        if port is None and self._ide.port != identity.port:
            self.note = f"Port {identity.port} is in use, so this run uses {self._ide.port}."

    def start(self) -> None:
        self._ide.serve(create_ide_app(self._project, self._access))
        self._preview.serve(create_preview_app(self._project, self._access))

    def close(self) -> None:
        """Ends every connection. The project stays open."""
        self._listeners.close()


def _listen_at(port: int) -> Listener:
    try:
        return Listener(port)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise WebideError(
            f"Cannot listen on port {port}: {cause}. Choose another with --port."
        ) from error


def _listen_near(port: int) -> Listener:
    """Counts upwards, so that a second project also gets the same address each time."""
    nearby = range(port, min(port + NEARBY_PORTS, 2**16)) if port else ()
    for candidate in nearby:
        with suppress(OSError):
            return Listener(candidate)
    return _listen_at(0)
