from playwright.sync_api import expect

from tests.support.replies import edit, say, write

PAGE = '<!doctype html>\n<button class="buy">Buy</button>\n<script>\nboom();\n</script>\n'


def test_plan_only_holds_for_resume_fix_this_and_the_picker(root, start):
    (root / "index.html").write_text(PAGE)
    turns = [write("a.txt", "one\ntwo\n"), say("A plan.")]
    turns += [edit("index.html", "boom();", ""), say("A plan.")] * 2
    ide = start(*turns, pauses=["one"], strategy="stream", render_pages=False).visit()
    ide.send("Write a.txt")
    expect(ide.file_card("a.txt")).to_contain_text("one")
    ide.button("Stop").click()
    ide.page.get_by_label("Mode", exact=True).select_option("plan")

    ide.button("Resume").click()
    expect(ide.replies).to_have_count(1)
    expect(ide.button("Stop")).to_have_count(0)
    assert not (root / "a.txt").exists()

    ide.button("Fix this").click()
    expect(ide.replies).to_have_count(2)
    expect(ide.button("Stop")).to_have_count(0)

    ide.button("Pick an element").click()
    ide.preview.locator(".buy").click()
    ide.field("What should change?").fill("make it green")
    ide.button("Change").click()
    expect(ide.replies).to_have_count(3)
    expect(ide.transcript.locator(".badge", has_text="Plan only")).to_have_count(2)
    assert (root / "index.html").read_text() == PAGE
