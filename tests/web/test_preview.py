import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from webide.checks.browser import find_browser

BRIDGE = re.compile(r'<script src="[^"]*bridge\.js"[^>]*></script>')
FRAMED = {"Sec-Fetch-Dest": "iframe"}


def test_the_preview_needs_its_key_and_its_own_origin(server, site, fetch):
    (site / "a.css").write_text("private")
    url, port = f"{server.preview_url}a.css", urlsplit(server.preview_url).port
    assert fetch(url).body == b"private"
    assert fetch(url).headers["Cross-Origin-Resource-Policy"] == "same-origin"
    for refused in (
        fetch(f"http://localhost:{port}/a.css"),
        fetch(f"http://{'0' * 32}.localhost:{port}/a.css"),
        fetch(url, headers={"Host": "other.example"}),
        fetch(url, headers={"Origin": "http://other.example"}),
    ):
        assert refused.status == 403
        assert urlsplit(url).hostname.encode() not in refused.body
    assert fetch(url, "PUT", body="x").status == 405


def test_a_folder_is_redirected_to_its_index(server, site, fetch):
    (site / "my docs").mkdir()
    (site / "my docs/index.html").write_text("Docs")
    assert fetch(f"{server.preview_url}my%20docs?v=1").headers["Location"] == "/my%20docs/?v=1"
    assert fetch(f"{server.preview_url}my%20docs/").body == b"Docs"


def test_each_root_has_its_own_origin_which_serves_nothing_outside_it(site, api, fetch):
    for path in ("public/index.html", "web/a b.html", "web/.env", "web/tls.key", "notes.txt"):
        (site / path).parent.mkdir(exist_ok=True)
        (site / path).write_text(path)
    (site / "web/out.txt").symlink_to("../notes.txt")

    def opened(path, **more):
        found = api("preview/page", method="POST", save={"path": path, **more})[1]
        return found["origin"], found["root"], found["at"]

    whole, *place = opened("web/a b.html")
    assert place == ["", "/web/a%20b.html"]
    assert opened("public/index.html")[1:] == ("public", "/")
    for root, status in (("nowhere", 404), ("notes.txt", 404), ("..", 403), (".git", 403)):
        assert api("preview/root", method="POST", save={"root": root})[0] == status
    assert api("preview/root", method="POST", save={"root": "/web/"}) == (200, {"root": "web"})
    origin, *place = opened("web/a b.html", root="", at="/web/a%20b.html")
    assert place == ["web", "/a%20b.html"] and origin != whole
    assert fetch(f"{origin}/a%20b.html").body == b"web/a b.html"
    for path in ("../notes.txt", "%2E%2E/notes.txt", "out.txt", ".env", "tls.key"):
        assert fetch(f"{origin}/{path}").status == 403
    assert fetch(f"{origin}/notes.txt").status == 404
    opened("notes.txt", root="web", at="/route")  # As a page that lies about its file would.
    assert fetch(f"{origin}/route", headers=FRAMED).status == 403
    api("preview/root", method="POST", save={"root": "."})
    assert opened("public/index.html") == (whole, "", "/public/")


def test_hidden_files_are_refused_under_any_name(server, site, fetch):
    (site / ".env").write_text("private")
    (site / "plain.txt").symlink_to(site / ".env")
    for path in (".env", "%2Eenv", "a/../.env", "plain.txt", ".git/config"):
        assert fetch(server.preview_url + path).status == 403


def test_a_draft_stands_in_for_the_file(server, site, stand_in, fetch):
    missing = fetch(f"{server.preview_url}%3Cb%3E.html")
    assert missing.status == 404
    assert b"no &lt;b&gt;.html" in missing.body
    (site / "index.html").write_text("Old")
    stand_in.drafts.update({"index.html": "<h1>Ne", "new/a.js": ""})
    assert fetch(server.preview_url).body.endswith(b"<h1>Ne")
    assert fetch(f"{server.preview_url}new/a.js").status == 200


@pytest.mark.parametrize(
    ("name", "saved", "kind", "served"),
    [
        ("a.mjs", "é".encode(), "text/javascript; charset=utf-8", "é".encode()),
        ("A.CSS", "crème".encode("utf-16"), "text/css; charset=utf-8", "crème".encode()),
        ("a.png", b"\x89PNG\0\r\n", "image/png", b"\x89PNG\0\r\n"),
    ],
)
def test_files_have_the_right_type(server, site, fetch, name, saved, kind, served):
    (site / name).write_bytes(saved)
    response = fetch(server.preview_url + name)
    assert (response.headers["Content-Type"], response.body) == (kind, served)
    assert response.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<!DOCTYPE html>", "\n<p>"),
        ("\n<!-- <!doctype a> -->\n<?xml v?><!doctype\nhtml>", "<p>"),
        ("", "<p>No doctype</p><!doctype html>"),
        ("", "<!DOCT"),
    ],
)
def test_the_bridge_comes_straight_after_the_doctype(server, stand_in, fetch, before, after):
    stand_in.drafts["index.html"] = before + after
    page = re.sub(
        r' data-webide-at="[^"]*"', "", fetch(server.preview_url, headers=FRAMED).body.decode()
    )
    assert BRIDGE.split(page) == [before, after]
    as_data = fetch(server.preview_url, headers={"Sec-Fetch-Dest": "empty"})
    assert as_data.body.decode() == before + after


PAGE = """<!doctype html>
<title>Plans</title><link rel="stylesheet" href="/css/a.css">
<a href="#plans">Plans</a><img src="gone.png"><h2 id="plans" style="margin: 2000px 0">Here</h2>
<script type="module" src="js/main.js"></script>
<script>let scrollY = "mine"; function scrollTo() {}
boom();</script>
"""
MAIN = """import { word } from "/js/word.js";
localStorage.setItem("word", word); localStorage.visits = Number(localStorage.visits ?? 0) + 1;
console.error("Noted", { word });
Promise.reject(new Error("late"));
"""
EMBED = """(src) => {
  window.heard = [];
  addEventListener("message", (event) => heard.push(event.data));
  const sandbox = "allow-scripts allow-same-origin allow-forms allow-modals";
  const frame = Object.assign(document.createElement("iframe"), { src, sandbox });
  document.body.replaceChildren(frame);
}"""


def use_preview(server, settings):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser(settings)).new_page()
        page.goto(server.origin)
        page.evaluate(EMBED, server.preview_url)

        def wait_for(condition):
            page.wait_for_function(f"() => heard.some((message) => {condition})")

        wait_for("message.type === 'loaded'")
        frame = page.frames[1]
        facts = frame.evaluate(
            "[document.compatMode, localStorage.word, getComputedStyle(document.body).color]"
        )
        frame.click("a")
        wait_for("message.y > 1000")
        page.evaluate("frames[0].postMessage({ type: 'scroll_to', x: 0, y: 77 }, '*')")
        wait_for("message.y === 77")
        heard = page.evaluate("heard.splice(0)")
        frame.evaluate("setTimeout(() => location.reload())")
        wait_for("message.type === 'loaded'")
        return [*facts, frame.evaluate("localStorage.getItem('visits')")], heard


def test_a_page_behaves_as_in_a_tab_and_reports_to_the_ide(server, stand_in, web_settings):
    stand_in.drafts.update({"index.html": PAGE, "css/a.css": "body { color: red }"})
    stand_in.drafts.update({"js/main.js": MAIN, "js/word.js": "export const word = 'hi'"})
    with ThreadPoolExecutor() as thread:  # Other tests may hold this thread's one Playwright.
        facts, heard = thread.submit(use_preview, server, web_settings).result()
    assert facts == ["CSS1Compat", "hi", "rgb(255, 0, 0)", "2"]
    assert {
        "source": "webide-preview",
        "type": "loaded",
        "path": "index.html",
        "title": "Plans",
    } in heard
    entries = [entry for m in heard if m["type"] == "console" for entry in m["entries"]]
    assert {(e["file"], e["line"], e["message"]) for e in entries if e["level"] == "error"} == {
        ("index.html", 3, "Could not load gone.png"),
        ("index.html", 6, "Uncaught ReferenceError: boom is not defined"),
        ("js/main.js", 3, 'Noted {"word":"hi"}'),
        ("js/main.js", 4, "Unhandled rejection: Error: late"),
    }


def test_ignored_files_are_served_but_no_file_of_secrets_under_any_name(server, site, fetch):
    for path in ("config/secrets.yaml", "dist/app.js", "tls.key", "../outside.txt"):
        (site / path).parent.mkdir(exist_ok=True)
        (site / path).write_text("hunter2")
    (site / ".gitignore").write_text("config/\ndist/\n")
    (site / "data.yaml").symlink_to("config/secrets.yaml")
    (site / "out.txt").symlink_to("../outside.txt")
    assert fetch(f"{server.preview_url}dist/app.js").body == b"hunter2"
    spellings = "config/secrets.yaml", "dist/../config/%73ecrets.yaml", "config/secrets.yaml/."
    for path in (*spellings, "tls.key", "data.yaml", "out.txt", "../outside.txt"):
        response = fetch(server.preview_url + path)
        assert response.status == 403 and b"hunter2" not in response.body
