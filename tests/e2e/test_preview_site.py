"""The preview as a real site: its root, its address bar, dev servers and stopped drafts."""

import os
import re
import shlex
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.e2e.test_every_screen import AUDIT, AXE
from tests.support.ports import free_port
from tests.support.replies import command, say, write

VITE = Path(__file__).parents[2] / "node_modules" / "vite" / "bin" / "vite.js"
SITE = {
    "public/index.html": """<!doctype html><h1></h1><p id="runs"></p>
<a href="page.html?x=1#y">Page</a> <a href="page.html" target="_blank">Tab</a>
<a href="data.csv" download>Save</a> <a href="notes.txt">Notes</a>
<button onclick="history.pushState(0, '', '/users/7'); route()">User</button>
<script src="/app.js"></script><script type="module" src="/js/main.js"></script>""",
    "public/app.js": """route = () => document.querySelector("h1").innerText = location.pathname;
route();""",
    "public/js/main.js": 'import "/js/a.js"; import "./a.js";',
    "public/js/a.js": 'document.querySelector("#runs").append("ran")',
    "public/page.html": '<h1>One</h1><p style="height: 3000px"></p><h2 id="y">Far</h2>',
    "public/data.csv": "a,b\n",
    "public/notes.txt": "Plain notes",
}
FLASK = {
    "app.py": """from flask import Flask, render_template, session
app = Flask(__name__)
app.config.update(SECRET_KEY="test", TEMPLATES_AUTO_RELOAD=True)
@app.get("/")
def home():
    session["visits"] = session.get("visits", 0) + 1
    return render_template("home.html", filler="<hr>\\n" * 5)
""",
    "templates/home.html": """<!doctype html>{{ filler | safe }}
<h1>Visit {{ session.visits }}</h1>
<button class="buy">Buy</button>
<script>
  boom();
</script>
""",
}
VITE_APP = {
    "index.html": '<div id="app"></div><script type="module" src="/src/main.ts"></script>',
    "src/style.css": ".buy { color: red; }\n",
    "src/main.ts": """import "./style.css";
interface Item {
  name: string;
}
document.querySelector("#app")!.innerHTML = `
  <button class="buy">Buy</button>`;
boom();
""",
}


def make(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def audit(ide, name):
    ide.page.evaluate(AXE.read_text(encoding="utf-8"))
    assert ide.page.evaluate(AUDIT) == []
    if folder := os.environ.get("WEBIDE_SCREENSHOTS"):
        for theme, width in (("light", 1024), ("dark", 1440), ("dark", 1024), ("light", 1440)):
            ide.page.set_viewport_size({"width": width, "height": 720})
            ide.page.emulate_media(color_scheme=theme)
            ide.page.screenshot(path=Path(folder, f"{name}-{theme}-{width}.png"))
            assert ide.page.evaluate(AUDIT) == []


def test_a_site_has_a_root_an_address_and_a_history(root, start):
    make(root, SITE)
    ide = start().visit()
    address, title = ide.field("Address"), ide.preview.locator("h1")
    ide.pick("Mod+p", "index", "index.html")
    expect(title).to_have_text("/")
    expect(ide.preview.locator("#runs")).to_have_text("ran")
    with ide.page.context.expect_page() as opened:
        ide.preview.get_by_text("Tab").click()
    expect(opened.value.locator("h1")).to_have_text("One")
    opened.value.close()
    with ide.page.expect_download() as download:
        ide.preview.get_by_text("Save").click()
    assert download.value.path().read_text() == "a,b\n"

    ide.preview.get_by_text("Notes").click()
    expect(address).to_have_value("/notes.txt")
    ide.button("Back").press("Enter")
    ide.preview.get_by_text("User").click()
    expect(address).to_have_value("/users/7")
    (root / "public/js/a.js").write_text(SITE["public/js/a.js"].replace("ran", "again"))
    expect(ide.preview.locator("#runs")).to_have_text("again")
    expect(title).to_have_text("/users/7")

    address.fill("/page.html?x=1#y")
    address.press("Enter")
    expect(ide.preview.locator("#y")).to_be_in_viewport()
    (root / "public/page.html").write_text(SITE["public/page.html"].replace("One", "Two"))
    expect(title).to_have_text("Two")
    assert title.evaluate("location.search + location.hash") == "?x=1#y"
    ide.button("Back").click()
    expect(title).to_have_text("/users/7")
    ide.button("Forward").click()
    expect(title).to_have_text("Two")
    expect(address).to_have_value("/page.html?x=1#y")

    ide.button("Site root: public").press("Enter")
    ide.dialog.get_by_label("Folder").fill("nowhere")
    ide.press("Enter")
    expect(ide.dialog.get_by_role("alert")).to_contain_text("no folder nowhere")
    audit(ide, "site-root")
    ide.dialog.get_by_label("Folder").fill(".")
    ide.dialog.get_by_label("Folder").press("Enter")
    expect(address).to_have_value("/public/page.html")


def serve(start, line):
    running = start(command(line), say("Up."), say("Seen."))
    ide = running.visit()
    ide.send("Serve it")
    ide.button("Run once").click()
    job = ide.page.get_by_role("region", name="Background job")
    job.get_by_role("button", name=re.compile("^Preview")).click()
    return running, ide


def pick(ide, selector):
    ide.button("Pick an element").click()
    expect(ide.page.get_by_label("Element picker")).to_be_focused()
    ide.preview.locator(selector).click()
    return ide.page.locator(".pick-bar")


def test_a_flask_app_has_its_cookies_the_console_fix_this_and_the_picker(root, start):
    make(root, FLASK)
    running, ide = serve(start, f"{shlex.quote(sys.executable)} -m flask run -p {free_port()}")
    expect(ide.preview.locator("h1")).to_have_text("Visit 1")
    ide.button("Reload the preview").click()
    expect(ide.preview.locator("h1")).to_have_text("Visit 2")
    expect(ide.button("templates/home.html:5")).to_be_visible()
    expect(pick(ide, ".buy")).to_contain_text("templates/home.html:3")
    audit(ide, "dev-server")
    ide.button("Fix this").click()
    expect(ide.closing).to_have_count(2)
    seen = "".join(each.content for each in running.backend.passes[-1][0].prompt.messages)
    assert "boom is not defined" in seen and "  boom();" in seen

    workspace, path = running.project.workspace, "templates/home.html"
    workspace.write(path, "<h1>Saved</h1>\n", base=workspace.current_hash(path), author="user")
    expect(ide.preview.locator("h1")).to_have_text("Saved")


def test_a_vite_app_has_its_own_lines_the_picker_and_hot_updates(root, start):
    make(root, VITE_APP)
    _, ide = serve(start, f"node {shlex.quote(str(VITE))} --port {free_port()}")
    expect(ide.button("src/main.ts:7")).to_be_visible()
    bar = pick(ide, ".buy")
    expect(bar).to_contain_text("src/main.ts:6")
    expect(bar).to_contain_text("1 rule")
    (root / "src/style.css").write_text(".buy { color: blue; }\n")
    expect(ide.preview.locator(".buy")).to_have_css("color", "rgb(0, 0, 255)")


def test_a_stopped_draft_is_previewed_with_its_console_also_after_a_restart(root, start):
    page = "<!doctype html>\n<h1>Half</h1>\n<script>missing()</script>\n<p>More</p>\n<p>End</p>\n"
    first = start(write("a.html", page), pauses=["More"])
    ide = first.visit()
    ide.send("Make a.html")
    expect(ide.preview.locator("h1")).to_have_text("Half")
    ide.button("Stop").click()
    expect(ide.page.locator(".page-errors")).to_contain_text("missing is not defined")
    ide.page.close()
    first.server.close()
    first.project.close()

    ide = start(write("b.html", page.replace("Half", "Other")), pauses=["More"]).visit()
    expect(ide.page.locator(".page-errors")).to_contain_text("missing is not defined")
    audit(ide, "draft")
    assert not (root / "a.html").exists()
    ide.button("Keep draft").press("Enter")
    expect(ide.file_card("a.html")).to_have_attribute("data-state", "written")
    assert page.startswith(kept := (root / "a.html").read_text()) and "More" in kept

    ide.send("Make b.html")
    expect(ide.preview.locator("h1")).to_have_text("Other")
    ide.button("Stop").click()
    ide.button("Discard draft").click()
    expect(ide.tab("b.html")).to_have_count(0)
    expect(ide.preview.locator("h1")).to_have_text("Half")
    ide.button("Back").click()
    expect(ide.preview.locator("p")).to_contain_text("There is no b.html")
    assert not (root / "b.html").exists()
