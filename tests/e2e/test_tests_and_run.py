"""The Tests panel, Run and the starters, in a Flask project and a TypeScript project."""

import os
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.audit import AXE, audit
from tests.support.ports import free_port
from tests.support.replies import say
from tests.support.sandboxes import holding, write

MARKUP = "<img src=x onerror=boom()>"
FLASK_PROJECT = {
    "app.py": f"""from flask import Flask

app = Flask(__name__)


@app.get("/")
def index():
    return "Shop"


def total(prices):
    raise ValueError("{MARKUP}")
""",
    "test_app.py": """import os

from app import app, total


def test_index():
    assert app.test_client().get("/").text == "Shop"


def test_total():
    prices = [1, 2]
    assert total(prices) == 3


def test_payment():
    assert os.environ["SHOP_KEY"]
""",
}


@pytest.fixture(autouse=True)
def plain_shell_and_this_python(monkeypatch):
    holding("bubblewrap")
    monkeypatch.setenv("SHELL", "/bin/sh")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def expect_cursor_in(ide, path, line):
    expect(ide.field(f"Contents of {path}")).to_be_focused()
    expect(ide.page.locator(".cm-activeLine")).to_contain_text(line)


def test_a_flask_project_by_keyboard(root, start, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "k")
    monkeypatch.setenv("FLASK_RUN_PORT", port := str(free_port()))
    running = start(say("I see."), trusted=False)
    running.project.trust.take_back(None)
    write(root, FLASK_PROJECT)
    ide = running.visit()
    panel = ide.page.get_by_role("region", name="Tests", exact=True)
    ide.pick("F1", "Show Tests", "Show Tests")
    expect(panel.get_by_role("status")).to_have_text("3 tests")
    expect(ide.button("Run all")).to_be_focused()
    ide.press("Tab", "ArrowDown", "ArrowDown", "Tab", "Enter")
    ide.button("Trust this folder").press("Enter")
    expect(panel.get_by_role("status")).to_have_text("1 failed")
    ide.button("test_app.py:12").press("Enter")
    expect_cursor_in(ide, "test_app.py", "assert total(prices) == 3")
    note = ide.page.locator(".test-note")
    expect(note).to_contain_text(f"ValueError: {MARKUP}")
    ide.press("ArrowUp", "End", "Enter")
    expect(ide.page.locator(".test-failed-line")).to_contain_text("assert total")
    ide.press("Mod+z")

    ide.button("Run all").press("Enter")
    expect(panel.get_by_role("status")).to_have_text("1 failed, 1 passed, 1 could not be run here")
    audit(ide.page, "tests", ".tests, .test-note")
    ide.button("Run outside the sandbox…").press("Enter")
    ide.button("Run outside").press("Enter")
    expect(panel.get_by_role("status")).to_have_text("1 failed, 2 passed")

    panel.get_by_role("button", name="Fix this").press("Enter")
    expect(ide.closing).to_be_visible()
    code, test = running.project.conversation().state.history.requests[-1].references
    assert (code.path, code.supporting, test.path, test.supporting) == (
        "app.py",
        False,
        "test_app.py",
        True,
    )
    assert code.lines[0] <= 12 <= code.lines[1] and "ValueError" in code.evidence

    ide.pick("Alt+Shift+R", "flask", "Flask app: app.py")
    expect(ide.button(f"Preview 127.0.0.1:{port}")).to_be_visible()


def test_a_typescript_project_from_its_starter(root, start, tmp_path, monkeypatch):
    install = f'ln -s "{AXE.parents[1]}" node_modules'
    npm = f'#!/bin/sh\necho "npm got $*"\n[ $1 != install ] || {install}\n'
    write(tmp_path, {"bin/npm": npm}).joinpath("bin/npm").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    ide = start().visit()
    starter = ide.page.get_by_role("button", name="Vite app")
    expect(starter).to_be_visible()
    audit(ide.page, "starters", ".starters")
    starter.press("Enter")
    expect(ide.page.locator(".xterm-rows")).to_contain_text("npm got run dev")
    expect(ide.tab("src/main.ts")).to_be_visible()

    source = root / "src/clicks.ts"
    source.write_text(source.read_text().replace("=== 1", "=== 2"))
    ide.button("Tests").click()
    ide.button("Run more clicks are plural").click()
    status = ide.page.locator(".tests").get_by_role("status")
    expect(status).to_have_text("1 failed")
    ide.button("failed more clicks are plural").click()
    expect_cursor_in(ide, "src/clicks.test.ts", "describeClicks(2)")
    expect(ide.page.locator(".test-note")).to_contain_text("2 clicks")

    source.write_text(source.read_text().replace("=== 2", "=== 1"))
    ide.press("Alt+r")
    expect(status).to_have_text("2 passed")
    expect(ide.page.locator(".test-note")).to_have_count(0)


def test_run_shows_its_own_terminal_though_the_list_of_them_comes_late(root, start):
    write(root, {"hello.py": "print('Hello from', 6 * 7)\n"})
    running = start()
    ide, asked = running.visit(), []
    ide.open_file("hello.py")
    ide.page.route("**/api/terminals?*", lambda route: asked.append(route))
    ide.press("Alt+r")
    ide.until(lambda: len(asked) == 2)  # For the notice, and for Run.
    running.project.announce("terminals")
    ide.until(lambda: len(asked) == 3)
    for route in asked[:3]:
        route.continue_()
        ide.page.wait_for_timeout(200)
    expect(ide.page.locator(".xterm-rows")).to_contain_text("Hello from 42")
    assert len(asked) == 3
