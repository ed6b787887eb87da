"""A loopback stand-in for the Hugging Face Hub, which the real client library talks to."""

import hashlib
import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import urlsplit

import psutil


class Hub(ThreadingHTTPServer):
    """Serves `root/OWNER/REPO/FILE`, and answers 403 for a repository that is not there."""

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), Handler)
        self.root = root
        self.requests = []
        self.stalled = Event()  # Set once a download has stopped halfway.
        self.flowing = Event()  # While clear, downloads stop halfway.
        self.flowing.set()
        self.answering = Event()  # While clear, no request is answered.
        self.answering.set()
        self.status = 200  # Any other answers every request.
        self.breaks = 0  # This many downloads are cut off halfway.
        self.starts = []  # The byte at which each download began.

    def downloads(self):
        return [path for method, path in self.requests if method == "GET" and "/resolve/" in path]

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        self.server.requests.append((self.command, path))
        repo, _, file = path.removeprefix("/api/models")[1:].partition("/resolve/main/")
        folder = self.server.root / repo
        self.server.answering.wait()
        if self.server.status != 200:
            self.send_error(self.server.status)
        elif not folder.is_dir():
            self.send_error(403)
        elif file:
            self.send((folder / file).read_bytes())
        else:
            files = [{"rfilename": str(e.relative_to(folder))} for e in folder.rglob("*.*")]
            self.send(json.dumps({"id": repo, "siblings": files}).encode())

    do_HEAD = do_GET

    def send(self, body):
        self.send_response(206 if (asked := self.headers["Range"]) else 200)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        if asked:
            self.server.starts.append(int(asked.removeprefix("bytes=").rstrip("-")))
            body = body[self.server.starts[-1] :]
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2])
            if self.server.breaks:
                self.server.breaks -= 1
                return
            if not self.server.flowing.is_set():
                self.server.stalled.set()
                self.server.flowing.wait()
            self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *args):
        pass


@contextmanager
def serve_hub(tmp_path, monkeypatch):
    with Hub(tmp_path / "hub") as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        for name in ("HF_TOKEN", "HF_HUB_OFFLINE"):
            monkeypatch.delenv(name, raising=False)
        Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.flowing.set()
            hub.answering.set()
            hub.shutdown()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def contents(models_dir):
    return sorted(path.name for path in models_dir.glob("*") if path.name != ".lock")
