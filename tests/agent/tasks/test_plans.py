"""Large work: the model's plan, with one todo and one task for each part."""

import pytest

from tests.support.replies import choose
from tests.support.small_model import SmallModel
from webide.agent.verify import usage
from webide.context.request import layout_of
from webide.core import events
from webide.core.outcome import Todo

NAMES = ("one", "two", "three")
MODULE = "Create m.py with:\n" + "\n".join(f"- {name}(): its number" for name in NAMES)
FUNCTIONS = [f"def {name}():\n    return {n}\n" for n, name in enumerate(NAMES, 1)]
START, EACH = choose("write_file", "m.py"), {"These are:": " one function each"}


def test_a_module_is_written_function_by_function_in_the_users_words(play):
    run, report = play({}, MODULE, START, [FUNCTIONS[0] + "\none()\n", *FUNCTIONS[1:]], EACH)
    assert (report.status, report.parts, run.text("m.py")) == ("done", 3, "\n\n".join(FUNCTIONS))
    assert ["two(): its number" in brief for brief in run.backend.briefs] == [False, True, False]
    assert report.model_characters == len(run.text("m.py"))


def test_a_list_that_gives_no_part_reaches_every_part(play):
    run, _ = play({}, MODULE + "\nRules:\n- no loops", START, FUNCTIONS, EACH)
    assert ["Rules: no loops" in brief for brief in run.backend.briefs] == [True] * 3


def test_a_list_that_the_model_takes_for_rules_is_written_whole(play):
    run, report = play({}, MODULE, START, ["X = 1\n"])
    assert (report.parts, run.text("m.py")) == (1, "X = 1\n")


def test_a_part_that_keeps_failing_is_left_out_and_reported(play):
    run, report = play({}, MODULE, START, [FUNCTIONS[0], *["def (\n"] * 4, FUNCTIONS[2]], EACH)
    assert (report.status, run.text("m.py")) == ("incomplete", "\n\n".join(FUNCTIONS[::2]))
    assert [todo.status for todo in run.state.history.todos] == ["done", "failed", "done"]


def test_a_stopped_plan_resumes_after_a_restart_without_the_todo_that_the_user_removed(agent):
    run = agent(backend=SmallModel(START, FUNCTIONS, EACH), strategy="auto")
    run.stop_after("def two")
    assert run.ask(MODULE).status == "stopped"
    run.runner.set_todos((Todo(text="two(): its number"),))
    run.close()
    run = agent(backend=SmallModel([], FUNCTIONS[1:]), strategy="auto")
    assert (run.resume().status, run.text("m.py")) == ("done", "\n\n".join(FUNCTIONS[:2]))


def test_a_stopped_new_file_goes_on_from_its_draft(agent):
    text = "".join(f"line {n}\n" for n in range(40))
    run = agent(backend=SmallModel(choose("write_file", "a.txt"), [text]), strategy="auto")
    run.stop_after("line 20")
    assert run.ask().status == "stopped" and not (agent.root / "a.txt").exists()
    run.close()
    run = agent(backend=SmallModel([], [text]), strategy="auto")
    assert (run.resume().status, run.text("a.txt")) == ("done", text)
    assert "line 3\n" not in run.backend.said


def test_a_section_ends_at_the_next_heading_but_not_inside_a_fence(play):
    bodies = ["Pack.\n```\n# bags\n```\n\n## Food\nNo.", "Eat.\n", "Go."]
    start, answers = choose("write_file", "a.md"), {"These are:": " one section each"}
    run, report = play({}, "A guide\n1. Bags\n2. Food: cheap\n3. Off", start, bodies, answers)
    assert (report.status, run.text("a.md")) == (
        "done",
        "# Notes\n\n## Bags\n\nPack.\n```\n# bags\n```\n\n## Food\n\nEat.\n\n## Off\n\nGo.\n",
    )


def test_a_requests_lists_are_found_by_layout_alone():
    layout = layout_of(
        "Make it.\r\nParts:\r\n1) One\r\n   - deep\r\n2) Two\r\n```\r\n- code\r\n```"
    )
    (listing,) = layout.lists
    assert (listing.title, listing.items) == ("Parts:", ["One; deep", "Two"])


def test_a_program_is_tried_whole_and_a_module_is_told_what_the_main_file_takes_from_it(play):
    request = "A clock. Run tick.py to print the hour. The zone is in zone.py. It is UTC."
    plan = {"Files to write:": "\n- zone.py\n- tick.py", "Main file:": " tick.py"}
    actions = [choose("write_file", "tick.py"), choose("write_file", "again.py")]
    main = "from zone import ZONE, shift as move\n"
    sound = "ZONE = 1\n\n\ndef shift():\n    pass\n"
    bodies = [main, "ZONE = 1\n", main, sound]
    run, report = play({}, request, actions, bodies, plan)
    assert (report.status, report.files) == ("done", ("tick.py", "zone.py"))
    assert (run.text("tick.py"), run.text("zone.py")) == (main, sound)
    assert "cannot import name 'shift'" in run.logged(events.CandidateJudged)[0].failure
    assert "the hour" not in run.backend.briefs[3] and "It is UTC." in run.backend.briefs[3]
    assert run.backend.briefs[3].endswith("zone.py, which defines ZONE, shift.")


def test_a_listed_line_that_names_no_file_reaches_every_file(play):
    request = "A shop:\n1. a.txt with the goods\n2. b.txt with the prices\n3. All in French"
    plan = {"Files to write:": "\n- a.txt\n- b.txt"}
    run, _ = play({}, request, choose("write_file", "a.txt"), ["Pain\n", "Un\n"], plan)
    assert ["All in French" in brief for brief in run.backend.briefs] == [True, True]


def test_a_listed_file_is_not_planned_again_in_a_folder_of_the_models(play):
    plan, start = {"Files to write:": "\n- a.txt\n- b.txt"}, choose("write_file", "shop/a.txt")
    _, report = play({}, "Write a.txt and b.txt", start, ["A\n", "B\n"], plan)
    assert (report.status, report.files) == ("done", ("a.txt", "b.txt"))


def test_a_library_that_the_request_names_may_be_imported(play):
    body, answers = "app = Flask(__name__)\n", {"Import:": " from flask import Flask"}
    run, _ = play({}, "A Flask app", choose("write_file", "a.py"), [body], answers)
    assert run.text("a.py") == f"from flask import Flask\n\n\n{body}"


def test_a_name_is_not_imported_from_a_library_that_lacks_it(play):
    def answer(request):
        assert '" as "' not in request.grammar
        return " from json import menu"

    body, start = "def main():\n    menu()\n", choose("write_file", "a.py")
    run, report = play({}, "A tool", start, [body], {"Import:": answer}, effort="quick")
    assert run.text("a.py") == body and "`menu`" in report.problems[0].message


def test_a_command_that_is_meant_to_fail_is_no_fault(play):
    script = "import argparse\n\nargparse.ArgumentParser().parse_args()\n"
    answers = {"Files to write:": "", "Meant to be rejected:": "\n- python a.py --all"}
    start = choose("write_file", "a.py")
    run, report = play({}, "`python a.py --all` is an error", start, [script], answers)
    assert (report.status, report.problems, run.text("a.py")) == ("done", (), script)


def test_a_script_is_run_as_the_request_shows_and_each_attempt_starts_clean(play):
    request = 'So that `python a.py put "x y"` and then `python a.py get` work, not `python b.py`'
    script = (
        "import sys\n\nif sys.argv[1:] == ['put', 'x y']:\n    open('kept', 'x').write('1')\n"
        "elif sys.argv[1:]:\n    print(open('kept').read() + {})\n"
    )
    bodies = [script.format("1"), script.format("input()"), script.format("'!'")]
    run, report = play({}, request, choose("write_file", "a.py"), bodies, {"Files to write:": ""})
    crash, wait, _ = (each.failure for each in run.logged(events.CandidateJudged))
    assert "`python a.py get` crashes: TypeError" in crash and "waits for typed input" in wait
    assert (report.status, report.verified, report.files) == ("done", False, ("a.py",))
    assert "Ran 2 commands from the request: no errors in the code." in report.checks
    assert not (run.root / "kept").exists()


@pytest.mark.parametrize(
    ("words", "commands"),
    [
        ('"python a.py put 2" adds, like "b: 2"', [["a.py", "put", "2"]]),
        ("Run “python a.py get”.", [["a.py", "get"]]),
        ('"python a.py put "x y"" or "python a.py --to="x"" adds', []),
    ],
)
def test_a_command_may_stand_in_quotes_and_is_never_cut_at_its_own(words, commands):
    assert usage._commands(words) == commands


def test_scripts_that_have_no_main_file_are_written_each_by_itself(play):
    plan = {"Files to write:": "\n- up.py\n- down.py", "Main file:": " none"}
    request, bodies = "up.py counts up. down.py counts down.", ["UP = 1\n", "DOWN = -1\n"]
    run, report = play({}, request, choose("write_file", "up.py"), bodies, plan)
    assert (report.status, [run.text("up.py"), run.text("down.py")]) == ("done", bodies)


def test_an_attempt_that_loads_outranks_one_that_needs_a_made_up_module(play):
    bodies = ["import no_such_module\n", "import json\n"]
    run, _ = play({}, "Write a.py", choose("write_file", "a.py"), bodies, effort="normal")
    assert run.text("a.py") == bodies[1]
