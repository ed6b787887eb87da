import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.sync.client import connect

STOPS = [signal.CTRL_BREAK_EVENT] if sys.platform == "win32" else [signal.SIGINT, signal.SIGTERM]


@pytest.mark.parametrize("stop", STOPS)
def test_the_command_serves_without_a_model_and_stops_cleanly(tmp_path, stop):
    (tmp_path / "demo").mkdir()
    arguments = ["demo", "--port", "0", "--no-browser", "--model", "absent.gguf"]
    with subprocess.Popen(
        [sys.executable, "-m", "webide", *arguments],
        cwd=tmp_path,
        env=os.environ | {"WEBIDE_HOME": str(tmp_path / "home"), "HF_HUB_OFFLINE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as process:
        try:
            url = urlsplit(next(line for line in process.stdout if "#token=" in line).strip())
            token = url.fragment.removeprefix("token=")
            with closing(HTTPConnection(url.netloc, timeout=10)) as http:
                http.request("GET", "/api/session", headers={"Authorization": f"Bearer {token}"})
                assert json.load(http.getresponse())["name"] == "demo"
            with connect(
                f"ws://{url.netloc}/ws", subprotocols=["webide", token], proxy=None
            ) as socket:
                socket.send('{"type": "open_conversation"}')
                while json.loads(socket.recv(10))["type"] != "snapshot":
                    pass
                process.send_signal(stop)
                assert process.communicate(timeout=20)[1] == ""
            assert process.returncode == 0
        finally:
            process.kill()
