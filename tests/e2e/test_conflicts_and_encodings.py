from playwright.sync_api import expect

ROWS = "Opens at 9:00\na\nfar\nb\nmiddle\nc\nlast"


def put(file, text):
    """At once: written in place, a file is empty for a moment."""
    (whole := file.parent.parent / "whole").write_text(text)
    whole.replace(file)


def test_each_clash_is_decided_alone_and_other_changes_stay(root, start):
    (file := root / "notes.txt").write_text(ROWS)
    ide = start().visit()
    ide.open_file("notes.txt")
    ide.type_after("Opens", "10:00", erase=4)
    ide.type_after("middle", " mine")
    ide.type_after("last", " mine")
    theirs = "Opens at 9:30\na\nfar away\nb\nmiddle disk\nc\nlast disk"
    put(file, theirs)
    on_disk = ide.page.locator(".cm-clash-disk")
    expect(on_disk).to_have_text(["Opens at 9:30", "middle disk", "last disk"])
    expect(ide.conflict).to_contain_text("2 more places")

    ide.button("Keep mine").click()
    ide.reload()
    expect(on_disk).to_have_text(["middle disk", "last disk"])
    put(file, theirs := theirs.replace("middle disk", "middle again").replace("away", "off"))
    expect(on_disk).to_have_text(["middle again", "last disk"])
    ide.button("Use the disk's").click()
    expect(on_disk).to_have_text(["last disk"])
    assert file.read_text() == theirs
    ide.button("Keep both").click()
    expect(ide.tab("notes.txt")).to_be_visible()
    assert (
        file.read_text() == "Opens at 10:00\na\nfar off\nb\nmiddle again\nc\nlast mine\nlast disk"
    )


def test_a_deleted_file_is_still_in_its_tab_after_a_reload(root, start):
    for name in ("noticed.txt", "unnoticed.txt"):
        (root / name).write_text(f"only {name}\n")
    ide = start(watch=False).visit()
    ide.open_file("unnoticed.txt")
    ide.open_file("noticed.txt")
    (root / "noticed.txt").unlink()
    ide.tab("noticed.txt").click()
    expect(ide.page.get_by_text("This file is not on disk")).to_be_visible()
    (root / "unnoticed.txt").unlink()
    for _ in range(2):
        ide.reload()
        for name in ("noticed.txt", "unnoticed.txt"):
            ide.tab(name).click()
            ide.expect_editor_text(f"only {name}\n")
    assert list(root.iterdir()) == []
    ide.button("Save").click()
    ide.until((root / "unnoticed.txt").exists)
    assert (root / "unnoticed.txt").read_text() == "only unnoticed.txt\n"


def test_encodings_suggestions_and_replacing(root, start):
    for name in ("czech.txt", "a.py"):
        (root / name).touch()
    ide = start().visit()  # Loading the page takes longer than any of these.
    the_encoding_is_named_and_can_be_changed(ide, root)
    enter_takes_a_suggestion_only_once_it_is_picked(ide, root)
    an_undo_of_a_replace_that_failed_for_one_file_can_be_tried_again(ide, root)


def the_encoding_is_named_and_can_be_changed(ide, root):
    (file := root / "czech.txt").write_bytes("kůň\nend\n".encode("cp1250"))
    encoding = ide.page.get_by_title("Change the encoding")

    def change(action, name):
        encoding.click()
        ide.menu_item(action).click()
        ide.option(name).click()

    ide.open_file("czech.txt")
    expect(encoding).to_contain_text("(a guess)")
    ide.type_after("end", "ř")
    change("Reopen with…", "UTF-8")
    expect(ide.page.get_by_role("alert")).to_contain_text("cannot be read as utf-8")
    change("Reopen with…", "Windows-1250")
    ide.expect_editor_text("kůň\nendř\n")
    ide.save()
    assert file.read_bytes() == "kůň\nendř\n".encode("cp1250")
    ide.reload()
    expect(encoding).to_have_text("Windows-1250")
    change("Save with…", "UTF-8 with BOM")
    expect(encoding).to_have_text("UTF-8 with BOM")
    assert file.read_bytes() == "kůň\nendř\n".encode("utf-8-sig")


def enter_takes_a_suggestion_only_once_it_is_picked(ide, root):
    (root / "a.py").write_text(text := "total_amount = 1\n")
    ide.open_file("a.py")
    expect(ide.editor).to_have_attribute("data-language", "python")
    ide.press("Mod+End")
    for typed, keys, result in (
        ("tam", ["Enter"], "tam\n"),
        ("total_a", ["ArrowDown", "Enter"], "total_amount"),
        (" + total_a", ["Tab"], " + total_amount"),
    ):
        ide.page.keyboard.type(typed)
        expect(ide.option("total_amount")).to_be_visible()
        ide.page.wait_for_timeout(100)  # A list that has just opened ignores keys.
        ide.press(*keys)
        ide.expect_editor_text(text := text + result)


def an_undo_of_a_replace_that_failed_for_one_file_can_be_tried_again(ide, root):
    files = [root / "a.txt", root / "b.txt"]
    for file in files:
        file.write_text("old\n\nend\n")
    ide.press("Mod+Shift+F")
    ide.field("Search the project").fill("old")
    ide.field("Replace with").fill("new")
    expect(ide.page.get_by_text("2 results in 2")).to_be_visible()
    ide.button("Replace all").click()
    expect(ide.button("Undo the last replace")).to_be_visible()
    files[1].write_text("newer\n\nend\n")
    ide.button("Undo the last replace").click()
    expect(ide.page.get_by_role("alert")).to_contain_text("b.txt was left alone")
    assert [file.read_text() for file in files] == ["old\n\nend\n", "newer\n\nend\n"]
    files[1].write_text("new\n\nend, edited\n")
    ide.button("Try the Undo again").click()
    expect(ide.button("Try the Undo again")).to_have_count(0)
    assert files[1].read_text() == "old\n\nend, edited\n"
