"""The IDE's app: the page, its static files, the API and the socket."""

import secrets
from weakref import WeakSet

import simple_websocket
from flask import Flask, g, jsonify, redirect, render_template, request, send_from_directory
from flask_sock import Sock
from pydantic import BaseModel
from werkzeug import Response
from werkzeug.exceptions import Unauthorized

from webide.assets import STATIC, TEMPLATES
from webide.checks.media import media_type
from webide.conversation.project import Project
from webide.core.errors import Conflict
from webide.web.access import Access, addressed_to, require_origin, require_token
from webide.web.channel import SOCKET_OPTIONS, Channel
from webide.web.failures import describe
from webide.web.folders import OpenFolder, folder_routes
from webide.web.listener import hang_up
from webide.web.routes import MAX_BODY_BYTES, body, create_api
from webide.web.ticket import Ticket

PUBLIC_ENDPOINTS = ("page", "static", "redeem")
LOOPBACK = "http://localhost:* http://127.0.0.1:* https://localhost:* https://127.0.0.1:*"
FIRST_SHEETS = ("tokens", "base", "controls", "shell", "editor", "chat")  # Others build on them.


class Redemption(BaseModel):
    code: str


def create_ide_app(
    project: Project, access: Access, open_folder: OpenFolder, ticket: Ticket
) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=TEMPLATES)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, SOCK_SERVER_OPTIONS=SOCKET_OPTIONS)
    app.before_request(lambda: _admit(access))
    app.after_request(lambda response: _harden(response, access))
    app.register_error_handler(Exception, _as_json)
    app.register_blueprint(create_api(project, access))
    app.register_blueprint(
        folder_routes(project.workspace.root, project.settings.home, open_folder)
    )
    connections: WeakSet[simple_websocket.Server] = WeakSet()

    @project.closing.callback
    def disconnect() -> None:
        for each in list(connections):
            hang_up(each.sock)

    @app.get("/")
    def page() -> str:
        g.nonce = secrets.token_urlsafe(16)
        sheets = dict.fromkeys([*FIRST_SHEETS, *sorted(p.stem for p in STATIC.glob("css/*.css"))])
        return render_template(
            "index.html", project_name=project.name, csp_nonce=g.nonce, sheets=sheets
        )

    @app.get("/static/<path:filename>")
    def static(filename: str) -> Response:
        return send_from_directory(STATIC, filename, mimetype=media_type(filename))

    @app.post("/api/ticket")
    def redeem() -> dict[str, str]:
        if not ticket.redeem(body(Redemption).code):
            raise Unauthorized("That link has been used. Open the one that webide printed.")
        return {"token": access.token}

    def socket(connection: simple_websocket.Server) -> None:
        connections.add(connection)
        Channel(connection).serve(project)

    Sock(app).route("/ws")(socket)
    return app


def _admit(access: Access) -> Response | None:
    if request.endpoint == "page" and addressed_to(access.localhost_origin):
        # Dev servers share `localhost`. The browser carries `#token=` across the redirect.
        require_origin(access.localhost_origin)
        return redirect(f"{access.origin}/")
    require_origin(access.origin)
    if request.endpoint not in PUBLIC_ENDPOINTS:
        require_token(access.token)
    # A tab that has not yet heard of another folder must not write into it.
    if request.method != "GET" and request.headers.get("X-Project") not in (
        None,
        access.preview_url,
    ):
        raise Conflict("webide has opened another folder. Reload this tab.")
    return None


def _harden(response: Response, access: Access) -> Response:
    nonce = f" 'nonce-{g.nonce}'" if "nonce" in g else ""
    policy = (
        "default-src 'none'",
        f"script-src 'self'{nonce}",
        "style-src 'self' 'unsafe-inline'",  # CodeMirror writes its styles into the page.
        "img-src 'self' data: blob:",  # An outside image in a reply could carry data away.
        "font-src 'self'",
        f"connect-src 'self' {access.origin.replace('http', 'ws')}",
        f"frame-src http://*.localhost:{access.preview_port} {LOOPBACK}",  # And dev servers.
        "frame-ancestors 'none'",
        "base-uri 'none'",
        "form-action 'none'",
    )
    response.headers["Content-Security-Policy"] = "; ".join(policy)
    response.headers["Cross-Origin-Opener-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers.setdefault("Cache-Control", "no-store")  # Static files say no-cache.
    return response


def _as_json(error: Exception) -> Response:
    failure = describe(error)
    response = jsonify(error={"code": failure.code, "message": failure.message})
    response.status_code = failure.status
    if failure.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
