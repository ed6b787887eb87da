import sys

from playwright.sync_api import expect

from tests.support.ports import free_port
from tests.support.replies import command, edit, say

FILLER = "".join(f"<p>Paragraph {number} of a long page.</p>\n" for number in range(1300))
PAGE = (
    '<!doctype html>\n<link rel="stylesheet" href="a.css">\n<button class="buy">Buy</button>\n'
    f"{FILLER}<script>\nconst price = 3;\n</script>\n"
)


def shown(running):
    return "".join(each.content for each in running.backend.passes[0][0].prompt.messages)


def test_widths_a_new_tab_and_css_that_is_swapped_without_a_reload(root, start):
    (root / "index.html").write_text(PAGE)
    (root / "a.css").write_text(".buy { color: red; }\n")
    ide = start().visit()
    body = ide.preview.locator("body")
    for name, pixels in (("Phone", 375), ("Tablet", 768), ("Desktop", 1280)):
        ide.button(f"{name} width").click()
        expect(ide.preview.locator("html")).to_have_js_property("clientWidth", pixels)
    ide.page.wait_for_timeout(1500)  # For the loads that follow the connection.
    body.evaluate("window.untouched = true")
    (root / "a.css").write_text(".buy { color: blue; }\n")
    expect(ide.preview.locator(".buy")).to_have_css("color", "rgb(0, 0, 255)")
    assert body.evaluate("window.untouched")
    with ide.page.context.expect_page() as opened:
        ide.page.get_by_role("link", name="Open in a new tab").click()
    expect(opened.value.locator(".buy")).to_be_visible()


def test_a_picked_element_of_a_long_page_reaches_a_small_window_with_its_rules(root, start):
    (root / "index.html").write_text(PAGE)
    (root / "a.css").write_text("p { margin: 0; }\n.buy { color: red; }\n")
    running = start(
        edit("a.css", "red", "green"), say("Ok."), script={"window": 1024}, strategy="stream"
    )
    ide = running.visit()
    expect(ide.preview.locator(".buy")).to_be_visible()
    ide.page.wait_for_timeout(1500)
    ide.button("Pick an element").click()
    ide.preview.locator(".buy").click()
    ide.field("What should change?").fill("make it green")
    ide.press("Enter")
    expect(ide.preview.locator(".buy")).to_have_css("color", "rgb(0, 128, 0)")
    assert len(PAGE) > 45_000 and "Paragraph 9" not in shown(running)
    assert '<button class="buy">' in shown(running) and ".buy { color: red; }" in shown(running)


def test_a_console_error_links_to_its_line_and_fix_this_gives_just_that_code(root, start):
    (root / "index.html").write_text(PAGE.replace("= 3", "= boom()"))
    (root / "a.css").write_text("")
    running = start(
        edit("index.html", "boom()", "3"), say("Ok."), script={"window": 1024}, strategy="stream"
    )
    ide = running.visit()
    ide.button("index.html:1305").click()
    expect(ide.page.locator(".editor-status")).to_contain_text("Ln 1305")
    ide.button("Fix this").click()
    expect(ide.page.locator(".page-errors")).to_have_count(0)
    assert "boom is not defined" in shown(running) and "Paragraph 9" not in shown(running)
    assert (root / "index.html").read_text() == PAGE


def test_a_terminal_survives_a_reload_and_its_traceback_has_fix_this(root, start):
    (root / "a.py").write_text("x = 1\nprint(x / 0)\n")
    running = start(say("Seen."))
    ide = running.visit()
    screen = ide.page.locator(".xterm-rows")
    ide.button("Show the terminal").click()
    screen.click(force=True)
    ide.page.keyboard.type("WORD=kept; echo $((6*7))\n")
    expect(screen).to_contain_text("42")
    ide.reload()
    expect(screen).to_contain_text("42")
    screen.click(force=True)
    ide.page.keyboard.type(f"clear; {sys.executable} a.py; echo was-$WORD\n")
    expect(screen).to_contain_text("was-kept")
    ide.button("Fix this").click()
    expect(ide.closing).to_be_visible()
    assert "ZeroDivisionError" in shown(running) and "print(x / 0)" in shown(running)


def test_the_agents_dev_server_is_a_job_that_can_be_previewed_and_stopped(root, start):
    (root / "site").mkdir()
    (root / "site" / "index.html").write_text("<h1>From the server</h1>")
    port = free_port()
    serve = f"{sys.executable} -u -m http.server {port} --bind 127.0.0.1 --directory site"
    running = start(command(serve), say("Up."))
    ide = running.visit()
    ide.send("Serve it")
    ide.button("Run once").click()
    job = ide.page.get_by_role("region", name="Background job")
    job.get_by_role("button", name="Preview").click()
    expect(ide.preview.get_by_role("heading")).to_have_text("From the server")
    expect(job).to_contain_text("GET /")
    ide.button("Stop this job").click()
    expect(job).to_contain_text("Ended")
