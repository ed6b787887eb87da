"""The IDE's app: the page, the API and the socket."""

from weakref import WeakSet

import simple_websocket
from flask import Flask
from flask_sock import Sock

from webide.conversation.project import Project
from webide.web.access import Access
from webide.web.channel import SOCKET_OPTIONS, Channel
from webide.web.folders import OpenFolder, folder_routes
from webide.web.listener import hang_up
from webide.web.page import create_page_app
from webide.web.routes import create_api
from webide.web.ticket import Ticket


def create_ide_app(
    project: Project, access: Access, open_folder: OpenFolder, ticket: Ticket
) -> Flask:
    app = create_page_app(
        project.name, project.workspace.root, project.state_folder, access, ticket
    )
    app.config.update(SOCK_SERVER_OPTIONS=SOCKET_OPTIONS)
    app.register_blueprint(create_api(project))
    app.register_blueprint(
        folder_routes(project.workspace.root, project.settings.home, open_folder)
    )
    connections: WeakSet[simple_websocket.Server] = WeakSet()

    @project.closing.callback
    def disconnect() -> None:
        for each in list(connections):
            hang_up(each.sock)

    def socket(connection: simple_websocket.Server) -> None:
        connections.add(connection)
        Channel(connection).serve(project)

    Sock(app).route("/ws")(socket)
    return app
