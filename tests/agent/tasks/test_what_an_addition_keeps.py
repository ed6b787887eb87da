"""An addition may rework a function, and costs the user nothing else."""

import pytest

from tests.support.small_model import do
from webide.agent.tasks import definitions, placing
from webide.agent.tasks.task import Place, Source
from webide.outlines.pieces import pieces_of

STACK = """# Ours.
SIZES = [1]


class Stack:
    def push(self):
        return 1

    def pop(self):
        return 2
"""
VIEW = '@app.route("/a", methods=["GET", "POST"])\ndef a():\n'
VIEW += "    for x in y:\n        s = x\n    return s\n"


@pytest.mark.parametrize(
    ("old", "new", "is_lost"),
    [
        ("return 1", "return 3", False),
        ("[1]", "[1, 2]", False),
        ("[1]", "[10]", True),
        ("# Ours.\n", "", True),
        ("def pop", "def peek", True),
    ],
)
def test_a_rewritten_module_keeps_its_definitions_values_and_comments(old, new, is_lost):
    verdict = definitions.lost(Source("a.py", STACK), STACK.replace(old, new))
    assert bool(verdict.faults) == is_lost


@pytest.mark.parametrize(("old", "new"), [(', "POST"', ""), ("    return", "        return")])
def test_an_echo_that_differs_replaces_nothing(old, new):
    assert VIEW in placing.merged(Source("a.py", VIEW), VIEW.replace(old, new), None)


def test_new_markup_goes_after_a_templates_condition():
    page = "<div>\n<p>Hi</p>\n{% if admin %}\nYours\n\n{% endif %}\n</div>\n"
    box = Place(Source("a.html", page), pieces_of("a.html", page)[0])
    assert placing.inside(box, "<p>All</p>\n") == page.replace("</div>", "<p>All</p>\n</div>")


def test_a_piece_that_defines_a_name_again_leads_to_a_rewrite_of_the_module(play):
    new = "def half(n):\n    return n / 2\n"
    files, action = {"a.py": "def half(n):\n    return None\n"}, do("a.py", "add a function")
    run, report = play(files, "Have half work", action, [new, new])
    assert (report.status, run.text("a.py")) == ("done", new)
