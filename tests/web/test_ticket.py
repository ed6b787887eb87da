import json
import threading
import webbrowser
from types import SimpleNamespace

from click.testing import CliRunner

from webide.cli import main, serve
from webide.web import ticket


def redeem(server, fetch, code, **headers):
    response = fetch(f"{server.origin}/api/ticket", "POST", headers, json.dumps({"code": code}))
    return json.loads(response.body).get("token") or response.status


def test_a_ticket_gives_the_token_once_and_opens_nothing_itself(server, fetch):
    assert redeem(server, fetch, "") == 401
    code = server.one_time_url().partition("#token=")[2]
    bearer = {"Authorization": f"Bearer {code}"}
    assert fetch(f"{server.origin}/api/session", headers=bearer).status == 401
    assert redeem(server, fetch, code, Origin="null") == 403
    assert [redeem(server, fetch, each) for each in (code[:-1], code, code)] == [
        401,
        server.token,
        401,
    ]


def test_it_expires(server, fetch, monkeypatch):
    monkeypatch.setattr(ticket, "LIFE_SECONDS", 0)
    assert redeem(server, fetch, server.one_time_url().partition("#token=")[2]) == 401


def test_the_browser_is_not_started_with_the_token(site, tmp_path, monkeypatch):
    opened = []

    def interrupt(seconds):
        for thread in threading.enumerate():
            if thread.name == "browser":
                thread.join()
        raise KeyboardInterrupt

    monkeypatch.setenv("WEBIDE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr(serve, "_interrupt_on_signals", lambda: None)
    monkeypatch.setattr(serve, "time", SimpleNamespace(sleep=interrupt))
    printed = CliRunner().invoke(main, [str(site), "--port", "0", "--model", "absent.gguf"]).stdout
    address, _, token = printed.split()[-1].partition("#token=")
    assert opened[0].startswith(f"{address}#token={ticket.PREFIX}") and token not in opened[0]
