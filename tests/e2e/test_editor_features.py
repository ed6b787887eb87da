import base64

from playwright.sync_api import expect

from tests.support.replies import edit, say

CODE = "def area(width):\n    return width * width\n\n\ndef greet():\n    return 1\n"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def test_the_palette_files_symbols_lines_and_the_editors_own_keys(root, start):
    (root / "deep").mkdir()
    (root / "deep" / "shapes.py").write_text(CODE)
    ide = start().visit()
    status = ide.page.locator(".editor-status")
    ide.pick("Mod+p", "shps", "shapes.py")
    expect(ide.page.locator(".editor .code-keyword").first).to_have_text("def")
    ide.pick("Mod+Shift+o", "gre", "greet")
    expect(status).to_contain_text("Ln 5")
    ide.pick("Mod+g", "2", "shapes.py:2")
    expect(status).to_contain_text("Ln 2")

    ide.press("End", "Mod+d", "Mod+d", "Mod+d")
    ide.page.keyboard.insert_text("side")
    ide.expect_editor_text(CODE.replace("width", "side"))
    ide.press("Escape", "Escape", "Mod+h")
    ide.field("Find").fill("side")
    ide.press("End")
    ide.page.get_by_role("textbox", name="Replace", exact=True).press_sequentially("edge")
    ide.button("replace all").click()
    ide.expect_editor_text(CODE.replace("width", "edge"))

    ide.editor.click()
    ide.press("Mod+End")
    ide.page.keyboard.type("gre")
    ide.option("greet").click()
    ide.expect_editor_text(CODE.replace("width", "edge") + "greet")
    ide.pick("Mod+Shift+p", "fold all", "Fold all")
    expect(ide.page.locator(".cm-foldPlaceholder")).to_have_count(2)


def test_a_diagnostic_appears_while_typing_and_fix_this_sends_it(root, start):
    (root / "a.py").write_text(CODE)
    running = start(edit("a.py", "    return 1 + nme", "    return 1"), say("Fixed."))
    ide = running.visit()
    ide.open_file("a.py")
    ide.type_after("return 1", " + nme")
    ide.page.locator(".cm-lint-marker-error").hover()
    ide.page.locator(".cm-diagnosticAction").click()
    expect(ide.closing).to_contain_text("Done")
    assert "`nme`" in "".join(m.content for m in running.backend.passes[0][0].prompt.messages)
    ide.expect_editor_text(CODE)
    expect(ide.page.locator(".cm-lint-marker-error")).to_have_count(0)


def test_an_inline_edit_is_a_diff_until_accepted_and_tab_takes_ghost_text(root, start):
    (root / "a.py").write_text(CODE)
    running = start("return width**2\n```", "1 + 2", script={"fills_in_middle": True})
    ide = running.visit()
    ide.open_file("a.py")
    ide.press("ArrowDown", "Mod+i")
    ide.field("What should change?").fill("use a power")
    ide.press("Enter")
    expect(ide.dialog.locator(".cm-deletedChunk")).to_contain_text("width * width")
    ide.button("Accept").click()
    squared = CODE.replace("width * width", "width**2")
    ide.expect_editor_text(squared)

    ide.type_after("return 1", " + ")
    expect(ide.page.locator(".cm-ghost")).to_have_text("1 + 2")
    ide.press("Tab")
    ide.expect_editor_text(squared.replace("return 1", "return 1 + 1 + 2"))
    request = running.backend.passes[-1][0]
    assert request.background and request.prompt.prefill.endswith("return 1 + ")


def test_images_and_markdown_display_and_other_files_get_a_notice(root, start):
    (root / "dot.png").write_bytes(base64.b64decode(PIXEL))
    (root / "a.md").write_text("# Title\n\n<script>boom()</script>\n")
    (root / "data.bin").write_bytes(bytes(range(256)))
    with (root / "huge.log").open("wb") as file:
        file.truncate(2**30)
    ide = start().visit()
    ide.tree_item("dot.png").click()
    expect(ide.page.locator(".image-view")).to_have_text("1 × 1")
    ide.open_file("a.md")
    ide.button("Show as it reads").click()
    expect(ide.page.locator(".markdown-view h1")).to_have_text("Title")
    expect(ide.page.locator(".markdown-view p")).to_have_text("<script>boom()</script>")
    for name, cause in (("data.bin", "binary"), ("huge.log", "too large")):
        ide.tree_item(name).click()
        expect(ide.page.locator(".editor .placeholder")).to_contain_text(cause)


def test_a_setting_applies_at_once_a_bad_one_is_refused_and_the_theme_is_kept(root, start):
    (root / "a.txt").write_text("word " * 200)
    ide = start().visit()
    ide.open_file("a.txt")
    expect(ide.page.locator(".cm-lineWrapping")).to_have_count(1)
    ide.press("Mod+,")
    ide.page.get_by_label("Wrap long lines").uncheck()
    expect(ide.page.locator(".cm-lineWrapping")).to_have_count(0)
    ide.page.get_by_label("Window, in tokens").fill("12")
    ide.press("Tab")
    expect(ide.dialog.get_by_role("alert")).to_have_text(
        "Not saved. Enter a whole number of at least 1024, or leave it empty."
    )
    ide.press("Escape")
    ide.button("Use the dark theme").click()
    ide.reload()
    expect(ide.page.locator("html")).to_have_attribute("data-theme", "dark")
