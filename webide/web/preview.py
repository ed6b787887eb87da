"""The preview's app: the project as a static site, with drafts in place of unfinished files.

Pages here run code that nobody has read, so this app is read-only, has its own origin and never
sees the token. Everything lies under `/<key>/`, which keeps other programs and sites out.
"""

import re
from pathlib import Path
from urllib.parse import quote

from flask import Flask, redirect, request, send_file
from markupsafe import Markup
from werkzeug import Response
from werkzeug.exceptions import Forbidden, MethodNotAllowed

from webide.assets import STATIC
from webide.checks.media import media_type
from webide.conversation.project import Project
from webide.core.errors import NotFound, Refused, WebideError
from webide.web.access import Access, require_origin, same_secret
from webide.web.failures import describe
from webide.workspace.elements import MAX_PAGE_CHARACTERS, page_version, with_markers
from webide.workspace.secrets import is_secret

BRIDGE_PATH = ".webide/bridge.js"  # Dotfiles are never served, so no project file has this name.
# Only these may come before a doctype without putting the page into quirks mode.
_UP_TO_DOCTYPE = re.compile(r"(?:\s|<!--.*?-->|<\?[^>]*>)*+<!doctype[^>]*>", re.I | re.S)
_BRIDGE_PARTS = ("preview-inspector.js", "preview-bridge.js")
_MESSAGE_PAGE = Markup(
    '<!doctype html><meta name="color-scheme" content="light dark"><title>Preview</title>'
    '<body style="display:grid;place-items:center;min-height:90vh;font:15px system-ui">'
    '<p style="max-width:28em;text-align:center;opacity:.7">{}</p>'
)


def create_preview_app(project: Project, access: Access) -> Flask:
    app = Flask(__name__, static_folder=None)
    site = _Site(project, access)
    app.before_request(site.respond)  # There are no routes: every path names a file.
    app.register_error_handler(Exception, site.explain)

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        response.headers["Content-Security-Policy"] = f"frame-ancestors 'self' {access.origin}"
        response.headers["Referrer-Policy"] = "same-origin"  # The key is in every URL.
        return response

    return app


class _Site:
    def __init__(self, project: Project, access: Access) -> None:
        self._project = project
        self._access = access

    def respond(self) -> Response:
        require_origin(self._access.preview_origin)
        if not self._has_key():
            return self._redirect_under_key()
        if request.method not in ("GET", "HEAD"):
            raise MethodNotAllowed(
                description=f"The preview only serves files: nothing handles a {request.method}."
            )
        path = request.path[1:].partition("/")[2]
        if path == BRIDGE_PATH:
            return Response(_bridge(), mimetype=media_type(path))
        if request.path.endswith("/"):
            return self._file(f"{path}index.html")
        if self._locate(path).is_dir():
            return _redirect(f"{quote(request.path)}/")
        return self._file(path)

    def explain(self, error: Exception) -> Response:
        failure = describe(error)
        page = str(_MESSAGE_PAGE.format(failure.message))
        if self._has_key():  # The bridge's address holds the key.
            page = self._with_bridge(page)
        return Response(page, failure.status, mimetype="text/html")

    def _has_key(self) -> bool:
        return same_secret(request.path[1:].partition("/")[0], self._access.preview_key)

    def _redirect_under_key(self) -> Response:
        """Lets `/css/a.css` work, for pages that have shown that they know the key."""
        base = self._access.preview_url
        if not same_secret(request.headers.get("Referer", "")[: len(base)], base):
            raise Forbidden("Open the preview from the IDE.")
        return _redirect(base + quote(request.path[1:]))

    def _locate(self, path: str) -> Path:
        workspace = self._project.workspace
        file = workspace.resolve(path)
        # Both spellings, since a link with a plain name may lead to a hidden file.
        names = (*Path(path).parts, *file.relative_to(workspace.root).parts)
        if any(name.startswith(".") for name in names):
            raise Refused(f"The preview does not serve hidden files, such as {path}.")
        if is_secret(path, workspace.root) and not file.is_dir():
            raise Refused(f"The preview does not serve files of secrets, such as {path}.")
        return file

    def _file(self, path: str) -> Response:
        file, kind = self._locate(path), media_type(path)
        text = self._project.draft(self._project.workspace.relative(path))
        if text is None and not file.is_file():
            raise NotFound(f"There is no {path} in this project yet.")
        if text is None and kind.startswith("text/"):
            text = self._read_text(path)
        if text is None:
            return send_file(file, kind, etag=False)
        # HTML that a script fetches is data, and must arrive unchanged.
        destination = request.headers.get("Sec-Fetch-Dest")
        if kind == "text/html" and destination == "iframe" and len(text) <= MAX_PAGE_CHARACTERS:
            text = self._with_bridge(with_markers(text), page_version(text))
        elif kind == "text/html" and destination != "empty":
            text = self._with_bridge(text)
        return Response(text, content_type=f"{kind}; charset=utf-8")

    def _read_text(self, path: str) -> str | None:
        """Decoded as in the editor. None for a file that the editor cannot open either."""
        try:
            return self._project.workspace.peek(path)
        except WebideError:
            return None

    def _with_bridge(self, page: str, version: str = "") -> str:
        """Puts the bridge before every other script, on a line that is already there."""
        tag = Markup('<script src="{}" data-ide="{}" data-version="{}"></script>').format(
            self._access.preview_url + BRIDGE_PATH, self._access.origin, version
        )
        page = page.removeprefix("\ufeff")
        start = match.end() if (match := _UP_TO_DOCTYPE.match(page)) else 0
        return f"{page[:start]}{tag}{page[start:]}"


def _bridge() -> str:
    """One script in one scope, so that the page gets no new global."""
    parts = "".join((STATIC / name).read_text(encoding="utf-8") for name in _BRIDGE_PARTS)
    return f"(() => {{{parts}}})();"


def _redirect(location: str) -> Response:
    query = request.query_string.decode("latin-1")
    return redirect(f"{location}?{query}" if query else location, 307)
