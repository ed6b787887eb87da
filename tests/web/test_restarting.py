import json
import socket
import sys
from contextlib import closing

import pytest

from webide.core.errors import WebideError
from webide.web.server import Server


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_a_restart_keeps_the_token_and_both_addresses(stand_in, web_settings, free_port, fetch):
    with closing(Server(stand_in, web_settings, free_port)) as first:
        first.start()
        assert fetch(f"{first.origin}/").status == 200
    with closing(Server(stand_in, web_settings)) as second:
        assert (second.url, second.preview_url, second.note) == (first.url, first.preview_url, "")
    stored = web_settings.home / "server.json"
    assert json.loads(stored.read_text())["version"] == 1
    assert sys.platform == "win32" or stored.stat().st_mode & 0o777 == 0o600


def test_a_busy_remembered_port_moves_for_one_run(stand_in, web_settings, free_port):
    with (
        closing(Server(stand_in, web_settings, free_port)) as first,
        closing(Server(stand_in, web_settings)) as second,
    ):
        assert second.origin != first.origin
        assert second.preview_url != first.preview_url
        assert f"Port {free_port} is in use" in second.note
    with closing(Server(stand_in, web_settings)) as third:
        assert third.url == first.url


def test_a_busy_chosen_port_is_an_error(stand_in, web_settings, free_port):
    with (
        socket.create_server(("127.0.0.1", free_port)),
        pytest.raises(WebideError, match=f"port {free_port}.*--port"),
    ):
        Server(stand_in, web_settings, free_port)


def test_one_projects_preview_key_does_not_open_another(server, stand_in, web_settings, tmp_path):
    project = type(stand_in)(tmp_path, web_settings, tmp_path / "other")
    with closing(project), closing(Server(project, web_settings, 0)) as other:
        assert other.token == server.token
        assert other.preview_url.split(".")[0] != server.preview_url.split(".")[0]


def test_a_newer_identity_is_explained_and_kept(stand_in, web_settings):
    web_settings.home.mkdir(exist_ok=True)
    (web_settings.home / "server.json").write_text('{"version": 2}')
    with pytest.raises(WebideError, match=r"server\.json was written by a newer"):
        Server(stand_in, web_settings, 0)
    assert (web_settings.home / "server.json").read_text() == '{"version": 2}'
