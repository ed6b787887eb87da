import pytest

from tests.support.replies import choose, fenced, say
from webide.context.request import layout_of
from webide.core import events
from webide.core.outcome import Todo

MODULE = "Create m.py with:\n- one(x): adds one\n- root(x): the square root\n- two(x): adds two"
ONE, ROOT, TWO = (
    f'Doc."""\n    return {value}\n```' for value in ("x + 1", "math.sqrt(x)", "x + 2")
)
START = choose("write_file", "m.py")


def functions(run):
    namespace = {}
    exec(run.text("m.py"), namespace)
    return namespace


def test_a_module_is_written_function_by_function_and_gets_its_imports(guided):
    run = guided(START, ONE + "\nChatter", ROOT, TWO, say("Done."), window=1024)
    report = run.ask(MODULE)
    assert (report.status, report.parts) == ("done", 3)
    assert [functions(run)[name](4) for name in ("one", "root", "two")] == [5, 2, 6]
    assert report.model_characters == sum(len(text) - 4 for text in (ONE, ROOT, TWO))
    assert "square root" in run.prompts[2] and "adds two" not in run.prompts[2]
    assert {todo.status for todo in run.state.history.todos} == {"done"}


def test_a_part_that_keeps_failing_is_left_out_and_reported(guided):
    broken = 'Doc."""\n    return nowhere\n```'
    run = guided(START, ONE, *[broken] * 6, TWO, say("Perfect."))
    report = run.ask(MODULE)
    assert (report.status, report.parts) == ("incomplete", 2)
    assert "root(x)" in report.problems[0].message
    assert "`nowhere` is not defined" in run.prompts[3]
    assert "root" not in functions(run)


def test_a_stopped_file_resumes_from_its_last_whole_part_after_a_restart(guided):
    run = guided(START, ONE, ROOT)
    run.stop_after("math")
    assert run.ask(MODULE).status == "stopped"
    run.close()
    again = guided(ROOT, TWO, say("Done."))
    assert again.resume().status == "done"
    assert again.text("m.py").count("def ") == 3


def test_a_todo_that_the_user_removes_is_not_written(guided):
    def while_the_user_edits(request):
        run.runner.set_todos((*run.state.history.todos[:1], Todo(text="two(x): adds two")))
        return ONE

    run = guided(START, while_the_user_edits, TWO, say("Done."))
    assert run.ask(MODULE).status == "done"
    assert "root" not in functions(run)


def test_a_document_section_ends_at_the_next_heading_but_not_inside_a_fence(guided):
    first = "Text.\n```sh\n# a comment\n```"
    replies = (" Guide", f"{first}\n\n## Stray\nMore", "Second.", "Third.")
    run = guided(choose("write_file", "g.md"), *replies, say("Done."))
    assert run.ask("Write g.md\n1. Setup: how\n2. Use\n3. Help").status == "done"
    assert run.text("g.md") == (
        f"# Guide\n\n## Setup\n\n{first}\n\n## Use\n\nSecond.\n\n## Help\n\nThird.\n"
    )


def test_listed_files_are_worked_through_and_each_sees_the_ones_before(guided):
    run = guided(choose("write_file", "a.py"), fenced("A = 41\n"), fenced("B = 2\n"), say("Done."))
    report = run.ask("Make two files:\n1. a.py with a constant\n2. lib/b.py that uses it")
    assert (report.status, report.files) == ("done", ("a.py", "lib/b.py"))
    assert "lib/b.py" not in run.prompts[1] and "A = 41" in run.prompts[2]
    assert run.text("a.py") == '"""a.py with a constant"""\nA = 41\n'
    assert {todo.status for todo in run.state.history.todos} == {"done"}


def test_a_requests_lists_are_found_by_layout_alone():
    layout = layout_of(
        "Make it.\r\nParts:\r\n1) One\r\n   - deep\r\n2) Two\r\n```\r\n- code\r\n```"
    )
    (listing,) = layout.lists
    assert (listing.title, listing.items) == ("Parts:", ["One; deep", "Two"])


TRIED = 'Create m.py with:\n- one(x): adds one\n- up(text): "a" gives "A"\n- two(x): adds two'
WRONG, RIGHT = (f'Doc."""\n    return text.{method}()\n```' for method in ("lower", "upper"))
EXAMPLE = ' up("a") == "A"'


def test_a_function_is_tried_on_the_requests_example_once_that_is_approved(guided):
    run = guided(START, ONE, WRONG, EXAMPLE, RIGHT, TWO, say("Done."), answer="once")
    assert run.ask(TRIED).status == "done"
    assert functions(run)["up"]("b") == "B"
    assert 'up("a") must give "A", but it gave \'a\'' in run.prompts[4]
    assert len(run.logged(events.ApprovalRequested)) == 1


def test_without_approval_no_function_runs_and_the_module_is_still_written(guided):
    touch = 'Doc."""\n    open("ran", "w")\n```'
    run = guided(START, ONE, touch, EXAMPLE, TWO, say("Done."), answer="deny")
    assert run.ask(TRIED).status == "done"
    assert "up" in functions(run) and not (run.root / "ran").exists()


def test_a_function_that_stays_wrong_is_kept_and_reported(guided):
    run = guided(START, ONE, WRONG, EXAMPLE, *[WRONG] * 5, TWO, say("Perfect."), answer="once")
    report = run.ask(TRIED)
    assert (report.status, report.problems[0].kind) == ("incomplete", "wrong_result")
    assert "up" in functions(run)


@pytest.mark.parametrize("made_up", [' up("b") == "B"', ' up("a") == "a"', " up(exit()) == 1"])
def test_an_example_that_the_request_does_not_hold_is_not_tried(guided, made_up):
    run = guided(START, ONE, WRONG, made_up, TWO, say("Done."), answer="once")
    assert run.ask(TRIED).status == "done"
    assert not run.logged(events.ApprovalRequested)


def test_a_listed_file_gets_the_imports_that_it_forgot(guided):
    first = fenced("from math import pi\nA = 41\n")
    second = fenced("B = A + pi + len(os.sep)\n")
    run = guided(choose("write_file", "a.py"), first, second, say("Done."))
    assert run.ask("Make two files:\n1. a.py with a constant\n2. b.py using it").status == "done"
    assert run.text("b.py").startswith(
        '"""b.py using it"""\nfrom a import A\nfrom math import pi\nimport os\n'
    )


def test_an_import_that_the_other_file_cannot_supply_is_written_again(guided):
    tries = fenced("from a import C\n"), fenced("from a import A\n")
    run = guided(choose("write_file", "a.py"), fenced("A = 41\n"), *tries, say("Done."))
    assert run.ask("Make two files:\n1. a.py with a constant\n2. b.py using it").status == "done"
    assert "a has no `C`. It has A." in run.prompts[3]
    assert run.text("b.py").endswith("\nfrom a import A\n")


def test_a_listed_module_may_not_hide_the_data_that_it_imports(guided):
    tries = (fenced(f"from a import books\n{name} = len(books)\n") for name in ("books", "count"))
    run = guided(choose("write_file", "a.py"), fenced("books = []\n"), *tries, say("Done."))
    assert run.ask("Two files:\n1. a.py with data\n2. b.py for books").status == "done"
    assert "`books` is the data from a." in run.prompts[3]
    assert run.text("b.py").endswith("count = len(books)\n")


def test_a_last_attempt_that_never_ends_gives_way_to_a_whole_one_and_the_list_goes_on(guided):
    tries = fenced("A = first\n"), fenced("A = second\n"), fenced("import os\n" * 5000)
    run = guided(choose("write_file", "a.py"), *tries, fenced("B = 2\n"), say("Done."))
    report = run.ask("Two files:\n1. a.py with data\n2. b.py")
    assert (report.status, report.files) == ("incomplete", ("a.py", "b.py"))
    assert run.text("a.py").endswith("A = second\n") and "second" in report.problems[0].message


@pytest.mark.parametrize(("parameters", "again"), [("self", True), ("self, file, how=1", False)])
def test_a_method_stands_for_a_listed_function_only_with_its_parameters(guided, parameters, again):
    method = fenced(f"class Store:\n    def load({parameters}):\n        return 1\n")
    retry = ["\ndef load", fenced("(path, mode=1):\n    return 1\n")] * again
    run = guided(choose("write_file", "a.py"), method, *retry, fenced("B = 2\n"), say("Done."))
    assert run.ask("Two files:\n1. a.py with load(path, mode=1)\n2. b.py").status == "done"
    assert ("class Store" not in run.text("a.py")) is again


def test_a_listed_module_without_its_function_is_led_to_it(guided):
    tries = fenced("app = 1\n"), "\nimport os\n\ndef make", fenced("():\n    return os.sep\n")
    run = guided(choose("write_file", "a.py"), *tries, fenced("B = 2\n"), say("Done."))
    assert run.ask('Two files:\n1. a.py with make(), for "C:\\new"\n2. b.py').status == "done"
    assert "make() is missing." in run.prompts[2]
    assert run.backend.passes[2][0].grammar.endswith('"def make"')
    names = {}
    exec(run.text("a.py"), names)
    assert names["make"]() and names["__doc__"].endswith("'C:\\new'")


@pytest.mark.parametrize(
    ("text", "loads"),
    [
        ("from a import A\nB = int(A, base=2, size=1)\n", False),
        ("from a.a import A\n", False),
        ("import a_library_from_elsewhere\n", True),
        ("print(input())\n", True),
    ],
)
def test_a_listed_module_that_fails_to_load_is_reported_after_one_approval(guided, text, loads):
    tries = [fenced(text)] * (1 if loads else 3)
    run = guided(choose("write_file", "a.py"), fenced("A = 1\n"), *tries, say("Ok."), answer="once")
    report = run.ask("Two files:\n1. a.py with a constant\n2. b.py")
    assert report.status == ("done" if loads else "incomplete")
    assert [each.message[:19] for each in report.problems] == ["Importing it raised"] * (not loads)
    assert len(run.logged(events.ApprovalRequested)) == 1
    assert sorted(each.name for each in run.root.glob("[!.]*")) == ["a.py", "b.py"]
