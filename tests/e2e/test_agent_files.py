import re

from playwright.sync_api import expect

from tests.support.replies import append, edit, read, say, write

PAGE = """<!doctype html>
<html>
<head><title>Timer</title></head>
<body>
<h1>Timer</h1>
<p id="time">05:00</p>
<button id="start">Start</button>
<script>
start.onclick = () => (time.textContent = "04:59");
</script>
</body>
</html>
"""


def numbered(first, last):
    return "".join(f"line {number}\n" for number in range(first, last + 1))


def test_a_page_is_written_previewed_edited_by_hand_and_changed_again(root, start):
    running = start(
        write("timer.html", PAGE),
        say("Made **timer.html**."),
        edit("timer.html", '<button id="start">Start</button>', '<button id="start">Go</button>'),
        say("Renamed it."),
        pauses=["</h1>\n", "05:00</p>\n"],
    )
    ide = running.visit()
    ide.page.get_by_role("button", name="A countdown timer").click()
    expect(ide.composer).to_have_value(re.compile("timer.html"))
    ide.button("Send").click()

    card = ide.file_card("timer.html")
    expect(card.locator("header")).to_contain_text("5 lines")
    expect(ide.editor).to_contain_text("<h1>Timer</h1>")
    expect(ide.preview.locator("h1")).to_have_text("Timer")
    expect(ide.composer).to_be_focused()
    expect(ide.composer).to_have_value("")
    running.backend.go_on()
    expect(ide.preview.locator("#time")).to_have_text("05:00")
    assert not (root / "timer.html").exists()
    running.backend.go_on()

    expect(ide.closing).to_contain_text("1 changed, 0 failed")
    expect(ide.replies.locator("strong")).to_have_text("timer.html")
    expect(ide.tree_item("timer.html")).to_be_visible()
    expect(ide.preview.locator("script")).to_have_count(1)
    ide.preview.get_by_role("button", name="Start").click()
    expect(ide.preview.locator("#time")).to_have_text("04:59")

    ide.type_after("<h1>", "<hr>")  # Not saved: sending does that.
    ide.ask("Call the button Go")
    expected = PAGE.replace("</h1>", "</h1><hr>").replace(">Start<", ">Go<")
    assert (root / "timer.html").read_text() == expected
    ide.expect_editor_text(expected)
    expect(ide.page.locator(".cm-agent-line")).to_have_text('<button id="start">Go</button>')
    expect(ide.preview.get_by_role("button")).to_have_text("Go")
    expect(ide.preview.locator("hr")).to_have_count(1)


def test_after_an_append_header_body_editor_and_disk_agree(root, start):
    (root / "log.txt").write_bytes(numbered(1, 374).encode())
    running = start(append("log.txt", numbered(375, 633)), say("Done."), pauses=["line 400\n"])
    ide = running.visit()
    ide.send("Add the rest")

    card = ide.file_card("log.txt")
    expect(card.locator(".line-count")).to_have_text("400 lines")
    ide.expect_text(card.locator(".file-body"), numbered(1, 400))
    ide.expect_editor_text(numbered(1, 400))
    expect(ide.page.locator(".cm-line", has_text="line 400")).to_be_in_viewport()
    running.backend.go_on()

    expect(ide.closing).to_be_visible()
    for _ in ("as it arrived", "from a snapshot"):
        expect(card).to_have_count(1)
        expect(card.locator("header")).to_contain_text("633 lines+259")
        ide.expect_text(card.locator(".file-body"), numbered(1, 633))
        expect(card.locator(".line").last).to_have_attribute("data-number", "633")
        ide.expect_editor_text(numbered(1, 633))
        ide.reload()
    assert (root / "log.txt").read_text() == numbered(1, 633)


def test_the_closing_card_counts_a_failed_write_whatever_the_model_claims(root, start):
    (root / "docs").write_text("a file, not a folder\n")
    ide = start(write("docs/a.txt", "hello\n"), say("All went well!")).visit()

    closing = ide.ask("Write docs/a.txt")
    expect(closing).to_contain_text("0 changed, 1 failed")
    expect(closing).to_contain_text("docs is a file")
    expect(closing).not_to_contain_text("Done")
    expect(ide.page.locator(".tool-card")).to_contain_text("Failed")
    expect(ide.file_card("docs/a.txt")).to_have_attribute("data-state", "failed")


def test_text_that_arrives_a_byte_at_a_time_is_exact_everywhere(root, start):
    text = "ñ 東京 🦊"
    ide = start(
        write("fox.txt", f"{text}\n"), say(text), script={"seconds_per_token": 0.02}
    ).visit()

    ide.ask(text)
    ide.expect_text(ide.page.locator(".user-card"), text)
    ide.expect_text(ide.replies.locator("p"), text)
    ide.expect_text(ide.file_card("fox.txt").locator(".file-body"), f"{text}\n")
    ide.expect_editor_text(f"{text}\n")
    assert (root / "fox.txt").read_bytes() == f"{text}\n".encode()


def test_a_draft_takes_neither_the_focus_nor_the_text_of_someone_typing(root, start):
    (root / "notes.txt").write_bytes(b"one\ntwo\n")
    running = start(
        write("other.txt", "other\n"),
        read("notes.txt"),
        write("notes.txt", "one\ntwo\nagent\nmore\n"),
        say("Done."),
        pauses=["write_file", "agent\n"],
    )
    ide = running.visit()
    ide.open_file("notes.txt")
    ide.send("Write both")
    expect(ide.button("Stop")).to_be_visible()
    ide.type_after("one", " mine")
    running.backend.go_on()

    expect(ide.page.get_by_text("your unsaved text is kept")).to_be_visible()
    expect(ide.tab("other.txt")).to_have_attribute("aria-selected", "false")
    ide.page.keyboard.type("!")
    ide.button("Show the draft").click()
    ide.expect_editor_text("one\ntwo\nagent\n")
    running.backend.go_on()

    ide.expect_editor_text("one mine!\ntwo\nagent\nmore\n")
    expect(ide.tab("notes.txt, unsaved")).to_be_visible()


def test_a_half_written_script_reports_no_error_and_a_stopped_draft_resumes(root, start):
    page = PAGE.replace("<p ", "<script>document.title = 'ran'; missing();</script>\n<p ")
    running = start(write("a.html", page), say("Done."), pauses=["05:00"])
    ide = running.visit()
    ide.send("Make a.html")
    expect(ide.preview.locator("title")).to_have_js_property("text", "ran")
    expect(ide.page.locator(".page-errors")).to_have_count(0)
    ide.button("Stop").click()

    expect(ide.file_card("a.html")).to_have_attribute("data-state", "unfinished")
    expect(ide.page.get_by_text("Unfinished draft")).to_be_visible()
    ide.button("Resume").click()

    expect(ide.closing).to_have_count(2)
    expect(ide.page.locator(".page-errors")).to_contain_text("missing is not defined")
    assert (root / "a.html").read_text() == page
    expect(ide.closing.first.get_by_role("button", name="Resume")).to_have_count(0)


def test_a_rewrite_that_would_wipe_a_file_is_asked_about_every_time(root, start):
    old = "".join(f"def step_{number}():\n    return {number}\n" for number in range(40))
    new = "def step_0():\n    return 0\n"
    (root / "a.py").write_bytes(old.encode())
    rewrite = (write("a.py", new), say("Done."))
    ide = start(read("a.py"), *rewrite, *rewrite).visit()
    question = ide.transcript.get_by_role("article", name="Overwrite this file?")

    ide.send("Tidy a.py")
    expect(question).to_contain_text("39 of the 40")
    expect(question.get_by_role("button")).to_have_text(["Overwrite", "Deny"])
    expect(ide.activity).to_contain_text("Waiting for your approval")
    ide.button("Deny").click()
    expect(ide.closing).to_contain_text("0 changed, 1 failed")
    assert (root / "a.py").read_text() == old

    ide.send("I mean it")
    expect(question).to_be_visible()
    ide.reload()
    ide.button("Overwrite").click()
    expect(ide.closing.nth(1)).to_contain_text("1 changed, 0 failed")
    expect(ide.page.locator(".answered span")).to_contain_text(["Denied", "Allowed once"])
    assert (root / "a.py").read_text() == new
