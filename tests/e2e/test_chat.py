import json
import re
import sys

from playwright.sync_api import expect

from tests.e2e.ide import Ide
from tests.support.replies import command, read, say, todos, write

PYTHON = f'"{sys.executable}"'


def test_the_activity_line_says_what_is_going_on(start):
    running = start(
        write("a.txt", "word " * 60 + "end\n"),
        command("echo hi"),
        say("Well, that is all."),
        pauses=["write_file", "end", "Well"],
        script={"seconds_per_read": 0.004, "seconds_per_token": 0.012},
    )
    ide = running.visit()
    expect(ide.activity).to_have_text("Ready")
    ide.send("Go")
    expect(ide.activity).to_contain_text("Reading the prompt")
    expect(ide.activity).to_have_attribute("data-activity", "thinking")
    running.backend.go_on()
    expect(ide.activity).to_contain_text(re.compile(r"Writing a.txt.*\d tokens/s"))
    assert ide.page.evaluate("document.getAnimations().length") == 0
    running.backend.go_on()
    expect(ide.activity).to_contain_text("Waiting for your approval")
    ide.button("Deny").click()
    expect(ide.activity).to_have_attribute("data-activity", "replying")
    running.backend.go_on()
    expect(ide.activity).to_contain_text("Ready")
    expect(ide.page.locator(".tool-card")).to_contain_text("Denied")


def test_every_fenced_block_can_be_copied_and_saved_but_never_over_a_file_unasked(root, start):
    (root / "index.html").write_text("mine\n")
    reply = "Here:\n\n```html\n<p>a &amp; b</p>\n```\n\n1. Then:\n\n   ```\n   nested\n   ```\n"
    running = start(say(reply), script={"seconds_per_token": 0.02})
    running.context.grant_permissions(["clipboard-read", "clipboard-write"])
    ide = running.visit()
    ide.ask("Show me")
    expect(ide.button("Save")).to_have_count(2)

    ide.button("Copy").last.click()
    expect(ide.button("Copied")).to_be_visible()
    assert ide.page.evaluate("navigator.clipboard.readText()").splitlines() == ["nested"]

    ide.button("Save").first.click()
    ide.dialog.get_by_role("textbox").press("Enter")
    expect(ide.dialog.get_by_role("alert")).to_have_text("index.html already exists.")
    assert (root / "index.html").read_text() == "mine\n"
    ide.button("Replace it").click()
    ide.expect_editor_text("<p>a &amp; b</p>\n")
    assert (root / "index.html").read_text() == "<p>a &amp; b</p>\n"


def test_markup_in_names_contents_and_the_models_words_stays_text(root, start):
    markup = "<img src=x class=planted><script>planted()</script>"
    name = "&lt;b&gt;.txt" if sys.platform == "win32" else "<img src=x class=planted>.txt"
    (root / name).write_text(markup)
    reply = f"{markup}\n\nSee <b>this</b>, ![a cat](/cat.png) and [that](javascript:planted())."
    ide = start(
        read(name), write("b.txt", f"{markup}\n"), todos(f"[x] {markup}"), say(reply)
    ).visit()

    ide.open_file(name)
    ide.expect_editor_text(markup)
    ide.ask(markup)
    ide.page.locator(".tool-card button").first.click()
    for shown in (".user-card", ".tool-card .output", ".file-body", ".markdown", ".switcher"):
        expect(ide.page.locator(shown).first).to_contain_text(markup)
    expect(ide.replies).to_contain_text("See <b>this</b>, a cat and that.")
    expect(ide.page.locator(".planted, .markdown :is(img, b), [href^=javascript]")).to_have_count(0)


def test_a_run_reappears_whole_after_a_reload_and_a_closed_tab(start):
    words = [f"w{number}" for number in range(30)]
    running = start(say(" ".join(words)), pauses=["w9", "w19"])
    ide = running.visit()
    ide.send("Count")
    expect(ide.replies).to_have_text(" ".join(words[:10]))
    ide.composer.fill("half a thought")
    ide.reload()
    expect(ide.replies).to_have_text(" ".join(words[:10]))
    expect(ide.composer).to_have_value("half a thought")

    ide.page.close()
    running.backend.go_on()
    ide = running.visit()
    expect(ide.replies).to_have_text(" ".join(words[:20]))
    ide.button("Stop").click()
    expect(ide.closing).to_have_attribute("data-status", "stopped")
    expect(ide.page.locator(".user-card")).to_have_text("Count")
    expect(ide.replies).to_have_text(" ".join(words[:20]))


def test_a_second_tab_sends_during_a_run_then_stops_it_and_sends_that_again(start):
    running = start(say("First answer, cut short"), say("Second answer"), pauses=["First"])
    first, second = running.visit(), running.visit()
    first.send("One")
    expect(second.replies).to_have_text("First")

    second.send("Two")
    expect(first.page.get_by_label("Waiting message")).to_contain_text("Two")
    expect(second.composer).to_have_value("")

    second.button("Stop").click()
    expect(second.page.get_by_label("Waiting message")).to_contain_text("Not read yet")
    second.button("Take back to edit").click()
    expect(second.composer).to_have_value("Two")
    second.composer.press("Enter")
    for ide in (first, second):
        expect(ide.replies).to_have_text(["First", "Second answer"])
        expect(ide.page.locator(".user-card")).to_have_text(["One", "Two"])
    expect(second.composer).to_have_value("")


def test_an_early_enter_sends_only_the_text_that_it_was_pressed_for(start):
    running, held = start(say("Hello")), []

    def hold(page_side):
        server_side = page_side.connect_to_server()
        heard = []
        server_side.on_message(lambda message: heard.append(message))
        held.append((page_side, server_side, heard))

    running.context.route_web_socket("**/ws", hold)
    ide = Ide(running.context.new_page())
    waiting = ide.page.get_by_text("sent once webide has started")
    for is_changed in (True, False):
        ide.page.goto(running.server.url)
        ide.composer.fill("First")
        ide.press("Enter")
        expect(waiting).to_be_visible()
        if is_changed:
            ide.composer.fill("Half a th")
            expect(waiting).to_have_count(0)
        ide.until(lambda: held)
        page_side, server_side, heard = held.pop()
        while heard:
            page_side.send(heard.pop(0))
        server_side.on_message(lambda message, to=page_side: to.send(message))
        ide.wait_until_connected()
        expect(ide.composer).to_have_value("Half a th" if is_changed else "")
    expect(ide.replies).to_have_text("Hello")
    expect(ide.page.locator(".user-card")).to_have_text(["First"])
    expect(waiting).to_have_count(0)


def test_a_lost_update_and_a_lost_connection_both_heal(start):
    running = start(say("one two three four"), pauses=["two"])
    links = []

    def relay(page_side):
        def forward(message):
            notice = json.loads(message)
            if not any(change.get("text") == " three" for change in notice.get("changes", ())):
                page_side.send(message)

        page_side.connect_to_server().on_message(forward)
        links.append(page_side)

    running.context.route_web_socket("**/ws", relay)
    ide = running.visit()
    ide.send("Count")
    expect(ide.replies).to_have_text("one two")

    ide.page.route("**/api/session", lambda route: route.abort())
    links[0].close()
    expect(ide.page.get_by_role("alert")).to_contain_text("Disconnected")
    ide.page.unroute("**/api/session")
    expect(ide.page.get_by_role("alert")).to_have_count(0)
    expect(ide.activity).not_to_contain_text("Disconnected")

    running.backend.go_on()
    expect(ide.replies).to_have_text("one two three four")


def test_a_server_becomes_a_background_job_with_output_and_stop(root, start):
    (root / "serve.py").write_text(
        "import socket, time\n"
        "server = socket.create_server(('127.0.0.1', 0))\n"
        "print('serving now', flush=True)\n"
        "time.sleep(120)\n"
    )
    ide = start(command(f"{PYTHON} serve.py"), say("It runs.")).visit()
    ide.send("Start it")
    ide.button("Run once").click()

    job = ide.page.get_by_role("region", name="Background job")
    job.get_by_role("button", name="serve.py").click()
    expect(job).to_contain_text("serving now")
    ide.button("Stop this job").click()
    expect(job).to_contain_text("Ended")


def test_a_command_that_is_always_allowed_is_asked_about_once(start):
    ide = start(command("echo hi"), say("One."), command("echo hi"), say("Two.")).visit()
    ide.send("Greet")
    ide.button("Always for this command").click()
    expect(ide.closing).to_contain_text("No file changed")

    ide.ask("Again")
    expect(ide.page.locator(".answered")).to_have_count(1)
    expect(ide.page.locator(".tool-card[data-state=ok] .output")).to_have_text(["hi", "hi"])


def test_the_plan_can_be_edited_and_conversations_switched(start):
    ide = start(todos("Markup", "Styles", "Script"), say("Planned."), say("Hello.")).visit()
    ide.ask("Plan it")
    ide.page.get_by_role("checkbox", name="Step 1").click()
    ide.page.get_by_role("textbox", name="Step 2").fill("Colours")
    ide.button("Remove step 3").click()
    ide.page.get_by_role("textbox", name="Add a step").fill("Tests")
    ide.page.keyboard.press("Enter")

    ide.button("New conversation").click()
    expect(ide.page.locator(".todos")).to_have_count(0)
    ide.ask("Hi")
    ide.page.get_by_label("Switch conversation").select_option(label="Plan it")
    expect(ide.replies).to_have_text("Planned.")
    ide.reload()
    expect(ide.page.locator(".todos")).to_contain_text("1 of 3 done")
    steps = ide.page.locator(".todos [data-status] input")
    assert [step.input_value() for step in steps.all()] == ["Markup", "Colours", "Tests"]


def test_the_context_meter_shows_the_prompt_and_compacts_it(root, start):
    (root / "long.txt").write_text("many words on a line\n" * 60)
    ide = start(read("long.txt"), say("Read it.")).visit()
    ide.ask("Read long.txt")

    meter = ide.page.locator(".context-meter")
    expect(meter).to_contain_text(re.compile(r"[1-9][\d,]* / 8,192 tokens"))
    meter.click()
    expect(ide.dialog).to_contain_text("many words on a line")
    ide.button("Compact").click()
    expect(ide.dialog).not_to_contain_text("many words on a line")
    ide.page.keyboard.press("Escape")
    expect(ide.page.locator(".note")).to_contain_text("Compacted")

    ide.send("/compact")
    expect(ide.page.get_by_role("alert")).to_contain_text("nothing to compact")
