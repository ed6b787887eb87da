from playwright.sync_api import expect

from tests.e2e.audit import audit

SHAPES = "class Square:\n    def area(self):\n        return 1\n" + "".join(
    f"\n\ndef shape_{n}():\n    return {n}\n" for n in range(60)
)


def test_two_sides_the_outline_and_what_a_reload_brings_back(root, start):
    (root / "shapes.py").write_text(SHAPES)
    (root / "notes.md").write_text("# Notes\n")
    (root / "c.txt").write_text("c\n")
    ide = start(watch=False).visit()
    page, status = ide.page, ide.page.locator(".editor-status")
    shapes, notes = ide.field("Contents of shapes.py"), ide.field("Contents of notes.md")
    for name in ("c.txt", "shapes.py", "notes.md"):
        ide.open_file(name)
    ide.press("Alt+PageUp")
    expect(shapes).to_be_focused()
    ide.press("Alt+PageDown")
    expect(notes).to_be_focused()
    ide.press("Mod+\\")
    expect(page.locator(".right").get_by_role("tab")).to_have_text(["notes.md"])
    expect(notes).to_be_focused()
    expect(shapes).to_be_visible()
    ide.press("x", "Mod+s", "Alt+o")
    expect(shapes).to_be_focused()
    ide.until(lambda: (root / "notes.md").read_text() == "x# Notes\n")
    notes.click()
    expect(status).to_contain_text("Markdown")
    ide.press("Alt+o")

    ide.panel("Outline").click()
    outline = page.get_by_role("list", name="Outline of shapes.py")
    expect(outline.get_by_title("method area")).to_have_css("padding-left", "20px")
    audit(page, "sides-outline", ".side-view, .editor")
    ide.field("Filter the outline").fill("shape_4")
    expect(outline.get_by_role("button")).to_have_count(11)
    ide.press("Tab", "ArrowDown", "Enter")
    expect(status).to_contain_text("Ln 166, Col 1")
    expect(outline.locator("[aria-current=true]")).to_contain_text("shape_40")
    ide.press(*["ArrowRight"] * 12, "b")
    expect(outline).to_contain_text("shape_40b")
    ide.save()

    line = page.locator(".cm-line", has_text="shape_40b")
    before = line.bounding_box()["y"]
    ide.reload()
    expect(shapes).to_be_focused()
    expect(status).to_contain_text("Ln 166, Col 14")
    ide.until(lambda: abs(line.bounding_box()["y"] - before) <= 20)
    expect(notes).to_be_visible()
    ide.press("Alt+w")
    expect(ide.field("Contents of c.txt")).to_be_focused()
    ide.press("Alt+w")
    expect(notes).to_be_focused()
    expect(page.get_by_role("tablist")).to_have_count(1)


def test_indentation_and_line_endings(root, start):
    (root / ".editorconfig").write_text(
        "root = true\n[{Makefile,*.txt}]\nindent_style = space\nindent_size = 3\n"
        "[*.txt]\ntrim_trailing_whitespace = true\ninsert_final_newline = true\n"
    )
    (root / "Makefile").write_text("all:\n")
    (root / "a.txt").write_text("one  \n")
    (root / "a.js").write_bytes(b"/**\r\n * A\r\n */\r\nif (a) {\r\n    b();\r\n}\r\n")
    ide = start(watch=False).visit()
    status = ide.page.locator(".editor-status")
    for name, saved in (("Makefile", b"all:\n\tx\ty"), ("a.txt", b"one\n   x  y\n")):
        ide.open_file(name)
        ide.press("Mod+End", "Tab", "x", "Tab", "y")
        ide.save()
        assert (root / name).read_bytes() == saved

    ide.open_file("a.js")
    expect(status.locator("> *")).to_have_text(
        ["a.js", "Ln 1, Col 1", "Spaces: 4", "UTF-8", "CRLF", "JavaScript"]
    )
    ide.button("CRLF").click()
    ide.menu_item("Save with LF").click()
    expect(ide.button("LF")).to_be_visible()
    ide.button("Spaces: 4").press("Enter")
    ide.press("ArrowUp", "Enter", "Tab")
    ide.save()
    assert (root / "a.js").read_bytes() == b"\t/**\n * A\n */\nif (a) {\n    b();\n}\n"
