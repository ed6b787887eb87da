"""Messages typed without the lists, a second tab, and the narrowest window."""

from playwright.sync_api import expect

from tests.e2e.audit import audit
from tests.support.replies import say


def test_mentions_and_commands_in_two_tabs_that_agree(root, start):
    (root / "docs").mkdir()
    (root / "notes.md").write_text("The key is under the mat.\n")
    (root / "docs" / "plan.md").write_text("Leave at dawn.\n")
    running = start(say("First half, second half."), say("Again."), pauses=["half,"], watch=False)
    one, two = running.visit(), running.visit()
    one.send("Read @notes.md, @plan.md and @property now")
    attached = two.transcript.get_by_role("list", name="Attached").get_by_role("listitem")
    expect(attached).to_have_text(["notes.md", "plan.md"])
    expect(two.replies).to_contain_text("First half")
    prompt = "".join(m.content for m in running.backend.passes[0][0].prompt.messages)
    assert "under the mat" in prompt and "at dawn" in prompt

    two.page.get_by_label("Mode", exact=True).select_option("plan")
    two.send("Wait")
    expect(two.page.locator(".refusal")).to_contain_text("stop the run")
    running.backend.go_on()
    for ide in (one, two):
        expect(ide.closing).to_have_attribute("data-status", "done")
        expect(ide.activity).to_contain_text("Ready")
    expect(two.page.locator(".refusal")).to_have_count(0)
    two.reload()
    expect(two.activity).to_have_text(one.activity.text_content())

    one.send("/new some text")
    expect(one.replies).to_have_text("Again.")
    expect(one.transcript).to_contain_text("some text")
    expect(one.transcript).not_to_contain_text("/new")
    expect(one.composer).to_have_value("")


def test_the_terminal_has_80_columns_in_the_narrowest_window(root, start):
    ide = start(watch=False).visit()
    ide.page.set_viewport_size({"width": 1024, "height": 720})
    ide.button("Show the terminal").click()
    expect(ide.page.get_by_role("textbox", name="Terminal")).to_be_focused()
    ide.page.keyboard.insert_text("stty size > new; mv new size")
    ide.press("Enter")
    ide.until((root / "size").exists)
    rows, columns = map(int, (root / "size").read_text().split())
    assert rows >= 10 and columns >= 80
    audit(ide.page, "terminal", ".terminals nav")
