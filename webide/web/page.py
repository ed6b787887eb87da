"""The page and all that it needs to take input, with the checks and headers of every request."""

import secrets
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

from flask import Flask, g, jsonify, redirect, render_template, request, send_from_directory
from werkzeug import Response
from werkzeug.exceptions import Unauthorized
from werkzeug.routing import Rule

from webide.assets import STATIC, TEMPLATES
from webide.checks.media import media_type
from webide.core.errors import Conflict
from webide.core.record import Record
from webide.files.paths import shown_name
from webide.store.projects import browser_key
from webide.web.access import Access, addressed_to, require_origin, require_token
from webide.web.bodies import MAX_BODY_BYTES, body
from webide.web.bundler import link
from webide.web.failures import describe
from webide.web.ticket import Ticket

PUBLIC_ENDPOINTS = ("page", "static", "script", "sheet", "redeem")
LOOPBACK = "http://localhost:* http://127.0.0.1:* https://localhost:* https://127.0.0.1:*"
FIRST_SHEETS = ("tokens", "base", "controls", "shell", "editor", "chat")  # Others build on them.

Join = Callable[[dict[str, str]], str]


class Redemption(Record):
    code: str


class _QuickRule(Rule):
    """Compiles its URL builder at need. Doing so for every route would hold up the start."""

    def _compile_builder(self, append_unknown: bool = True) -> Callable[..., tuple[str, str]]:
        compiled = super()._compile_builder
        return lambda *given, **values: compiled(append_unknown)(*given, **values)


def create_page_app(
    name: str, root: Path, state_folder: Path, access: Access, ticket: Ticket
) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=TEMPLATES)
    app.url_rule_class = _QuickRule
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES)
    app.before_request(lambda: _admit(access))
    app.after_request(lambda response: _harden(response, access))
    app.register_error_handler(Exception, _as_json)

    @app.get("/")
    def page() -> str:
        g.nonce = secrets.token_urlsafe(16)
        return render_template("index.html", project_name=name, csp_nonce=g.nonce)

    @app.post("/api/ticket")
    def redeem() -> dict[str, str]:
        if not ticket.redeem(body(Redemption).code):
            raise Unauthorized("That link has been used. Open the one that webide printed.")
        return {"token": access.token}

    @app.get("/api/session")
    def session() -> dict[str, str]:
        return {
            "name": shown_name(name),
            "root": shown_name(str(root)),
            "key": shown_name(browser_key(state_folder)),
            "preview_url": access.preview_url,
        }

    @app.get("/static/<path:filename>")
    def static(filename: str) -> Response:
        return send_from_directory(STATIC, filename, mimetype=media_type(filename))

    @app.get("/static/joined/page.js")
    def script() -> Response:
        return _joined(STATIC / "js", sorted(STATIC.glob("js/**/*.js")), link)

    @app.get("/static/joined/page.css")
    def sheet() -> Response:
        return _joined(STATIC, _sheets(), _in_a_row)

    return app


def _sheets() -> Iterable[Path]:
    libraries = (STATIC / "vendor" / name for name in ("icons.css", "xterm.css"))
    first = (STATIC / "css" / f"{name}.css" for name in FIRST_SHEETS)
    rest = sorted(STATIC.glob("css/*.css"), key=lambda path: path.stem)
    return dict.fromkeys([*libraries, *first, *rest])


def _joined(folder: Path, files: Iterable[Path], join: Join) -> Response:
    text = _join_once(folder, tuple((file, file.stat().st_mtime_ns) for file in files), join)
    response = Response(text, mimetype=media_type(request.path))
    response.cache_control.no_cache = True
    response.add_etag()
    return response.make_conditional(request)


@lru_cache(maxsize=2)
def _join_once(folder: Path, versions: tuple[tuple[Path, int], ...], join: Join) -> str:
    return join({f.relative_to(folder).as_posix(): f.read_text("utf-8") for f, _ in versions})


def _in_a_row(sheets: dict[str, str]) -> str:
    return "\n".join(sheets.values())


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
