import json
import re
from urllib.parse import quote

import pytest

ROUTES = ("session", "tree", "file?path=a.txt", "version/00", "context/c", "unknown")


def knock(server, fetch, token, headers):
    """The status of every route and of the socket."""
    bearer = {"Authorization": f"Bearer {token}"} if token else {}
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
        "Sec-WebSocket-Protocol": f"webide, {token}" if token else "webide",
    }
    save = json.dumps({"path": "new.txt", "text": "x", "base": None})
    return [
        *(fetch(f"{server.origin}/api/{r}", headers=bearer | headers).status for r in ROUTES),
        fetch(f"{server.origin}/api/file", "PUT", bearer | headers, save).status,
        fetch(f"{server.origin}/ws", headers=upgrade | headers).status,
    ]


def test_the_ides_own_page_is_let_in(server, fetch):
    statuses = knock(server, fetch, server.token, {"Origin": server.origin})
    assert statuses == [200, 200, 404, 404, 200, 404, 200, 101]


def test_nothing_runs_without_the_token(server, fetch, stand_in, site):
    preview_key = server.preview_url.removeprefix("http://").split(".")[0]
    for token in (None, "wrong", "é", "webide", server.token[:-1], preview_key):
        assert set(knock(server, fetch, token, {"Origin": server.origin})) == {401}
    assert stand_in.senders.empty()
    assert list(site.iterdir()) == []


def test_nothing_runs_for_another_site_even_with_the_token(server, fetch, stand_in, site):
    port = server.origin.rpartition(":")[2]
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Origin": "/".join(server.preview_url.split("/")[:3])},
        {"Origin": f"{server.origin}0"},
        {"Origin": f"http://other.example:{port}", "Host": f"other.example:{port}"},
        {"Host": f"other.example:{port}"},
        {"Host": "127.0.0.1"},
    ):
        assert set(knock(server, fetch, server.token, headers)) == {403}, headers
        for public in ("/", "/static/preview-bridge.js"):
            assert fetch(server.origin + public, headers=headers).status == 403
    assert stand_in.senders.empty()
    assert list(site.iterdir()) == []


@pytest.mark.parametrize("path", ["../outside/a.txt", "{outside}/a.txt", "link/a.txt"])
def test_paths_that_leave_the_project_are_refused(server, api, fetch, site, path):
    outside = site.parent / "outside"
    outside.mkdir()
    (outside / "a.txt").write_text("private")
    (site / "link").symlink_to(outside)
    path = path.format(outside=outside)
    assert api(f"file?path={quote(path)}")[0] == 403
    assert api(f"tree?path={quote(path.removesuffix('/a.txt'))}")[0] == 403
    assert api("file", {"path": f"{path}.new", "text": "x", "base": None})[0] == 403
    previewed = fetch(server.preview_url + quote(path, safe=""))  # A URL's `/` is the site's root.
    assert previewed.status == (404 if path.startswith("/") else 403)
    assert [file.name for file in outside.iterdir()] == ["a.txt"]


def test_a_visit_to_localhost_is_redirected_but_its_api_is_refused(server, fetch):
    localhost = server.origin.replace("127.0.0.1", "localhost")
    assert fetch(f"{localhost}/").headers["Location"] == f"{server.origin}/"
    bearer = {"Authorization": f"Bearer {server.token}"}
    assert fetch(f"{localhost}/api/session", headers=bearer).status == 403


def test_the_public_page_holds_no_secret_and_has_a_strict_policy(server, fetch):
    response = fetch(f"{server.origin}/")
    page, policy = response.body.decode(), response.headers["Content-Security-Policy"]
    assert server.token not in page
    assert server.preview_url not in page
    assert "<b>demo" not in page
    assert "frame-ancestors 'none'" in policy
    nonce = re.search(r"script-src 'self' 'nonce-([\w-]+)';", policy)[1]
    assert f'nonce="{nonce}"' in page
    assert nonce not in fetch(f"{server.origin}/").body.decode()


def test_static_files_revalidate_and_stay_in_their_folder(server, fetch):
    url = f"{server.origin}/static/preview-bridge.js"
    headers = fetch(url).headers
    assert headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert headers["Cache-Control"] == "no-cache"
    assert fetch(url, headers={"If-None-Match": headers["ETag"]}).status == 304
    assert fetch(f"{server.origin}/static/../pyproject.toml").status == 404
