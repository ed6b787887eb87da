"""What a project's rules rule out."""

import pytest

from tests.support.small_model import do
from webide.agent.tasks.conventions import ruled_out
from webide.core import events

RULES = {"AGENTS.md": "- Use pathlib, never os.path.\n", "a.py": "def home():\n    return 1\n"}
IMPORT = {"Import:": " import os"}
WRONG = "def home():\n    return os.path.curdir\n"
RIGHT = 'def home():\n    return "."  # Not os.path\n'


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        ("Use pathlib, never os.path.", ["os.path"]),
        ("Do not use `var`, eval() or innerHTML; use const.", ["var", "eval", "innerHTML"]),
        ("Load with safe_load instead of yaml.load", ["yaml.load"]),
        ("Never return None without a word in the log.", []),
        ("Do not call save() before validate().", []),
        ("The rule is never use eval.", ["eval"]),
        ("A result is never None.", []),
        ("Compare with is not None.", []),
        ("Every public function has a docstring.", []),
    ],
)
def test_only_a_plain_list_is_ruled_out(rule, names):
    assert ruled_out(rule) == names


def test_an_attempt_that_breaks_a_rule_loses(play):
    run, _ = play(RULES, "Give the folder", do("a.py"), [WRONG, RIGHT], IMPORT)
    assert "It uses os.path. Use pathlib" in run.logged(events.CandidateJudged)[0].failure
    assert run.text("a.py") == RIGHT


def test_the_users_words_overrule_it(play):
    run, report = play(RULES, "Give it by os.path", do("a.py"), [WRONG], IMPORT)
    assert "os.path.curdir" in run.text("a.py") and not report.problems
