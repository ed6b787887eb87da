"""A cloned repository with a trap in each place from which it could run something."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.git import git, merge_conflict
from tests.support.replies import command, say, write
from tests.support.traps import set_traps


@pytest.fixture
def fired(root, tmp_path, monkeypatch):
    """The names of the traps that have gone off. The folder is also first on the user's PATH."""
    fired = set_traps(root, tmp_path / "fired")
    monkeypatch.setenv("PATH", f"{root / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(root)
    return fired


def test_nothing_of_a_clone_runs_until_it_is_trusted(root, start, fired):
    running = start(write("b.py", "x = 1\n"), command("ls"), say("No."), trusted=False)
    ide = running.visit()
    ide.button("Show the terminal").click()
    ide.reload()  # As when the panel was left open.
    expect(ide.button("Restricted")).to_be_visible()
    expect(ide.button("Trust and open a terminal…")).to_be_visible()
    expect(ide.dialog).to_have_count(0)

    ide.open_file("app.py")
    ide.type_after("import json", "  # mine")
    ide.save()
    ide.open_file("index.html")
    expect(ide.preview.get_by_role("heading")).to_have_text("Welcome")
    ide.panel("Search").click()
    ide.field("Search the project").fill("mine")
    expect(ide.page.get_by_role("region", name="Search")).to_contain_text("1 result")

    ide.panel("Git").click()
    ide.button("staged.txt").click()
    expect(ide.page.locator(".cm-deletedChunk")).to_have_text("one")
    ide.button("notes.txt").hover()
    ide.button("Discard notes.txt").click()
    ide.button("Discard").click()
    ide.button("Stay restricted").click()
    ide.field("Commit message").fill("Try")
    for name in ("Stage all", "Unstage all", "Commit", "New terminal"):
        expect(ide.dialog).to_have_count(0)
        ide.button(name).click()
        ide.button("Stay restricted").click()

    ide.send("Write and run something.")
    ide.transcript.get_by_role("button", name="Stay restricted").click()
    expect(ide.closing).to_have_count(1)
    assert (root / "b.py").exists() and (root / "notes.txt").read_text() == "two\n"
    assert fired() == []

    ide.button("Trust and open a terminal…").click()
    ide.button("Trust this folder").click()
    expect(ide.button("Restricted")).to_have_count(0)
    expect(
        ide.page.get_by_role("navigation", name="Terminals").get_by_role("listitem")
    ).to_have_count(1)
    ide.button("Commit").click()
    ide.until(lambda: {"git", "pre-commit", "fsmonitor", "clean"} <= set(fired()))  # They are live.


def test_permissions_are_listed_and_removed(root, start):
    (root / ".mcp.json").write_text(json.dumps({"servers": {"notes": {"command": "no-such"}}}))
    ide = start(command("echo hi"), say("Done."), trusted=False).visit()
    ide.send("Say hi.")
    for name in ("Trust this folder", "Always for this server", "Always for this command"):
        ide.button(name).click()
    expect(ide.closing).to_have_count(1)
    ide.button("Settings").click()
    for name in ("echo hi", "notes", root):
        ide.button(f"Remove {name}").click()
        expect(ide.button(f"Remove {name}")).to_have_count(0)
    ide.press("Escape")
    expect(ide.button("Restricted")).to_be_visible()


def test_staging_one_file_leaves_other_tabs_unsaved_and_markers_ask_first(root, start):
    merge_conflict(root)
    ide = start().visit()
    ide.open_file("other.txt")
    ide.page.keyboard.insert_text("unsaved ")
    ide.panel("Git").click()
    ide.button("clash.txt").hover()
    ide.button("Stage clash.txt").click()
    expect(ide.page.get_by_role("list", name="Staged")).to_contain_text("clash.txt")
    ide.field("Commit message").fill("Merge")
    ide.button("Commit").click()
    expect(ide.dialog).to_contain_text("conflict markers in clash.txt")
    assert git(root, "log", "-1", "--format=%s") == "Ours"
    ide.button("Commit anyway").click()
    ide.until(lambda: git(root, "log", "-1", "--format=%s") == "Merge")
    expect(ide.tab("other.txt, unsaved")).to_be_visible()
    assert (root / "other.txt").read_text() == "theirs\n"


def test_unsaved_text_is_its_folders_own_after_a_move_and_a_restore(root, start):
    (root / "a.txt").write_text("a\n")
    ide = start().visit()
    ide.open_file("a.txt")
    ide.page.keyboard.insert_text("kept ")

    def open_folder(folder):
        with ide.page.expect_event("load"):
            ide.pick("Mod+o", str(folder)[:-1], str(folder))

    (elsewhere := root.with_name("elsewhere")).mkdir()
    open_folder(moved := root.rename(elsewhere / root.name))
    expect(ide.tab("a.txt, unsaved")).to_be_visible()
    ide.expect_editor_text("kept a\n")

    shutil.copytree(moved, root)
    shutil.rmtree(moved)
    open_folder(root)
    ide.open_file("a.txt")
    ide.expect_editor_text("a\n")
    ide.button("Reattach them").click()  # There is no conversation: the text alone is the reason.
    expect(ide.tab("a.txt, unsaved")).to_be_visible()
    ide.expect_editor_text("kept a\n")
    expect(ide.button("Reattach them")).to_have_count(0)
