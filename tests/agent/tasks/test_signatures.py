"""A new module has the functions that the request spells out."""

import pytest

from tests.support.replies import choose
from webide.agent.tasks.signatures import undefined
from webide.agent.tasks.task import Candidate, Source

WRAPPED = "class Jar:\n    def fill(self, beans):\n        return beans\n"
PLAIN = "def fill(beans):\n    return beans\n"


@pytest.mark.parametrize(
    ("words", "text", "lacking"),
    [
        ("jar.py with fill(beans)", WRAPPED, ["fill(beans)"]),
        ("jar.py with fill(beans) and pour(cups, size=2)", PLAIN, ["pour(cups, size=2)"]),
        ("jar.py with fill(beans)", PLAIN, []),
        ("A Jar with fill(beans)", WRAPPED, []),
        ("jar.py: one class with fill(beans)", WRAPPED, []),
        ("Count the bean(s), as len(beans) or jar.count(beans) would", PLAIN, []),
        ("Plot sin(x)", "from math import sin\n", []),
        ("jar.py with fill(beans)", "def (", []),
    ],
)
def test_which_functions_a_module_lacks(words, text, lacking):
    assert undefined(Candidate({Source("jar.py"): text}, ""), words) == lacking


def test_the_next_attempt_starts_from_the_signature_that_is_lacking(play):
    words, start = "Write jar.py with fill(beans)", choose("write_file", "jar.py")
    run, report = play({}, words, start, [WRAPPED, PLAIN, PLAIN])
    assert (run.text("jar.py"), report.problems) == (PLAIN, ())
    assert any(r.prompt.prefill.endswith("\ndef fill(beans):") for r, _ in run.backend.passes)


def test_a_function_that_stays_lacking_is_reported(play):
    words, start = "Write jar.py with fill(beans)", choose("write_file", "jar.py")
    _, report = play({}, words, start, [WRAPPED], effort="quick")
    assert [each.message for each in report.problems] == ["It lacks the function fill(beans)."]
