"""The IDE and its preview, each on its own loopback port."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock

from webide.conversation.project import Project
from webide.core.errors import Busy, WebideError
from webide.settings import Settings
from webide.store.projects import StateFolders
from webide.web.access import Access
from webide.web.folders import remember_folder
from webide.web.ide import create_ide_app
from webide.web.identity import load_identity, save_identity
from webide.web.listener import Listener
from webide.web.preview.app import create_preview_app
from webide.web.preview.routes import preview_routes
from webide.web.preview.sites import Sites
from webide.web.ticket import Ticket
from webide.wiring import open_project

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

        self._identity = identity
        self._first = self.project = project
        self._switching = Lock()
        self._ticket = Ticket()
        self.token = identity.token
        self.origin = self._access().origin
        self.url = f"{self.origin}/#token={self.token}"
        self.note = ""  # For the user, when the address is not the usual one.
        if port is None and self._ide.port != identity.port:
            self.note = f"Port {identity.port} is in use, so this run uses {self._ide.port}."

    @property
    def preview_url(self) -> str:
        return self._access().preview_url

    def one_time_url(self) -> str:
        return f"{self.origin}/#token={self._ticket.issue()}"

    def start(self) -> None:
        self._build_apps()
        self._ide.serve(lambda environ, respond: self._ide_app(environ, respond))
        self._preview.serve(lambda environ, respond: self._preview_app(environ, respond))

    def close(self) -> None:
        """Ends every connection. The project that it was given is its giver's to close."""
        self._listeners.close()
        if self.project is not self._first:
            self.project.leave()

    def _access(self) -> Access:
        key = self._identity.preview_key(self.project.workspace.root)
        return Access(self.token, self._ide.port, key, self._preview.port)

    def _build_apps(self) -> None:
        project, access = self.project, self._access()
        sites = Sites(project, access)
        ide_app = create_ide_app(project, access, self._open_folder, self._ticket)
        ide_app.register_blueprint(preview_routes(project, sites))
        self._ide_app, self._preview_app = ide_app, create_preview_app(project, access, sites)
        remember_folder(project.settings.home, project.workspace.root)

    def _open_folder(self, folder: Path, reattach: str = "") -> None:
        """The model stays loaded. The old folder's terminals and jobs end."""
        with self._switching:
            old = self.project
            if old.busy:
                raise Busy("The agent is still working here. Stop it first, or wait.")
            if reattach:
                StateFolders(old.settings.home).reattach(reattach, folder)
            if reattach or folder != old.workspace.root:
                self.project = open_project(folder, old.settings, old.backends)
                self.project.start_watching()
                self._build_apps()
                old.leave()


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
