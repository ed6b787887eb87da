"""`use_page` reaches the servers that the project's jobs and terminals run, and no other."""

import json
import shlex
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.support.replies import call, say

SERVER = """\
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not (to := {"/away": sys.argv[1], "/keys": "/secrets.json"}.get(self.path)):
            return super().do_GET()
        self.send_response(302)
        self.send_header("Location", to)
        self.end_headers()


ThreadingHTTPServer(("127.0.0.1", 0), Handler).serve_forever()
"""
PAGE = """<h1>Shop</h1><img src="/away"><img src="absent.png"><a href="{other}">Out</a>
<script>fetch({quoted}).catch(() => {{}}); new WebSocket({quoted}.replace("http", "ws"));
boom();</script>"""


@pytest.fixture
def stranger():
    """A server of the test's own, which the project did not start."""

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            server.visits += 1

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.visits, server.url = 0, f"http://127.0.0.1:{server.server_port}/"
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_terminals_server_is_used_and_nothing_else_is_reached(agent, stranger):
    agent.plant("serve.py", SERVER)
    agent.plant("secrets.json", "KEY=hunter2\n")
    agent.plant("index.html", PAGE.format(other=stranger.url, quoted=json.dumps(stranger.url)))
    own = []
    lines = ["{} | click a", "{}secrets.json", "{}keys", stranger.url]
    calls = [lambda request, line=line: call(f"use_page {line.format(*own)}") for line in lines]
    run = agent(*calls, say("Done."))
    terminals = run.project.terminals
    terminals.open().type(shlex.join([sys.executable, "serve.py", stranger.url]) + "\n")
    for _ in range(600):
        if ports := terminals.loopback_ports():
            break
        time.sleep(0.1)
    own += [f"http://localhost:{port}/" for port in ports]
    run.ask()
    used, secret, redirected, refused = run.outcomes
    assert "boom is not defined (/ line 3)" in used.detail
    assert "GET /absent.png gave 404" in used.detail
    assert f"blocked, outside the project: {stranger.url}" in used.detail
    assert "file of secrets" in secret.summary
    assert "file of secrets" in redirected.summary
    assert f"Those listen on {own[0]}" in refused.summary
    assert stranger.visits == 0 and "hunter2" not in "".join(run.prompts)
