import shutil
import socket
import threading

import pytest

from webide.checks.page import PageChecker
from webide.core.errors import Cancelled, NotFound, Refused, WebideError
from webide.settings import Settings

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9H0"/></svg>'

# Everything here looks like a fault to a careless check, and is none.
GOOD = """<!doctype html>
<meta http-equiv="Content-Security-Policy" content="script-src 'self' 'unsafe-inline'">
<link rel="stylesheet" href="/css/a.css">
<style>
  body { margin: 0 }
  header { position: absolute; z-index: 1; color: #fff }
  .hero { background: linear-gradient(#012, oklch(30% 0.1 250)); color: #fff; height: 900px }
  h1 { background: linear-gradient(#f80, #fc0); background-clip: text; color: transparent }
  .photo { background: url(a.svg); color: #fff }
  .shade { position: relative; isolation: isolate; color: #fff }
  .shade::before { content: ""; position: absolute; inset: 0; z-index: -1; background: #000 }
  .reveal { opacity: 0.05; transition: 9s } .reveal.seen { opacity: 1 }
  .drawer { position: fixed; left: 100%; width: 300px }
</style>
<header><a href="#">Home</a> <a href="#top">Top</a> <a href="#café">Café</a></header>
<section class="hero"><br><br><h1>Title</h1><p>Words</p></section>
<p class="photo">On a picture</p><p class="shade">On an overlay</p>
<p class="reveal" id="café">Revealed <a href="about.html#team">About</a></p>
<p hidden style="color: #fff">Hidden</p><button disabled style="color: #eee">Off</button>
<div style="overflow-x: auto"><pre style="width: 900px">Wide</pre></div><nav class="drawer">x</nav>
<img src="a.svg" width="20" alt=""><ul id="list"></ul>
<form action="thanks.html" method="post"><input type="email" required><button>Send</button></form>
<button onclick="navigator.clipboard.writeText(crypto.randomUUID()); alert('Copied')">Copy</button>
<button onclick="location.reload()">Again</button><button onclick="history.back()">Back</button>
<script>const Range = 1; function scrollTo() { boom(); }</script>
<script type="module">
  import { ready } from "./js/a.js";
  localStorage.setItem("ready", ready);
  document.querySelector(".tab.active")?.classList.remove("active");
  document.querySelectorAll("#list li, input:checked");
  document.querySelectorAll(".row");
  window.add = () => (document.getElementById("list").innerHTML = '<li class="row">');
  const reveal = ([entry]) => entry.isIntersecting && entry.target.classList.add("seen");
  new IntersectionObserver(reveal).observe(document.querySelector(".reveal"));
</script>
"""

BAD = """<!doctype html>
<script>document.querySelectorAll(".card")</script>
<link rel="stylesheet" href="css/gone.css">
<body style="background: #111">
<section id="plans"><p>Black on near black</p></section>
<p id="faint" style="color: rgb(255 255 255 / 10%)">Translucent</p>
<p id="pale" style="color: #fff; background: linear-gradient(#eee, #ffd)">On a pale gradient</p>
<main style="color: #fff"><div class="card" style="width: 600px"><p>Wide</p></div>
<a href="#pricing" style="color: #fff">Prices</a>
<a href="terms.html" style="color: #fff">Terms</a>
<img src="data:image/png;base64,AAAA" alt="">
<button id="buy" onclick="checkout()">Buy</button>
<form id="join"><input type="email" required></form></main>
<script>document.querySelectorAll(".faq-item");
document.getElementById("join").onsubmit = () => null.value;</script>
<script>let broken = ;</script>
<script src="app.js"></script>
"""


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")


def test_a_sound_page_raises_no_alarm(checker, tmp_path):
    files = {"css/a.css": "a { color: inherit }", "js/a.js": "export const ready = 1"}
    write(tmp_path, files | {"index.html": GOOD, "a.svg": PICTURE, "about.html": ""})
    assert checker.check(tmp_path, "index.html") == []


@pytest.fixture(scope="module")
def faults(checker, tmp_path_factory):
    root = tmp_path_factory.mktemp("bad")
    write(root, {"app.js": "Promise.reject(new Error('late'));\n\nboom();", "index.html": "Old"})
    return checker.check(root, "index.html", BAD)


FAULTS = [
    ("empty_selector", "index.html", 2, "before that element exists"),
    ("missing_asset", "index.html", 3, "css/gone.css"),
    ("contrast", "index.html", 5, "#plans p is unreadable: #000000 on #111111"),
    ("contrast", "index.html", 6, "#faint"),
    ("contrast", "index.html", 7, "#pale"),
    ("overflow", "index.html", 8, "div.card reaches 608px"),
    ("dead_anchor", "index.html", 9, 'id="pricing"'),
    ("dead_anchor", "index.html", 10, "terms.html"),
    ("missing_asset", "index.html", 11, "is not an image"),
    ("script_error", "index.html", 12, "clicking #buy: ReferenceError: checkout"),
    ("empty_selector", "index.html", 14, '".faq-item") matches no element'),
    ("script_error", "index.html", 15, "submitting #join: TypeError"),
    ("script_error", "index.html", 16, "SyntaxError"),
    ("script_error", "app.js", 1, "late"),
    ("script_error", "app.js", 3, "boom is not defined"),
]


@pytest.mark.parametrize(("kind", "path", "line", "words"), FAULTS)
def test_each_fault_is_named_with_its_place(faults, kind, path, line, words):
    assert (kind, path, line) in [(p.kind, p.path, p.line) for p in faults if words in p.message]


def test_no_fault_is_reported_twice(faults):
    assert len(faults) == len(FAULTS)


@pytest.fixture(params=["as set", "whole"])
def any_checker(request, checker):
    """The suite prefers the headless shell, but most users have a whole browser."""
    whole = shutil.which("chromium") or shutil.which("google-chrome")
    if request.param == "as set" or not whole:
        yield checker
    else:
        with PageChecker(Settings(chromium=whole)) as other:
            yield other


def test_outside_requests_are_reported_and_never_sent(any_checker, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as outside:
        host = f"127.0.0.1:{outside.getsockname()[1]}"
        page = f"""<link rel="preconnect" href="http://{host}">
            <script src="http://{host}/chart.js"></script>
            <img src="http://{host}/a.png">
            <script>new WebSocket("ws://{host}/live"); fetch("http://{host}/data"); Chart()</script>
            <button onclick="open('http://{host}/'); location = 'http://{host}/'">Go</button>"""
        problems = any_checker.check(tmp_path, "index.html", page)
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()
    assert [p.kind for p in problems] == ["outside_request"] * 4
    assert sorted(p.line for p in problems) == [2, 3, 4, 4]


def test_a_page_reads_nothing_hidden_or_outside_the_project(checker, tmp_path):
    write(tmp_path, {"secret.js": "leaked()", "project/.hidden.js": "leaked()"})
    (tmp_path / "project/link.js").symlink_to(tmp_path / "secret.js")
    page = "".join(f'<script src="{s}.js"></script>' for s in ("..%2Fsecret", "link", ".hidden"))
    problems = checker.check(tmp_path / "project", "index.html", page)
    assert [p.kind for p in problems] == ["missing_asset"] * 3
    with pytest.raises(Refused):
        checker.check(tmp_path / "project", "../secret.js")
    with pytest.raises(NotFound):
        checker.check(tmp_path, "absent.html")


def test_routes_of_the_projects_own_server_are_not_faults(checker, tmp_path):
    page = '<a href="/cart">Cart</a><script>fetch("/api/items").then((r) => r.json())</script>'
    kinds = {p.kind for p in checker.check(tmp_path, "index.html", page)}
    assert {"dead_anchor", "missing_asset"} <= kinds
    write(tmp_path, {"app.py": ""})
    assert checker.check(tmp_path, "index.html", page) == []


def test_endless_scripts_are_reported_and_the_checker_carries_on(tmp_path):
    with PageChecker(Settings(), patience=3) as checker:
        (problem,) = checker.check(tmp_path, "a.html", "<script>for (;;) alert(1)</script>")
        assert "never finishes" in problem.message
        (problem,) = checker.check(tmp_path, "a.html", '<button onclick="for (;;);">Go</button>')
        assert problem.message.startswith("After clicking button: The page stops responding")
        assert checker.check(tmp_path, "a.html", "<p>Fine</p>") == []


def test_stop_ends_a_check(checker, tmp_path):
    cancel = threading.Event()
    threading.Timer(0.3, cancel.set).start()
    with pytest.raises(Cancelled):
        checker.check(tmp_path, "a.html", "<script>for (;;);</script>", cancel=cancel)


def test_without_a_browser_the_error_names_the_cause(tmp_path):
    checker = PageChecker(Settings(chromium=tmp_path / "absent"))
    with checker, pytest.raises(WebideError, match="absent, which is not a program"):
        checker.check(tmp_path, "a.html", "<p>Fine</p>")


def test_measuring_counts_visible_characters_and_takes_screenshots(checker, tmp_path):
    page = f"""<meta name="color-scheme" content="dark"><p>abc <b>d</b>ef</p>
        <p style="color: #222">gh</p><p style="background: url('data:image/svg+xml,')">ijk</p>
        <p style="height: 0; overflow: hidden">folded</p><details>closed<summary>!</summary>
        </details><p style="opacity: 0">faded</p>{PICTURE}"""
    measured = checker.measure(tmp_path, "a.html", page, screenshots=tmp_path / "shots")
    assert measured.text == "abc def\ngh\nijk\n!"
    assert (measured.readable_share, measured.unjudged_characters) == (6 / 8, 3)
    assert measured.background == "#121212"
    widths = [int.from_bytes(file.read_bytes()[16:20]) for file in measured.screenshots]
    assert widths == [1280, 375]


def test_an_error_on_a_countdowns_first_tick_is_found(checker, tmp_path):
    page = '<button onclick="setInterval(() => missing(), 1000)">Start</button>'
    (problem,) = checker.check(tmp_path, "timer.html", page)
    assert "missing is not defined" in problem.message
