from playwright.sync_api import expect

from tests.e2e.audit import audit
from tests.support.git import commit_file, git, with_remote


def test_pull_push_history_and_a_diff_that_follows_its_file(root, start):
    (root / "a.py").write_text("RATE = 1\n")
    other = with_remote(root)
    commit_file(other, "a.py", "RATE = 2\n", push=True)
    commit_file(root, "b.txt", "<b>mine</b>\n")
    ide = start().visit()
    diff = ide.page.locator(".diff-view")
    ide.open_file("a.py")
    ide.panel("Git").click()
    ide.button("Push 1").press("Enter")
    expect(ide.page.get_by_role("alert")).to_contain_text("Pull, then push")
    ide.pick("Mod+Shift+p", "project's history", "history")
    expect(diff).to_contain_text("<b>mine</b>")
    audit(ide.page, "history", ".side-view, .editor")
    ide.button("Pull").press("Enter")
    commits = ide.page.get_by_role("list", name="Commits").get_by_role("button")
    expect(commits).to_have_count(4)
    ide.button("Push 2").click()
    expect(ide.button("Push")).to_be_visible()
    assert git(root.with_name("remote.git"), "rev-parse", "main") == git(root, "rev-parse", "HEAD")

    ide.tab("a.py").click()
    ide.expect_editor_text("RATE = 2\n")
    ide.pick("Mod+Shift+p", "file's history", "history")
    expect(commits).to_contain_text(["Change a.py", "Start"])
    expect(diff.locator(".cm-deletedChunk")).to_have_text("RATE = 1")
    ide.press("ArrowDown")
    expect(diff.locator(".cm-line").first).to_have_text("RATE = 1")

    (root / "a.py").write_text("RATE = 3\n")
    ide.page.get_by_role("list", name="Changes").get_by_title("a.py", exact=True).click()
    expect(diff).to_contain_text("RATE = 3")
    (root / "a.py").write_text("RATE = 4\n")
    expect(diff).to_contain_text("RATE = 4")
    git(root, "add", "a.py")
    expect(ide.page.get_by_role("tabpanel")).to_have_text("a.py has no unstaged changes.")
