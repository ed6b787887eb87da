"""Candidates are run against the project's tests, and the report says only what that showed."""

import pytest

from tests.support.replies import call, command, edit, say, write
from tests.support.small_model import SmallModel, do
from webide.core import events
from webide.core.backend import Doubt
from webide.core.errors import WebideError

AREA = 'def area(width, height):\n    """Of a rectangle."""\n    return width {} height\n'
OTHER = "\n\ndef double(x):\n    return 2 * x\n"
TESTS = (
    "from shapes import area, double\n\n\ndef test_area():\n    assert area(3, 4) == 12\n\n\n"
    "def test_double():\n    assert double(2) == 4\n"
)
BROKEN = {"shapes.py": AREA.format("+") + OTHER, "test_shapes.py": TESTS}
SOUND = BROKEN | {"shapes.py": AREA.format("*") + OTHER}


def attempts(run):
    return run.logged(events.CandidateJudged)


def test_the_failing_test_finds_the_function_and_the_first_that_passes_is_kept(play):
    bodies = [AREA.format(sign) for sign in "-*/"]
    run, report = play(BROKEN, "It is red.", do("test_shapes.py"), bodies)
    assert (report.status, report.verified, report.files) == ("done", True, ("shapes.py",))
    assert run.text("shapes.py") == SOUND["shapes.py"]
    assert [each.tried[-1] for each in attempts(run)] == [
        "1 of 2 tests passes.",
        "2 of 2 tests pass.",
    ]
    assert "7 == 12" in run.backend.briefs[0] and "def double" in run.backend.briefs[0]
    assert (report.reply, report.parts) == ("Done.", 1)
    assert "2 of 2 tests pass." in run.prompts[-1]


def test_a_repair_that_no_candidate_makes_is_incomplete_and_quick_tries_once(play):
    run, report = play(BROKEN, "Fix it", do("shapes.py"), [AREA.format("-")], effort="quick")
    assert (report.status, report.verified, len(attempts(run))) == ("incomplete", False, 1)
    assert "test_area fails" in report.reason and run.text("shapes.py") == BROKEN["shapes.py"]


def test_a_change_of_spelling_is_not_verified(play):
    respelled = "def double(x):\n    return (2 * x)\n"
    _, report = play(SOUND, "Fix double", do("shapes.py"), [respelled], effort="quick")
    assert (report.verified, report.problems[0].kind) == (False, "no_effect")


def test_no_candidate_is_on_the_disk_before_it_is_kept_and_a_worse_one_never(agent):
    for path, text in SOUND.items():
        agent.plant(path, text)
    run = agent(backend=SmallModel(do("shapes.py"), [AREA.format("-")] * 9), strategy="auto")
    on_disk = set()
    run.when(events.CandidateJudged, lambda event: on_disk.add(run.text("shapes.py")))
    report = run.ask("Tidy area")
    assert (report.status, report.files, on_disk) == ("incomplete", (), {SOUND["shapes.py"]})
    assert "test_area passed before, and now fails" in report.reason


def test_a_fork_mends_the_line_that_the_model_doubts(agent, monkeypatch):
    for path, text in BROKEN.items():
        agent.plant(path, text)
    doubt = Doubt(len("    return width"), " *", 0.9)
    monkeypatch.setattr("webide.agent.run.Run.doubts", lambda *_: [doubt])
    model = SmallModel(do("shapes.py"), [AREA.format("+"), AREA.format("*") + "junk\n"])
    model.script.info = type(model.info)(**vars(model.info) | {"has_logits": True})
    run = agent(backend=model, strategy="auto")
    assert run.ask("Fix it").verified and run.text("shapes.py") == SOUND["shapes.py"]
    assert attempts(run)[-1].how == "Rewrote line 3, in area"


def test_stop_leaves_the_file_alone_and_any_attempt_can_be_kept_afterwards(agent):
    for path, text in BROKEN.items():
        agent.plant(path, text)
    bodies = [AREA.format(sign) for sign in ("-", "*", "//")]
    run = agent(backend=SmallModel(do("shapes.py"), bodies), strategy="auto")
    run.when(events.CandidateJudged, lambda event: event.number == 2 and run.runner.stop())
    assert run.ask("Fix it").status == "stopped" and run.text("shapes.py") == BROKEN["shapes.py"]
    assert [each.is_best for each in run.cards("file")[0].attempts] == [False, True]
    run.runner.send(None, keeps=2)
    assert run.finish().verified
    agent.plant("shapes.py", SOUND["shapes.py"].replace("2 * x", "x + x"))
    run.runner.send(None, keeps=1)
    report = run.finish()
    assert (report.status, report.verified, run.cards("file")[0].kept) == (
        "incomplete",
        False,
        (1,),
    )
    assert run.text("shapes.py") == AREA.format("-") + OTHER.replace("2 * x", "x + x")
    with pytest.raises(WebideError, match="cannot be kept"):
        run.runner.send(None, keeps=9)


FIX = edit("shapes.py", "width + height", "width * height")
NEW_TEST = "from shapes import half\n\n\ndef test_half():\n    assert half(4) == 2\n"
HALF = edit("shapes.py", "def double(x):", "def half(x):\n    return x / 2\n\n\ndef double(x):")
SPOIL = "sed -i 's/== 12/== 7/' test_shapes.py"


@pytest.mark.parametrize(
    ("files", "turns", "said"),
    [
        (BROKEN, [edit("test_shapes.py", "== 12", "== 7")], "edited test_shapes.py"),
        (BROKEN, [command(SPOIL), edit("shapes.py", "width + height", "height + width")], "edited"),
        (BROKEN, [FIX, HALF], "No test covers this."),
        (BROKEN, [command("echo X = 1 > more.py"), FIX], "covers more.py"),
        (SOUND, [HALF], "No test covers this."),
        (SOUND, [HALF, write("test_half.py", NEW_TEST)], "edited test_half.py"),
        (BROKEN, [FIX, command("python -m pytest"), write("more.py", "X = 1\n")], "covers more.py"),
    ],
    ids=[
        "edited test",
        "edited by a command",
        "half reached",
        "made by a command",
        "not reached",
        "own test",
        "later edit",
    ],
)
def test_what_verifies_nothing(agent, files, turns, said):
    for path, text in files.items():
        agent.plant(path, text)
    report = agent(*turns, say("All tests pass!"), answer="once").ask()
    assert (report.status, report.verified) == ("done", False)
    assert said in " ".join(report.checks)


def test_a_pass_is_void_after_an_edit_during_the_reply(agent):
    for path, text in BROKEN.items():
        agent.plant(path, text)
    run = agent(FIX, say("Done."))
    run.when(events.ReplyStarted, lambda _: agent.plant("shapes.py", AREA.format("-") + OTHER))
    assert [each.verified for each in [run.ask(), run.logged(events.WorkChecked)[0]]] == [
        False,
        True,
    ]


def test_five_edits_through_broken_states_land_as_written(agent):
    for path, text in SOUND.items():
        agent.plant(path, text)
    steps = [
        ("def area(width, height):", "def area(w, height):"),
        ("def area(w, height):", "def area(w, h):"),
        ("return width * height", "return product(w, height)"),
        ("product(w, height)", "product(w, h)"),
        ("def double(x):", "def product(a, b):\n    return a * b\n\n\ndef double(x):"),
    ]
    run = agent(*(edit("shapes.py", *each) for each in steps), say("Done."))
    report, text = run.ask(), SOUND["shapes.py"]
    for old, new in steps:
        text = text.replace(old, new)
    assert (report.status, report.verified, run.text("shapes.py")) == ("done", True, text)
    assert not attempts(run) and len(run.logged(events.WorkChecked)) == 1


def test_a_capable_model_that_means_to_finish_is_sent_back_with_the_failure(agent):
    for path, text in BROKEN.items():
        agent.plant(path, text)
    wrong, right = edit("shapes.py", "h + h", "h - h"), edit("shapes.py", "h - h", "h * h")
    run = agent(wrong, "Action: reply\n", right, say("Done."))
    assert run.ask().verified and "-1 == 12" in run.prompts[3]


def test_an_old_failure_elsewhere_is_not_blamed_on_the_change(play):
    run, report = play(
        BROKEN, "Make double add", do("shapes.py"), ["def double(x):\n    return x + x\n"]
    )
    assert (report.status, report.verified, len(attempts(run))) == ("done", True, 1)
    assert "1 of them failed before too" in " ".join(report.checks)


def test_words_that_match_by_chance_do_not_lead_away_from_a_failing_test(play):
    files = BROKEN | {
        "notes.py": 'def about():\n    """Report a bug, get a fix."""\n    return 1\n'
    }
    action = do("notes.py", "change the code of the faulty function")
    mended = 'def area(width, height):\n    """Of a rectangle."""\n    return width * height\n'
    _, report = play(files, "Find the bug and fix it", action, [mended], {"Place:": " about"})
    assert (report.files, report.verified) == (("shapes.py",), True)


def test_the_model_chooses_between_a_failing_test_and_the_place_of_the_words(play):
    greet = 'def greet():\n    """The first words."""\n    return "{}"\n'
    files, answers = BROKEN | {"hello.py": greet.format("Hi")}, {"Place:": " greet"}
    action = do("hello.py", "change the code of the first words")
    run, _ = play(files, "Warmer first words", action, [greet.format("Welcome")], answers)
    assert run.text("hello.py") == greet.format("Welcome")
    assert run.text("shapes.py") == BROKEN["shapes.py"]


ELSEWHERE = edit("shapes.py", "2 * x", "x + x")
PIPED = command("echo FAILED test_shapes.py::test_area")


@pytest.mark.parametrize(
    ("turns", "status", "said"),
    [
        ([call("run_tests"), ELSEWHERE], "incomplete", "mended none"),
        ([PIPED, ELSEWHERE], "incomplete", "mended none"),
        ([command("cat test_shapes.py"), ELSEWHERE, PIPED], "done", "failed before too"),
        ([PIPED], "done", "Still failing: test_shapes.py::test_area."),
    ],
)
def test_failures_that_the_model_saw_are_not_passed_over(agent, turns, status, said):
    for path, text in BROKEN.items():
        agent.plant(path, text)
    report = agent(*turns, say("Fixed!"), answer="once", effort="quick").ask()
    assert report.status == status and said in " ".join(report.checks)


def test_an_untrusted_folder_is_written_and_nothing_of_it_runs(agent):
    for path, text in BROKEN.items():
        agent.plant(path, text)
    run = agent(FIX, say("Done."))
    run.runner.may_run_checks = lambda: False
    report = run.ask()
    assert (report.status, report.verified) == ("done", False)
    assert report.checks == ("No code was run, as that was not allowed in this folder.",)


def test_a_small_model_runs_the_tests_and_is_reminded_of_the_request_when_they_fail(play):
    actions = ["Action: run_tests\n", do("shapes.py")]
    run, report = play(BROKEN, "Get it green", actions, [AREA.format("*")])
    assert report.verified and '"run_tests"' in run.backend.passes[0][0].grammar
    result = run.backend.passes[1][0].prompt.messages[-1].content
    assert result.startswith("Result: Tests: 1 failed") and result.endswith("\nGet it green")


def test_the_tests_are_not_offered_straight_after_a_command_that_failed(agent):
    for path, text in BROKEN.items():
        agent.plant(path, text)
    model = SmallModel(["Action: run_command exit 1\n", "Action: run_command exit 0\n"])
    agent(backend=model, strategy="auto", answer="once").ask()
    offered = ['"run_tests"' in request.grammar for request, _ in model.passes[:3]]
    assert offered == [True, False, True]
