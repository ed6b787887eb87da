"""A new page's script is corrected by itself, and held to each later sentence of the request."""

from tests.support.replies import choose
from webide.core import events

START = choose("write_file", "p.html")
STOCK = (
    "let stock = 5;\nfunction sell() {{\n  stock -= {};\n"
    "  document.querySelector('p').textContent = stock;\n}}\n"
)
BUTTON = '<p>5</p>\n<button onclick="sell()">Sell</button>'
WISH = "p.html counts my stock. It stops at nought."


def page(markup, script):
    head = '<!DOCTYPE html>\n<html lang="en">\n<head><title>Stock</title></head>\n'
    return f"{head}<body>\n{markup}\n<script>\n{script}</script>\n</body>\n</html>\n"


def hows(run):
    return [each.how for each in run.logged(events.CandidateJudged)]


def test_a_revision_is_kept_unless_it_changes_ordinary_use_or_adds_dead_code(play):
    guarded = STOCK.format("stock > 0 ? 1 : 0")
    revisions = [guarded, STOCK.format("2"), guarded + "function spare() {}\n", guarded]
    bodies = [page(BUTTON, STOCK.format("1")), *revisions]
    run, report = play({}, f"{WISH} Two. Three. Four.", START, bodies, render_pages=True)
    assert (report.status, run.text("p.html")) == ("done", page(BUTTON, guarded))
    assert len(hows(run)) == 4  # A mere copy is no attempt.
    assert run.backend.briefs[1].endswith("holds: It stops at nought.")
    assert all("stock > 0" in brief for brief in run.backend.briefs[2:])


def test_quick_effort_revises_nothing(play):
    run, report = play({}, WISH, START, [page(BUTTON, STOCK.format("1"))], effort="quick")
    assert (report.status, hows(run)) == ("done", ["Wrote the file"])


def test_a_corrected_script_is_corrected_in_its_turn_and_a_form_gets_a_handler(play):
    form = "<p>5</p>\n<form><button>Sell</button></form>"
    sound = STOCK.format("1")
    handler = (
        "document.addEventListener('submit', (event) => {\n  event.preventDefault();\n"
        "  sell();\n});\n"
    )
    bodies = [page(form, f"{sound}document.nothing();\n"), sound, handler]
    run, report = play({}, "p.html counts my stock", START, bodies, render_pages=True)
    assert hows(run)[1:] == ["Wrote the page's script again", "Gave the form a handler"]
    assert report.status == "done" and "sell();\n    });\n  </script>" in run.text("p.html")
