"""A function is tried on the examples that the user gave, and on no others."""

from dataclasses import replace

import pytest

from tests.support.replies import choose
from tests.support.small_model import SmallModel, do
from webide.agent.verify.literals import examples_in, loose_examples_in, values_in
from webide.agent.verify.verdict import Change
from webide.core import events
from webide.core.backend import Doubt

HEAD = 'def root(n):\n    """The whole square root.\n\n    root(10) -> 3\n    """\n'
STUB = {"a.py": HEAD + "    raise NotImplementedError\n"}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (">>> f([1, 2], 'a')\n[3]", [("f([1, 2], 'a')", "[3]")]),
        ('* f("x)") ➞ true', [("f('x)')", "True")]),
        ("For example: f(-1.5, k=null) should return (1, 2).", [("f(-1.5, k=None)", "(1, 2)")]),
        ("f(2) # => 4  # not 5", [("f(2)", "4")]),
        ("f(2) = 1 + 3", []),
        ("f(n) = 2", []),
        (">>> len(f(2))\n4", []),
        ("f(2) != 3", []),
        ("off(2) = 3", []),
    ],
)
def test_an_example_is_a_call_on_values_and_one_value(text, found):
    assert [(each.call, each.result) for each in examples_in(text, "f")] == found


def test_values_are_found_as_written():
    assert values_in("It's [1, \"b\"] or 2.5, isn't it? x1 is 'a b'.") == [
        "[1, 'b']",
        "2.5",
        "'a b'",
    ]


def test_the_docstring_is_kept_the_import_is_asked_for_and_chatter_is_never_written(play):
    body = HEAD + "    return math.isqrt(n)\n\nprint(root(10))\n"
    run, report = play(STUB, "Fill it in", do("a.py"), [body], {"Import:": " import math"})
    assert run.text("a.py") == "import math\n\n\n" + HEAD + "    return math.isqrt(n)\n"
    assert (report.verified, report.checks) == (True, ("1 of 1 example for a.py holds.",))
    assert "root(10))" not in run.backend.said


def test_after_a_failure_the_candidate_that_another_agrees_with_wins(play):
    ends = ["while n: n *= 1", "return n // 3", "return int(n ** 0.5)", "return int(pow(n, 0.5))"]
    run, report = play(STUB, "Fill it in", do("a.py"), [f"{HEAD}    {end}\n" for end in ends])
    assert "never ends" in run.logged(events.CandidateJudged)[0].failure
    assert report.verified and run.text("a.py").endswith("int(n ** 0.5)\n")


def test_attempts_that_meet_the_examples_and_differ_verify_nothing(play):
    ends = ["return 0", "return n // 3", "return n - 7", "return 3"]
    _, report = play(STUB, "Fill it in", do("a.py"), [f"{HEAD}    {end}\n" for end in ends])
    assert (report.status, report.verified) == ("done", False)
    assert "Check that root(1" in report.problems[0].message


def test_an_example_that_every_attempt_fails_is_said_to_be_doubtful(play):
    run, report = play(STUB, "Fill it in", do("a.py"), [HEAD + "    return 0\n"] * 4)
    assert (report.status, report.files) == ("incomplete", ("a.py",))
    assert "may itself be wrong" in report.checks[-1]
    assert run.cards("file")[0].problems[0].message == "root(10) should return 3, but it returns 0"


@pytest.mark.parametrize(("said", "counts"), [("up('a') == 'A'", True), ("up('a') == 'a'", False)])
def test_a_transcribed_example_counts_only_if_its_values_stand_in_the_request(play, said, counts):
    body, request = "def up(text):\n    return text.upper()\n", 'up turns "a" into "A"'
    _, report = play({}, request, choose("write_file", "a.py"), [body], {"Examples:": f"\n{said}"})
    assert (report.status, report.verified) == ("done", counts)


def test_an_example_in_the_models_own_docstring_proves_nothing(play):
    _, report = play({}, "A root", choose("write_file", "a.py"), [HEAD + "    return 3\n"])
    assert (report.status, report.verified) == ("done", False)
    assert report.checks == ("Loaded a.py.", "No test covers this.")


def test_a_transcription_that_uses_one_value_twice_is_asked_for_again(play):
    said = iter(["\nup('a') == 'a'", "\nup('a') == 'A'"])
    body, answers = "def up(text):\n    return text.upper()\n", {"Examples:": lambda _: next(said)}
    _, report = play({}, 'up turns "a" into "A"', choose("write_file", "a.py"), [body], answers)
    assert report.verified


def test_the_number_of_a_listed_line_is_no_value_of_an_example(play):
    body, answers = "def f(words):\n    return words[1:]\n", {"Examples:": "\nf(1) == []"}
    request = "Write this:\n1. f(words), which gives [] for a single word"
    _, report = play({}, request, choose("write_file", "a.py"), [body], answers, effort="quick")
    assert (report.status, report.problems) == ("done", ())


def test_a_near_miss_is_mended_where_the_model_doubts_it(agent, monkeypatch):
    doubt = Doubt(len("    return int(n"), " **", 0.9)
    monkeypatch.setattr("webide.agent.run.Run.doubts", lambda *_: [doubt])
    agent.plant("a.py", STUB["a.py"])
    lines = ["int(n * 0.5)", "n", "n + 1", "n + 2", "int(n ** 0.5)", "int(n**0.5)"]
    model = SmallModel(do("a.py"), [f"{HEAD}    return {each}\n" for each in lines])
    model.script.info = replace(model.info, has_logits=True)
    run = agent(backend=model, strategy="auto")
    assert run.ask("Fill it in").verified and "int(n ** 0.5)" in run.text("a.py")
    assert run.logged(events.CandidateJudged)[4].how == "Rewrote line 6, in root of attempt 1"
    assert "root(10) should return 3, but it returns 5" in model.briefs[4]


def test_an_example_that_held_before_must_go_on_holding(play):
    request, old = (
        "f(-1) should give 0, and f(3) still 6",
        "def f(n):\n    return 2 * n\n",
    )
    bodies = ["def f(n):\n    return 0\n", *["def f(n):\n    return max(0, 2 * n)\n"] * 2]
    answers = {"Examples:": "\nf(-1) == 0\nf(3) == 6"}
    run, report = play({"a.py": old}, request, do("a.py"), bodies, answers)
    assert (run.text("a.py"), report.checks) == (bodies[1], ("2 of 2 examples for a.py hold.",))


def test_every_example_that_the_request_spells_out_is_run(play):
    request = "Write it.\n" + "".join(f"f({n}) == {min(n, 4)}\n" for n in range(1, 6))
    files, body = {"a.py": "def f(n):\n    pass\n"}, "def f(n):\n    return n\n"
    answers = {"Examples:": lambda asked: request[9:-1] if "{1,5}" in asked.grammar else " none"}
    _, report = play(files, request, do("a.py"), [body], answers, effort="quick")
    assert (report.verified, report.checks[0]) == (False, "4 of 5 examples for a.py hold.")


@pytest.mark.parametrize(("constant", "is_exercised"), [("RATE", True), ("UNUSED", False)])
def test_a_changed_constant_is_exercised_only_by_a_line_that_uses_it(constant, is_exercised):
    old = "RATE = 1\nUNUSED = 1\n\n\ndef f(n):\n    return n + RATE\n"
    new = old.replace(f"{constant} = 1", f"{constant} = 2").replace("+", "*")
    assert Change({"a.py": old}, {"a.py": new}, "").is_exercised("a.py", {6}) is is_exercised


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "For n = 2, k = 'a' it returns 3.\nIn: k='b', n=[1]\n\nOutput: 4",
            ["f(2, 'a') 3", "f([1], 'b') 4"],
        ),
        ("f(abc) => True\nf(n) => 1\nf(ab) => False", ["f('abc') True", "f('ab') False"]),
        ("f(items) gives 0", []),
        ("n=1, k=2 keeps 10\nn=2, k=2 keeps 30", []),
        ("n: 1 to 9\nk: 2 or 3", []),
        ("n = 1, k = 2\nn = size, k = 4", []),
    ],
)
def test_a_docstrings_examples_may_name_the_parameters_or_leave_off_quotes(text, found):
    examples = loose_examples_in(text, "f", ("n", "k"))
    assert [f"{each.call} {each.result}" for each in examples] == found


def test_one_late_attempt_that_meets_the_examples_is_kept_and_not_verified(play):
    bodies = [f"{HEAD}    return {each}\n" for each in (1, 2, 3, 4, 5, 6, 7, 8, 9)]
    run, report = play(STUB, "Fill it in", do("a.py"), bodies)
    assert (report.status, report.verified, run.text("a.py")) == ("done", False, bodies[2])
    assert "may pass by chance" in report.problems[0].message


def test_a_change_of_spelling_does_not_pass_for_a_mend(play):
    old, answers = "def f(n):\n    return 2 * n\n", {"Examples:": "\nf(3) == 9"}
    bodies = ["def f(n):\n    return (2 * n)\n"]
    run, report = play({"a.py": old}, "f(3) must be 9", do("a.py"), bodies, answers, effort="quick")
    assert (report.status, run.text("a.py")) == ("incomplete", old)
