"""A new module has the functions that the request spells out."""

import pytest

from tests.support.replies import choose
from webide.agent.tasks.signatures import lacking, spelled_out

WRAPPED = "class Jar:\n    def fill(self, beans):\n        return beans\n"
PLAIN = "def fill(beans):\n    return beans\n"


@pytest.mark.parametrize(
    ("words", "text", "found"),
    [
        ("jar.py with fill(beans)", WRAPPED, ["fill(beans)"]),
        ("fill(None) gives None, in fill(beans: int = 2)", WRAPPED, ["fill(beans: int = 2)"]),
        ("jar.py with fill(beans)", WRAPPED + "fill = Jar().fill\n", []),
        ("jar.py with fill(beans), in O(log(n)), up to sqrt(n)", PLAIN, []),
        ("jar.py with fill(beans) and pour(jar, cups)", PLAIN, ["pour(jar, cups)"]),
        ("fill(beans) by gcd(a, b), max(a, b), C(n, k), f(x, y) and pour(1, 2)", PLAIN, []),
        ("A Jar with fill(beans)", WRAPPED, []),
        ("jar.py: one class with fill(beans)", WRAPPED, []),
        ("Override fill(self, beans), which tin.fill(beans) calls", WRAPPED, []),
        ("jar.py with fill(beans)", "def (", []),
    ],
)
def test_which_functions_a_module_lacks(words, text, found):
    assert lacking(text, spelled_out(text, words)) == found


def test_an_attempt_does_not_win_by_leaving_a_function_out(play):
    both = WRAPPED + "\n    def pour(self):\n        return 1\n"
    words, start = "Write jar.py with fill(beans) and pour()", choose("write_file", "jar.py")
    whole = f"{PLAIN}\n\ndef pour():\n    return 1\n"
    run, _ = play({}, words, start, [both, PLAIN, whole, whole])
    assert run.text("jar.py") == whole


def test_the_next_attempt_starts_from_the_signature_that_is_lacking(play):
    words, start = "Write jar.py with fill(beans)", choose("write_file", "jar.py")
    run, report = play({}, words, start, [WRAPPED, PLAIN, PLAIN])
    assert (run.text("jar.py"), report.problems) == (PLAIN, ())
    assert any(r.prompt.prefill.endswith("\ndef fill(beans):") for r, _ in run.backend.passes)


def test_a_function_that_stays_lacking_is_reported(play):
    words, start = "Write jar.py with fill(beans)", choose("write_file", "jar.py")
    _, report = play({}, words, start, [WRAPPED], effort="quick")
    assert [each.message for each in report.problems] == ["It lacks the function fill(beans)."]
