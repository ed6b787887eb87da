"""The project's own dev server through the preview, and the way back to its files."""

import base64
import json
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from flask import Flask, redirect, request
from flask_sock import Sock
from websockets.sync import client

from webide.web.listener import Listener
from webide.web.preview import sites

FRAMED = {"Sec-Fetch-Dest": "iframe"}
TEMPLATE = """{% extends "base.html" %}
<ul class="cart">
  <li class="row">{{ item }}
    <button class="buy now">Buy</button></li>
</ul>
<button class="buy">Later</button><i></i><i></i>
<script>
  boom();
</script>
"""
MAP = {"sources": ["main.ts"], "mappings": ";AAgBA,IAAI;AADJ"}  # Line 2 is 17, and 3 is 16.
MAPPED = "a\nb\nc\n//# sourceMappingURL=data:application/json;base64,"
MAPPED += base64.b64encode(json.dumps(MAP).encode()).decode()


def shop(port):
    app = Flask(__name__)
    policy = "script-src 'nonce-abc'; frame-ancestors 'none'"
    headers = {"X-Frame-Options": "DENY", "Content-Security-Policy": policy}
    headers["Set-Cookie"] = "cart=1; SameSite=Lax; HttpOnly"
    page = "<!doctype html>\n<script>\n  boom();\n</script>é".encode("latin-1")
    app.add_url_rule("/", "home", lambda: (page, headers))
    app.add_url_rule("/src/main.ts", "script", lambda: MAPPED)
    app.add_url_rule("/away", "away", lambda: redirect(f"http://localhost:{port}/?x=1"))

    @app.route("/<path:_>", methods=["GET", "POST"])
    def echo(_):
        return f"{request.environ['RAW_URI']} {request.get_data(as_text=True)}"

    Sock(app).route("/live")(lambda ws: ws.send(ws.receive().upper()) or ws.receive())
    return app


@pytest.fixture
def address(stand_in):
    with closing(Listener(0)) as listener:
        listener.serve(shop(listener.port))
        stand_in.own_ports = lambda: {listener.port: "127.0.0.1"}
        yield f"http://localhost:{listener.port}"


@pytest.fixture
def origin(address, api):
    return api("preview/server", method="POST", save={"address": address})[1]["origin"]


def test_pages_get_the_bridge_and_everything_else_passes_as_it_is(origin, fetch):
    page = fetch(f"{origin}/", headers=FRAMED)
    assert page.body.startswith(b'<!doctype html><script src="/.webide/bridge.js"')
    assert b' nonce="abc">' in page.body and page.body.endswith(b"\xe9")
    assert "X-Frame-Options" not in page.headers
    assert page.headers.get_all("Content-Security-Policy")[0].strip() == "script-src 'nonce-abc';"
    assert page.headers["Set-Cookie"] == "cart=1; HttpOnly; SameSite=None; Secure; Partitioned"
    assert b"bridge" not in fetch(f"{origin}/").body
    assert fetch(f"{origin}/away").headers["Location"] == f"{origin}/?x=1"
    assert fetch(f"{origin}/a%2Fb?c=%20", "POST", body="d=1").body == b"/a%2Fb?c=%20 d=1"
    with (
        closing(socket.create_connection(("127.0.0.1", urlsplit(origin).port))) as raw,
        client.connect(f"{origin.replace('http', 'ws')}/live", sock=raw) as connection,
    ):
        connection.send("hot")
        assert connection.recv(10) == "HOT"


def test_only_the_projects_own_ports_and_no_private_file(
    address, origin, api, fetch, stand_in, monkeypatch
):
    for path in (".env", "%2Eenv", "config/secrets.yaml", ".git/HEAD", "node_modules/../.git/HEAD"):
        assert fetch(f"{origin}/{path}").status == 403
    assert fetch(f"{origin}/.env", headers={"Sec-Fetch-Dest": "script"}).status == 403
    assert fetch(f"{origin}/", headers={"Origin": "http://other.example"}).status == 403
    for path in ("api/token", "node_modules/.vite/deps/a.js"):
        assert fetch(f"{origin}/{path}").status == 200
    stand_in.own_ports = dict
    monkeypatch.setattr(sites, "PORTS_SECONDS", 0)
    assert fetch(f"{origin}/").status == 502
    assert api("preview/server", method="POST", save={"address": address})[1] == {"origin": None}


def test_lines_and_elements_are_found_in_the_sources(address, origin, site, api, fetch):
    files = {"templates/cart.html": TEMPLATE, "web/src/main.ts": "", "static/a.css": ".buy {}"}
    for path, text in files.items():
        (site / path).parent.mkdir(parents=True)
        (site / path).write_text(text)
    fetch(f"{origin}/", headers=FRAMED)
    fetch(f"{origin}/src/main.ts", headers={"Sec-Fetch-Dest": "script"})
    asked = [("index.html", 3), ("index.html", 1), ("gone.js", 1)]
    asked += [("src/main.ts", line) for line in (1, 2, 3)]
    places = api("preview/lines", method="POST", save={"address": address, "places": asked})[1][
        "places"
    ]
    mapped = [["web/src/main.ts", 17], ["web/src/main.ts", 16]]
    assert places == [["templates/cart.html", 8], None, None, None, *mapped]

    def pick(*clues):
        clues = [dict(zip(("tag", "values", "text"), each, strict=True)) for each in clues]
        pick = {"label": "x", "text": "", "clues": clues, "sheets": [{"path": "static/a.css"}]}
        return api("preview/element", method="POST", save={"address": address, "pick": pick})[1]

    found = pick(("button", ["buy", "now"], "Buy"))
    assert (found["reference"]["lines"], found["in_source"]) == ([4, 4], True)
    assert [rule["path"] for rule in found["rules"]] == ["static/a.css"]
    found = pick(("b", [], "Tea"), ("li", ["row"], ""))
    assert (found["reference"]["lines"], found["in_source"]) == ([3, 4], False)
    assert "No markup" in pick(("i", [], ""))["error"]["message"]
