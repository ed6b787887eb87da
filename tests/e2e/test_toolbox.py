"""Three whole jobs for a capable model. Each ends with an Undo that restores every byte."""

import os
import re
import shlex
import sys

import psutil
from playwright.sync_api import expect

from tests.support.replies import call, command, edit, say, write
from tests.support.trees import everything_in

SHOP = {
    "shop/__init__.py": b"",
    "shop/util.py": b"def total(prices):\r\n    return sum(prices)",
    "shop/cart.py": b"\xef\xbb\xbffrom shop import util\n\nutility = util.total([1, 2])\n",
    "test_shop.py": b"from shop.util import total\n\n\ndef test_it():\n    assert total([2])\n",
}
GUESTBOOK = """\
from flask import Flask, redirect, request

app = Flask(__name__)
names = []


@app.get("/")
def index():
    form = '<form method="post" action="/sign"><input name="who"><button>Sign</button></form>'
    return form + "".join(f"<p>Hello, {name}</p>" for name in names)


@app.post("/sign")
def sign():
    names.append(request.form["who"])
    return redirect("/")
"""


def plant(root, files):
    for path, data in files.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_bytes(data)


def look(ide, name):
    if folder := os.environ.get("WEBIDE_SCREENSHOTS"):
        for theme in ("dark", "light"):
            ide.page.emulate_media(color_scheme=theme)
            ide.page.screenshot(path=f"{folder}/{name}-{theme}.png")


def undo(ide):
    ide.button("Undo").click()
    expect(ide.page.locator(".turn-actions .badge")).to_have_text("Undone")


def test_a_module_and_its_importers_are_renamed_and_tested(start, root):
    plant(root, SHOP)
    (root / "shop/util.py").chmod(0o755)
    before = everything_in(root)
    ide = start(
        call(r"grep /\butil\b/ *.py"),
        call("move_file shop/util.py -> shop/pricing.py"),
        call("run_tests"),
        call('replace_in_files "util" "pricing" *.py'),
        call("run_tests"),
        say("Renamed it."),
    ).visit()
    closing = ide.ask("Rename shop/util.py to pricing.py.")
    expect(closing).to_have_attribute("data-status", "done")
    expect(closing).to_contain_text("4 changed, 0 failed")
    expect(closing).to_contain_text("1 of 1 test passes.")
    expect(closing.locator("del")).to_have_text("shop/util.py")
    tested = ide.page.locator(".tool-card", has_text="Run tests").locator(".summary")
    expect(tested).to_have_text(["Tests: 1 failed.", "Tests: 1 passed."])
    assert (root / "shop/pricing.py").read_bytes() == SHOP["shop/util.py"]
    assert b"utility = pricing.total" in (root / "shop/cart.py").read_bytes()

    ide.button("Review").click()
    expect(ide.page.get_by_label("Changes in shop/pricing.py")).to_contain_text("Moved from")
    look(ide, "renamed")
    undo(ide)
    assert everything_in(root) == before


def test_a_flask_server_is_started_used_and_stopped(start, root):
    plant(root, {"README.md": b"# Guests\r\n"})
    before, served = everything_in(root), []

    def use_its_page(request):
        served.append(re.search(r"listening on port (\d+)", request.prompt.messages[-1].content)[1])
        return call(f"use_page http://localhost:{served[0]}/ | type input = Ada | click button")

    running = start(
        write("app.py", GUESTBOOK),
        command(f"{shlex.quote(sys.executable)} -B -m flask run --port 0"),
        use_its_page,
        call("read_job 1"),
        call("stop_job 1"),
        say("The guestbook works."),
    )
    ide = running.visit()
    ide.send("Make a guestbook and try it.")
    ide.button("Run once").click()
    expect(ide.closing).to_have_attribute("data-status", "done", timeout=120_000)
    for verb, text in (("Try", "appeared: Hello, Ada"), ("Read job", '"POST /sign HTTP/1.1" 302')):
        card = ide.page.locator(".tool-card", has=ide.page.get_by_text(verb, exact=True))
        card.get_by_role("button").click()
        expect(card).to_contain_text(text)
    expect(ide.page.get_by_label("Background job")).to_contain_text("Ended")
    assert not [each for each in psutil.Process().children(True) if "flask" in each.cmdline()]

    look(ide, "server")
    undo(ide)
    assert everything_in(root, [".webide"]) == before  # The job's output is kept there.


def test_a_run_is_steered_midway_and_its_questions_are_answered(start, root):
    plant(root, {"menu.txt": b"Caf\xe9\r\ntea 2\r\n", "old.png": b"\x89PNG\0"})
    before = everything_in(root)

    def after(heard, reply):
        return lambda request: reply if heard in request.prompt.messages[-1].content else say("?")

    running = start(
        write("hours.txt", "Open daily\nfrom nine\n"),
        after("Raise the tea", call("ask_user What should tea cost? | 3 | 4, like the coffee")),
        after("like the coffee", edit("menu.txt", "tea 2", "tea 4")),
        call("ask_user May old.png go? | Keep it | Delete it"),
        after("Bin it, please", call("delete_file old.png")),
        say("All three are done."),
        pauses=["Open daily"],
    )
    ide = running.visit()
    ide.send("Write down our hours.")
    expect(ide.file_card("hours.txt")).to_contain_text("Open daily")
    ide.send("Raise the tea price too.")
    expect(ide.composer).to_have_value("")
    ide.reload()
    expect(ide.page.get_by_label("Waiting message")).to_contain_text("Raise the tea price too.")
    ide.composer.fill("And then")
    look(ide, "steering")
    running.backend.go_on()
    expect(ide.page.locator(".steering")).to_have_text("Raise the tea price too.")
    expect(ide.page.get_by_label("Waiting message")).to_have_count(0)
    ide.button("4, like the coffee").click()
    expect(ide.button("Keep it")).to_be_visible()
    ide.composer.fill("")
    look(ide, "question")
    ide.send("Bin it, please")
    expect(ide.closing).to_contain_text("3 changed, 0 failed")
    expect(ide.composer).to_have_value("")
    expect(ide.page.locator(".answer")).to_have_text(["4, like the coffee", "Bin it, please"])
    assert (root / "menu.txt").read_bytes() == b"Caf\xe9\r\ntea 4\r\n"

    ide.button("Review").click()
    expect(ide.page.locator(".review > header")).to_contain_text("old.png")
    look(ide, "answered")
    undo(ide)
    assert everything_in(root) == before
