import json
from datetime import time

from playwright.sync_api import expect

from tests.support.decisions import PATH
from tests.support.replies import read, say

ALWAYS = {"followups": True, "quiet_from": time(0), "quiet_until": time(0)}


def test_a_decision_is_added_edited_marked_given_to_the_model_and_superseded(root, start):
    (root / "cart.py").write_text("total = 0\n")
    ide = start(read("cart.py"), say("Read.")).visit()
    ide.open_file("cart.py")
    ide.button("Decisions").click()
    ide.button("Record a decision").click()
    for name, text in (("Question", "Money?"), ("Answer", "Floats."), ("Files", "cart.py")):
        ide.field(name).fill(text)
    ide.button("Save").click()
    expect(ide.page.locator(".governed")).to_contain_text("1 decision on this file")
    ide.page.locator(".side-card summary").click()
    for action, answer in (("Edit", "Decimals."), ("Supersede", "Cents.")):
        ide.button(action).click()
        ide.field("Answer").fill(answer)
        (root / PATH).write_text((root / PATH).read_text().replace('"tags": []', '"tags": ["x"]'))
        ide.button("Save").click()
        expect(ide.page.locator(".governed")).to_contain_text(answer)
    stored = json.loads((root / PATH).read_text())
    assert [(r["answer"], r["status"]) for r in stored] == [
        ("Decimals.", "superseded"),
        ("Cents.", "active"),
    ]
    assert stored[0]["tags"] == ["x"]  # Added by hand while the form was open.
    ide.ask("Look")
    expect(ide.transcript).to_contain_text("Gave the model 1 decision on cart.py: Money?")
    (root / PATH).write_text("[\n{")
    expect(ide.page.get_by_role("region", name="Decisions")).to_contain_text("line 2")


def test_a_chat_message_becomes_a_card_without_taking_the_focus(start):
    running = start(say("Sure."), " reminder | Check the build | in 4 seconds", **ALWAYS)
    ide = running.visit()
    ide.ask("Check the build in 4 seconds.")
    expect(ide.panel("Follow-ups")).to_have_text("1")
    expect(ide.composer).to_be_focused()
    assert [request.background for request, _ in running.backend.passes] == [False, False, True]
    ide.panel("Follow-ups").click()
    expect(ide.page.get_by_role("article", name="Check the build")).to_contain_text("Reminder")
    ide.button("Why now?").click()
    expect(ide.dialog).to_contain_text("the agent was idle")
    ide.press("Escape")
    ide.button("Continue in chat").click()
    expect(ide.composer).to_have_value("Back to this: Check the build")
    expect(ide.panel("Follow-ups")).to_have_text("")

    ide.send("/remind water the plants tomorrow at 3pm")
    noted = ide.page.get_by_role("status", name="Follow-up noted")
    expect(noted).to_contain_text("3:00")
    noted.get_by_role("button", name="Change the time").click()
    ide.field("When").fill("tomorrow 4:15pm")
    ide.press("Enter")
    expect(noted).to_contain_text("4:15")
    noted.get_by_role("button", name="Dismiss").click()
    expect(noted).to_have_count(0)


def test_the_chat_tells_of_a_damaged_file_and_of_a_dropped_reminder(start):
    first = start().project
    first.close()
    (first.state_folder / "followups.sqlite3").write_text("Not a database. " * 100)
    ide = start(say("Sure."), " reminder | Call Ann | yesterday", **ALWAYS).visit()
    told = ide.page.get_by_role("alert").filter(has_text="followups.sqlite3 was damaged")
    ide.ask("Call Ann yesterday.")
    dropped = ide.page.get_by_role("status", name="No reminder was set")
    expect(dropped).to_contain_text("“yesterday” has passed")
    told.get_by_role("button", name="Dismiss").click()
    expect(told).to_have_count(0)
    ide.button("Use /remind").click()
    expect(ide.composer).to_have_value("/remind Call Ann ")
    expect(dropped).to_have_count(0)
