"""The preview's app. A request's host name says which site it is for, and is its only key."""

from flask import Flask, request
from markupsafe import Markup
from werkzeug import Response
from werkzeug.exceptions import Forbidden

from webide.checks.media import media_type
from webide.conversation.project import Project
from webide.web.access import Access, require_origin
from webide.web.failures import describe
from webide.web.preview.bridge import BRIDGE_PATH, bridge_script, with_bridge
from webide.web.preview.files import StaticSite
from webide.web.preview.proxy import Proxy
from webide.web.preview.sites import DevServer, Folder, Sites

_MESSAGE_PAGE = Markup(
    '<!doctype html><meta name="color-scheme" content="light dark"><title>Preview</title>'
    '<body style="display:grid;place-items:center;min-height:90vh;font:15px system-ui">'
    '<p style="max-width:28em;text-align:center;opacity:.7">{}</p>'
)


def create_preview_app(project: Project, access: Access, sites: Sites) -> Flask:
    app = Flask(__name__, static_folder=None)

    @app.before_request  # There are no routes: every path is the site's.
    def respond() -> Response:
        if not (site := sites.at(_origin())):
            raise Forbidden("Open the preview from the IDE.")
        require_origin(_origin())
        if request.path == BRIDGE_PATH:
            return Response(bridge_script(), mimetype=media_type(BRIDGE_PATH))
        if isinstance(site, DevServer):
            return Proxy(site, sites.own_host(site.port), project.workspace.root, access).respond()
        return StaticSite(project, access, site).respond()

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Response:
        failure = describe(error)
        page = str(_MESSAGE_PAGE.format(failure.message))
        if site := sites.at(_origin()):
            root = site.root if isinstance(site, Folder) else ""
            page = with_bridge(page, ide=access.origin, root=root)
        return Response(page, failure.status, mimetype="text/html")

    @app.after_request
    def harden(response: Response) -> Response:
        headers = response.headers
        headers.setdefault("Cache-Control", "no-store")
        headers.add("Content-Security-Policy", f"frame-ancestors 'self' {access.origin}")
        headers["Referrer-Policy"] = "same-origin"  # The key is in every URL.
        # An outside server that a page calls learns the key, and must gain nothing by it.
        headers["Cross-Origin-Resource-Policy"] = "same-origin"
        return response

    return app


def _origin() -> str:
    return f"http://{request.headers.get('Host')}"
