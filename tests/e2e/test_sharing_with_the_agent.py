"""Typing beside the agent, reviewing its turns, and the modes."""

import pytest
from playwright.sync_api import expect

from tests.support.git import commit_all, git
from tests.support.replies import command, edit, read, say, write

CSS = "h1 {\n  color: red;\n}\n\np {\n  margin: 0;\n}\n\na {\n  gap: 1px;\n}\n"
BLUE = CSS.replace("red", "blue")


@pytest.mark.parametrize("way", ["saved", "unsaved", "another editor"])
def test_a_value_changed_while_the_agent_rewrites_the_file_survives(root, start, way):
    (root / "a.css").write_text(CSS)
    running = start(read("a.css"), write("a.css", BLUE), say("Done."), pauses=["blue"])
    ide = running.visit()
    ide.open_file("a.css")
    ide.send("Make it blue")
    if way == "another editor":
        expect(ide.file_card("a.css")).to_contain_text("blue")
        (root / "a.css").write_text(CSS.replace("1px", "9px"))
    else:
        ide.button("Back to the file").click()
        ide.type_after("gap: 1px", "9px;", erase=4)
    if way == "saved":
        ide.save()
    running.backend.go_on()
    expect(ide.closing).to_contain_text("Done")
    ide.expect_editor_text(BLUE.replace("1px", "9px"))
    if way == "unsaved":
        assert (root / "a.css").read_text() == BLUE
        ide.save()
    assert (root / "a.css").read_text() == BLUE.replace("1px", "9px")


def test_an_overlap_shows_both_versions_and_the_users_stands_until_they_choose(root, start):
    (root / "a.css").write_text(CSS)
    rewritten = write("a.css", BLUE.replace("margin: 0", "margin: 4px"))
    running = start(read("a.css"), rewritten, say("Hm."), pauses=["blue"])
    ide = running.visit()
    ide.send("Make it blue")
    expect(ide.file_card("a.css")).to_contain_text("blue")
    (root / "a.css").write_text(green := CSS.replace("red", "green"))
    running.backend.go_on()
    ide.button("Compare").click()
    expect(ide.page.locator(".clash pre")).to_have_text(["color: green;", "color: blue;"])
    assert (root / "a.css").read_text() == green
    ide.button("Apply").click()
    expect(ide.button("Compare")).to_have_count(0)
    assert (root / "a.css").read_text() == green.replace("margin: 0", "margin: 4px")


def test_a_save_that_is_merged_on_the_server_is_not_undone_by_the_next(root, start):
    (root / "a.css").write_text(CSS)
    ide = start(watch=False).visit()
    ide.open_file("a.css")
    (root / "a.css").write_text(BLUE)
    ide.type_after("gap: 1px", "9px;", erase=4)
    ide.save()
    ide.expect_editor_text(BLUE.replace("1px", "9px"))
    ide.type_after("margin: 0", "5px;", erase=2)
    ide.save()
    assert (root / "a.css").read_text() == BLUE.replace("1px", "9px").replace(" 0;", " 5px;")


def test_hunks_undo_and_redo_touch_only_what_the_turn_changed(root, start):
    (root / "a.css").write_text(CSS)
    commit_all(root)
    both = BLUE.replace("1px", "2px")
    turns = (
        read("a.css"),
        write("a.css", both),
        write("b.js", "go();\n"),
        command("echo x > made.txt"),
    )
    ide = start(*turns, say("Done.")).visit()
    ide.send("Change things")
    ide.button("Run once").click()
    expect(ide.transcript).to_contain_text("Commands changed made.txt.")
    (root / "mine.csv").write_text("1,2\n")
    git(root, "add", "mine.csv")
    git(root, "commit", "-qm", "Mine")
    before = git(root, "rev-parse", "HEAD"), git(root, "ls-files", "--stage")

    ide.button("Review").click()
    second = ide.page.get_by_role("region", name="Changes in a.css").get_by_role("group").last
    second.get_by_role("button", name="Reject").click()
    expect(second).to_contain_text("Rejected")
    assert (root / "a.css").read_text() == BLUE
    second.get_by_role("button", name="Accept").click()
    expect(second).to_contain_text("Accepted")

    ide.button("Undo").click()
    expect(ide.dialog.get_by_role("listitem")).to_have_text(["Deletemade.txt"])
    assert (root / "made.txt").exists()
    ide.button("Undo all").click()
    expect(ide.button("Undo")).to_have_count(0)
    assert (root / "a.css").read_text() == CSS
    assert sorted(each.name for each in root.iterdir()) == [".git", "a.css", "mine.csv"]
    ide.button("Redo").click()
    expect(ide.button("Redo")).to_have_count(0)
    assert ((root / "a.css").read_text(), (root / "b.js").read_text()) == (both, "go();\n")
    assert before == (git(root, "rev-parse", "HEAD"), git(root, "ls-files", "--stage"))


def test_a_plan_is_run_and_then_an_edit_waits_for_approval(root, start):
    (root / "a.css").write_text(CSS)
    turns = (
        say("1. Paint it blue"),
        edit("a.css", "red", "blue"),
        say("Ok."),
        edit("a.css", "1px", "2px"),
    )
    ide = start(*turns, say("Ok.")).visit()
    ide.page.get_by_label("Mode", exact=True).select_option("Plan only")
    ide.ask("Plan the colours")
    ide.button("Run this plan").click()
    expect(ide.closing).to_have_count(2)
    expect(ide.page.locator(".user-card").last).to_contain_text("1. Paint it blue")
    ide.page.get_by_label("Mode", exact=True).select_option("Ask before edits")
    ide.send("Widen the gap")
    expect(ide.page.get_by_role("article", name="Make this edit?")).to_contain_text("+2px")
    assert (root / "a.css").read_text() == BLUE
    ide.button("Apply").click()
    ide.until(lambda: "2px" in (root / "a.css").read_text())


def test_files_folders_and_selections_are_attached(root, start):
    (root / "styles").mkdir()
    (root / "styles" / "site.css").write_text(CSS)
    (root / "notes.txt").write_text("first\nsecond\nthird\n")
    running = start(say("Seen."))
    ide = running.visit()
    ide.open_file("notes.txt")
    ide.press("ArrowDown", "Shift+End", "Alt+l")
    for typed, option in (("See @sitec", "styles/site.css"), ("and @styles", "styles/")):
        ide.composer.press_sequentially(typed)
        ide.page.get_by_role("option", name=option, exact=True).click()
    ide.press("Enter")
    expect(ide.transcript.get_by_role("listitem")).to_have_text(
        ["notes.txt:2", "site.css", "styles"]
    )
    expect(ide.closing).to_be_visible()
    shown = "".join(each.content for each in running.backend.passes[0][0].prompt.messages)
    assert all(each in shown for each in ("\nsecond\n", "color: red", "styles holds: site.css"))
    assert "third" not in shown


def test_a_message_is_edited_and_retried_and_its_conversation_renamed_exported_deleted(root, start):
    ide = start(write("a.txt", "a\n"), say("First."), say("Second."), say("Third.")).visit()
    ide.ask("Write a")
    expect(ide.button("Undo")).to_be_visible()
    ide.button("Edit and resend").click()
    ide.field("Your message").fill("Just talk")
    ide.button("Send again").click()
    expect(ide.replies).to_have_text(["Second."])
    assert not (root / "a.txt").exists()
    ide.button("Retry").click()
    expect(ide.replies).to_have_text(["Third."])
    expect(ide.button("Earlier version")).to_be_visible()

    def choose(item):
        ide.button("More for this conversation").click()
        ide.menu_item(f"{item} the conversation").click()

    choose("Rename")
    ide.field("Title").fill("Small talk")
    ide.press("Enter")
    expect(ide.page.locator(".switcher")).to_have_text("Small talk")
    with ide.page.expect_download() as saved:
        choose("Export")
    assert saved.value.suggested_filename == "Small talk.md"
    assert "Just talk\n\n## Agent\n\nThird." in saved.value.path().read_text()
    choose("Delete")
    ide.button("Delete").click()
    expect(ide.page.locator(".examples")).to_be_visible()


def test_a_thought_is_shown_as_it_grows_and_then_folds_away(start):
    running = start(
        "Let me see. Yes.</think>", say("Four."), pauses=["see"], script={"thinks": True}
    )
    ide = running.visit()
    ide.send("Two and two?")
    expect(ide.page.locator(".thought p")).to_be_visible()
    running.backend.go_on()
    expect(ide.replies).to_have_text(["Four."])
    expect(ide.page.locator(".thought p")).to_be_hidden()
