import stat

from playwright.sync_api import expect

NOTES = "one\ntwo\nthree\n"


def test_a_save_changes_one_byte_of_a_file_with_a_bom_and_mixed_endings(root, start):
    file = root / "size.ini"
    file.write_bytes(b"\xef\xbb\xbfw=1\r\nh=2\nd=3")
    file.chmod(0o755)
    mode = stat.S_IMODE(file.stat().st_mode)
    ide = start().visit()

    ide.open_file("size.ini")
    ide.type_after("h=2", "5", erase=1)
    ide.save()
    assert file.read_bytes() == b"\xef\xbb\xbfw=1\r\nh=5\nd=3"
    assert stat.S_IMODE(file.stat().st_mode) == mode


def test_a_windows_1252_file_keeps_its_bytes_and_refuses_what_it_cannot_hold(root, start):
    file = root / "menu.txt"
    file.write_bytes(b"cr\xe8me=4\ntea=2\n")
    ide = start().visit()

    ide.open_file("menu.txt")
    ide.expect_editor_text("crème=4\ntea=2\n")
    ide.type_after("tea", "3", erase=1)
    ide.save()
    assert file.read_bytes() == b"cr\xe8me=4\ntea=3\n"

    ide.type_after("tea", "東")
    # Text that has no key is inserted as an input method does, and the editor reads it later.
    expect(ide.tab("menu.txt, unsaved")).to_be_visible()
    ide.page.keyboard.press("ControlOrMeta+s")
    expect(ide.page.get_by_role("alert")).to_contain_text("cannot hold")
    with ide.page.expect_response(lambda response: "menu.txt" in response.url):
        file.write_bytes(file.read_bytes())
    ide.page.wait_for_timeout(200)  # For the page to take the answer in.
    expect(ide.page.get_by_role("alert")).to_contain_text("cannot hold")
    expect(ide.tab("menu.txt, unsaved")).to_be_visible()
    assert file.read_bytes() == b"cr\xe8me=4\ntea=3\n"


def test_a_clean_tab_follows_the_disk_and_keeps_cursor_and_undo(root, start):
    file = root / "notes.txt"
    file.write_bytes(NOTES.encode())
    ide = start().visit()
    ide.open_file("notes.txt")
    ide.type_after("two", "!")
    ide.save()

    (root.parent / "whole").write_bytes(b"zero\none\ntwo!\nthree\nfour\n")
    (root.parent / "whole").replace(file)  # Written in place, it is empty for a moment.
    ide.expect_editor_text("zero\none\ntwo!\nthree\nfour\n")
    expect(ide.page.locator(".editor-status")).to_contain_text("Ln 3, Col 5")
    ide.page.keyboard.press("ControlOrMeta+z")
    ide.expect_editor_text("zero\none\ntwo\nthree\nfour\n")

    file.unlink()
    expect(ide.page.get_by_text("This file is not on disk")).to_be_visible()
    ide.save()
    assert file.read_bytes() == b"zero\none\ntwo\nthree\nfour\n"


def test_a_conflict_shows_both_versions_and_either_can_win(root, start):
    file = root / "notes.txt"
    file.write_bytes(NOTES.encode())
    ide = start().visit()
    ide.open_file("notes.txt")
    ide.type_after("two", " mine")

    file.write_bytes(b"one\ntwo theirs\nthree\n")
    expect(ide.conflict).to_be_visible()
    expect(ide.editor).to_contain_text("two theirs")
    expect(ide.editor).to_contain_text("two mine")

    ide.send("carry on")
    expect(ide.page.locator(".refusal")).to_contain_text("which version of notes.txt")
    expect(ide.composer).to_have_value("carry on")

    ide.button("Use the disk's").click()
    ide.expect_editor_text("one\ntwo theirs\nthree\n")
    ide.editor.press("ControlOrMeta+z")
    ide.expect_editor_text("one\ntwo mine\nthree\n")

    file.write_bytes(b"one\ntwo again\nthree\n")
    expect(ide.editor).to_contain_text("two again")
    ide.button("Keep mine").click()
    expect(ide.tab("notes.txt")).to_be_visible()
    assert file.read_bytes() == b"one\ntwo mine\nthree\n"


def test_a_save_over_a_change_that_nobody_announced_is_a_conflict(root, start):
    file = root / "notes.txt"
    file.write_bytes(NOTES.encode())
    ide = start(watch=False).visit()
    ide.open_file("notes.txt")
    ide.type_after("two", " mine")
    file.write_bytes(b"theirs\n")

    ide.page.keyboard.press("ControlOrMeta+s")
    expect(ide.conflict).to_be_visible()
    assert file.read_bytes() == b"theirs\n"


def test_unsaved_text_survives_a_reload_and_a_closed_tab_beside_another(root, start):
    file = root / "notes.txt"
    file.write_bytes(NOTES.encode())
    running = start()
    first = running.visit()
    first.open_file("notes.txt")
    first.type_after("one", " first")
    first.reload()
    first.expect_editor_text("one first\ntwo\nthree\n")

    second = running.visit()
    second.expect_editor_text(NOTES)
    second.type_after("two", " second")
    with first.page.expect_event("close"):
        first.page.close(run_before_unload=True)
    second.save()

    third = running.visit()
    third.expect_editor_text("one first\ntwo second\nthree\n")
    assert file.read_bytes() == b"one\ntwo second\nthree\n"


def test_closing_an_unsaved_tab_asks_first(root, start):
    (root / "notes.txt").write_bytes(NOTES.encode())
    ide = start().visit()
    ide.open_file("notes.txt")
    ide.type_after("one", "!")

    ide.tab("notes.txt, unsaved").press("Delete")
    ide.button("Cancel").click()
    ide.expect_editor_text("one!\ntwo\nthree\n")
    ide.tab("notes.txt, unsaved").press("Delete")
    ide.button("Discard").click()
    ide.reload()
    expect(ide.page.get_by_text("Nothing is open")).to_be_visible()
    assert (root / "notes.txt").read_bytes() == NOTES.encode()


def test_the_tree_is_lazy_works_by_keyboard_and_follows_the_disk(root, start):
    (root / "src" / "deep").mkdir(parents=True)
    (root / "src" / "app.py").write_text("print('app')\n")
    (root / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(64))
    ide = start().visit()
    expect(ide.page.get_by_role("treeitem")).to_have_text(["src", "logo.png"])

    ide.tree_item("src").press("ArrowRight")
    expect(ide.tree_item("app.py")).to_have_attribute("aria-level", "2")
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        ide.page.keyboard.press(key)
    expect(ide.editor).to_be_focused()
    expect(ide.editor.locator(".code-string")).to_have_text("'app'")

    (root / "src" / "late.txt").write_text("")
    expect(ide.tree_item("late.txt")).to_be_visible()

    ide.button("New file").click()
    path = ide.dialog.get_by_role("textbox")
    expect(path).to_have_value("src/")
    path.fill("../outside.txt")
    path.press("Enter")
    expect(ide.dialog.get_by_role("alert")).to_contain_text("outside")
    path.fill("src/deep/new.md")
    path.press("Enter")
    expect(ide.tree_item("new.md")).to_have_attribute("aria-selected", "true")
    assert (root / "src" / "deep" / "new.md").read_bytes() == b""

    ide.tree_item("logo.png").click()
    expect(ide.page.get_by_role("alert")).to_contain_text("not an image")


def test_lines_that_arrive_at_once_far_down_a_file_change_nothing_else(root, start):
    text = "".join(f"line {number}\n" for number in range(400))
    (root / "long.txt").write_text(text)
    ide = start().visit()

    ide.open_file("long.txt")
    ide.press("Mod+End")
    ide.type_after("line 397", "\ndictated")
    ide.save()
    assert (root / "long.txt").read_text() == text.replace("397", "397\ndictated")
