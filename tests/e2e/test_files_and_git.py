import zipfile

from playwright.sync_api import expect

from tests.support.git import commit_all, git

DROP = """(target, name) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array([0, 255, 13, 10])], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_new_rename_move_delete_restore_upload_and_download(root, start):
    (root / "a.txt").write_text("a\n")
    ide = start().visit()
    ide.button("New folder").click()
    ide.field("Path in the project").fill("my döcs")
    ide.press("Enter")
    expect(ide.tree_item("my döcs")).to_be_visible()
    ide.open_file("a.txt")
    ide.page.keyboard.insert_text("unsaved ")
    ide.tree_item("a.txt").press("F2")
    ide.field("Path in the project").fill("b.txt")
    ide.press("Enter")
    ide.tree_item("b.txt").drag_to(ide.tree_item("my döcs"))
    expect(ide.tab("my döcs/b.txt, unsaved")).to_be_visible()
    ide.save()
    moved = root / "my döcs" / "b.txt"
    assert moved.read_text() == "unsaved a\n"

    expect(ide.page.locator("[role=treeitem][title='b.txt']")).to_have_count(0)
    ide.tree_item("b.txt").click(button="right")
    ide.menu_item("Delete").click()
    expect(ide.tree_item("b.txt")).to_have_count(0)
    assert not moved.exists()
    ide.button("More for the project").click()
    ide.menu_item("Deleted items").click()
    ide.button("Restore my döcs/b.txt").click()
    expect(ide.dialog).to_contain_text("Nothing has been deleted")
    ide.press("Escape")

    ide.tree_item("my döcs").evaluate(DROP, "b.txt")
    ide.button("Keep both").click()
    expect(ide.page.get_by_role("treeitem")).to_have_count(3)
    ide.tree_item("my döcs").click(button="right")
    with ide.page.expect_download() as saved:
        ide.menu_item("Download").click()
    with zipfile.ZipFile(saved.value.path()) as archive:
        files = [name for name in archive.namelist() if not name.endswith("/")]
        assert sorted(map(archive.read, files)) == [b"\0\xff\r\n", b"unsaved a\n"]


def test_a_long_tree_draws_only_what_is_in_sight_and_the_bulk_is_skipped(root, start):
    (root / "node_modules").mkdir()
    (root / "node_modules" / "f0001.js").write_text("needle")
    (root / "loop").symlink_to(root)
    (root / ".gitignore").write_text("*.log\n")
    (root / "a.log").write_text("needle")
    for number in range(1500):
        (root / f"f{number:04}.txt").write_text("needle" * (number == 7))
    ide = start().visit()
    expect(ide.tree_item("a.log")).to_have_class("ignored ")
    assert ide.page.get_by_role("treeitem").count() < 100
    ide.tree_item("f0000.txt").press("End")
    expect(ide.tree_item("f1499.txt")).to_be_focused()
    ide.press("Mod+Shift+f")
    ide.field("Search the project").fill("needle")
    expect(ide.page.get_by_role("region", name="Search")).to_contain_text(
        "1 result in 1 saved file"
    )


def test_search_and_replace_across_files_keeps_their_bytes_and_can_be_undone(root, start):
    files = {"a.txt": b"\xef\xbb\xbfcat1\r\nCat2", "b.py": b"cat3 = 1\n"}
    for name, data in files.items():
        (root / name).write_bytes(data)
    ide = start().visit()
    ide.press("Mod+Shift+f")
    panel = ide.page.get_by_role("region", name="Search")
    ide.button("Regular expression").click()
    ide.field("Search the project").fill("cat(")
    expect(panel.get_by_role("alert")).to_be_visible()
    ide.field("Search the project").fill(r"cat(\d)")
    expect(panel).to_contain_text("3 results in 2")
    ide.button("Match case").click()
    ide.field("Replace with").fill("dog$1")
    expect(panel.locator("ins")).to_have_text(["dog1", "dog3"])
    ide.button("Replace all").click()
    expect(panel).to_contain_text("0 results")
    assert (root / "a.txt").read_bytes() == b"\xef\xbb\xbfdog1\r\nCat2"
    ide.button("Undo the last replace").click()
    ide.until(lambda: {name: (root / name).read_bytes() for name in files} == files)


def test_status_diff_stage_suggested_message_commit_and_branches(root, start):
    (root / "a.txt").write_text("one\n")
    commit_all(root)
    (root / "a.txt").write_text("two\n")
    ide = start(" Count to two").visit()
    expect(ide.tree_item("a.txt")).to_have_attribute("title", "a.txt: modified")
    ide.panel("Git").click()
    ide.button("a.txt").click()
    expect(ide.page.locator(".cm-deletedChunk")).to_have_text("one")
    ide.button("Suggest").click()  # With nothing staged, it stages all.
    expect(ide.field("Commit message")).to_have_value("Count to two")
    ide.button("Commit").click()
    expect(ide.page.get_by_text("Nothing has changed.")).to_be_visible()
    assert git(root, "log", "-1", "--format=%s") == "Count to two"
    (root / "a.txt").write_text("three\n")
    ide.field("Commit message").fill("Count on")
    ide.button("Commit all").click()
    ide.until(lambda: git(root, "show", "HEAD:a.txt") == "three")
    for current, typed, option in (("main", "idea", "Create idea"), ("idea", "mai", "main")):
        ide.button(f"Branch: {current}").click()
        ide.dialog.get_by_role("combobox").fill(typed)
        expect(ide.option(f"Create {typed}")).to_be_visible()
        ide.option(option).click()
    expect(ide.button("Branch: main")).to_be_visible()
    assert git(root, "branch", "--format=%(refname:short)").split() == ["idea", "main"]


def test_another_folder_opens_and_the_recent_one_still_has_its_unsaved_text(root, start, tmp_path):
    (root / "a.txt").write_text("a\n")
    (tmp_path / "other one").mkdir()
    (tmp_path / "other one" / "z.txt").write_text("z\n")
    running = start()
    ide = running.visit()
    ide.open_file("a.txt")
    ide.page.keyboard.insert_text("kept ")
    ide.pick("Mod+o", "../oth", "other one")
    expect(ide.tree_item("z.txt")).to_be_visible()
    expect(ide.page.get_by_role("tab")).to_have_count(0)
    ide.button("Open a folder, instead of other one").click()
    ide.option("playground").click()
    expect(ide.tab("a.txt, unsaved")).to_be_visible()
    ide.expect_editor_text("kept a\n")
