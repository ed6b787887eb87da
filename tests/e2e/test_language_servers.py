"""The editor on real language servers, in a Flask project and in a TypeScript project."""

import os
from pathlib import Path

from playwright.sync_api import expect

from tests.e2e.test_every_screen import AUDIT, AXE, MARKUP
from tests.support.code import (
    FLASK_PROJECT,
    TYPESCRIPT_PROJECT,
    install_node_servers,
    plant,
    plant_environment,
)
from tests.support.replies import say


def put_cursor(ide, line, back):
    """That many characters before the end of the line."""
    ide.page.locator(".cm-line", has_text=line).first.click()
    ide.press("End", *["ArrowLeft"] * back)


def expect_focus_in(ide, name):
    expect(ide.page.get_by_role("textbox", name=f"Contents of {name}")).to_be_focused()


def audit(ide, name):
    ide.page.evaluate(AXE.read_text(encoding="utf-8"))
    for theme in ("light", "dark"):
        ide.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        assert ide.page.evaluate(AUDIT) == []
        if folder := os.environ.get("WEBIDE_SCREENSHOTS"):
            for width in (1440, 1024):
                ide.page.set_viewport_size({"width": width, "height": 720})
                ide.page.screenshot(path=Path(folder, f"{name}-{theme}-{width}.png"))


def follow_rename_and_undo(ide, root, files, app, prices, back):
    def on_disk():
        return {path: (root / path).read_text() for path in files}

    ide.open_file(app)
    put_cursor(ide, "total(3)", back)
    ide.press("F12")
    expect_focus_in(ide, prices)
    ide.press("Shift+F12")
    expect(ide.dialog.get_by_role("option")).to_have_count(3)
    ide.press("Escape", "Alt+b")
    expect_focus_in(ide, app)

    ide.press("F2")
    ide.field("New name").fill("gross")
    ide.press("Enter")
    expect(ide.page.locator(".toast")).to_contain_text("Renamed total to gross in 2 files.")
    assert on_disk() == {path: text.replace("total", "gross") for path, text in files.items()}
    ide.expect_editor_text(files[app].replace("total", "gross"))
    ide.pick("F1", "Undo the last rename", "Undo the last rename")
    ide.expect_editor_text(files[app])
    ide.until(lambda: on_disk() == files)


def test_a_flask_project(root, start):
    files = FLASK_PROJECT | {"prices.py": FLASK_PROJECT["prices.py"].replace("tax", MARKUP)}
    plant(root, files | {"unopened.py": "import only_here\n\nonly_here.greet(1)\n"})
    plant_environment(root)
    ide = start(say("Looking."), language_servers=True, format_on_save=True).visit()
    follow_rename_and_undo(ide, root, files, "app.py", "prices.py", back=6)

    ide.press("Mod+Shift+M")
    rows = ide.page.get_by_role("region", name="Problems").get_by_role("listitem")
    expect(rows).to_contain_text(["unopened.py:3"])
    ide.type_after("total(3)", '"3"))', erase=3)
    expect(ide.page.locator(".cm-lintRange-error")).to_have_text('"3"')
    expect(rows).to_contain_text(["app.py:10", "unopened.py:3"])
    audit(ide, "problems")
    ide.type_after('total("3")', "  3 ))", erase=5)
    expect(ide.page.locator(".cm-lintRange-error")).to_have_count(0)
    expect(rows).to_have_count(1)
    ide.press("Mod+End")
    ide.page.keyboard.type("app.add_url_r")
    expect(ide.option("add_url_rule")).to_be_visible()
    ide.page.wait_for_timeout(100)  # CodeMirror ignores keys on a list that has only just opened.
    ide.press("Tab")
    expect(ide.editor).to_contain_text("app.add_url_rule")
    ide.press("Shift+Home", "Delete")
    ide.page.keyboard.type("total(")
    expect(ide.page.locator(".cm-lsp-active-parameter")).to_have_text("net: int")
    ide.page.keyboard.type("1 )")
    ide.save()
    assert (root / "app.py").read_text() == files["app.py"] + "\n\ntotal(1)\n"

    ide.page.locator(".cm-line", has_text="total(1)").hover(position={"x": 20, "y": 8})
    expect(ide.page.locator(".cm-lsp-hover-tooltip")).to_contain_text("With")
    assert ide.page.locator(".planted").count() == 0
    put_cursor(ide, "import Flask", 2)
    ide.press("F12")
    expect(ide.field("read only")).to_contain_text("class Flask(")

    rows.get_by_role("button").first.press("Enter")
    expect_focus_in(ide, "unopened.py")
    rows.get_by_role("button", name="Fix this").press("Enter")
    expect(ide.replies).to_have_text("Looking.")
    expect(ide.transcript).to_contain_text("unopened.py")


def test_a_typescript_project_from_restricted_to_formatted(root, start, monkeypatch):
    plant(root, TYPESCRIPT_PROJECT)
    ide = start(language_servers=True, trusted=False).visit()
    ide.open_file("app.ts")
    ide.press("Mod+Shift+M")
    panel = ide.page.get_by_role("region", name="Problems")
    panel.get_by_role("button", name="Trust…").click()
    ide.button("Trust this folder").click()
    expect(ide.button("Install")).to_have_count(2)
    audit(ide, "offers")
    monkeypatch.setattr("webide.web.routes.code.install_node_servers", install_node_servers)
    ide.button("Install").first.click()
    expect(ide.button("Install")).to_have_count(0)
    follow_rename_and_undo(ide, root, TYPESCRIPT_PROJECT, "app.ts", "prices.ts", back=6)

    ide.type_after("total(3)", "'3'  )", erase=3)
    expect(panel.get_by_role("listitem")).to_contain_text(["'string' is not assignable"])
    ide.press("Alt+Shift+F")
    ide.expect_editor_text(TYPESCRIPT_PROJECT["app.ts"].replace("3", '"3"'))
    expect(ide.page.locator(".cm-lintRange-error")).to_have_text('"3"')
    ide.type_after("total(", "3);", erase=5)
    expect(panel).to_contain_text("No problems were found.")
    expect(ide.page.locator(".cm-lintRange-error")).to_have_count(0)
