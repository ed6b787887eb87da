from contextlib import closing
from pathlib import Path
from threading import Event

import pytest

from tests.support.replies import choose, fenced, say
from webide.agent.calling import TODO_GRAMMAR
from webide.agent.guided import addition, excerpt, page, page_grammar, planning
from webide.agent.guided.page_plan import LAYOUTS
from webide.agent.prompting import render_text
from webide.context.request import layout_of
from webide.core import events
from webide.core.backend import Listener, Message, Prompt, Request
from webide.core.outcome import Todo
from webide.settings import Settings
from webide.wiring import load_model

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
    run = guided(START, ONE, broken, broken, broken, TWO, say("Perfect."))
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
    assert "A = 41" in run.prompts[2] and "with a constant" not in run.prompts[2]
    assert {todo.status for todo in run.state.history.todos} == {"done"}


def test_a_page_keeps_the_script_that_works_and_counts_only_the_models_text(guided):
    plan = [" sections", " interactions", *(f" text\nName: {name}" for name in "ABC")]
    sections = [f'\n<button id="b{number}">Go</button>\n</section>' for number in range(3)]
    lookup = "const b = document.querySelector('#b0');\n"
    broken, working = "b.nothing();\n", "b.onclick = () => b.remove();\n"
    run = guided(
        choose("write_file", "p.html"),
        *plan,
        *(" dark\nAccent: teal\nType: sans", " A & B"),
        *sections,
        *(lookup, fenced(broken), lookup, fenced(working)),
        say("Done."),
        render_pages=True,
    )
    report = run.ask("A page\n1. First\n2. Second\n3. Third\nIt must:\n- hide the button")
    text = run.text("p.html")
    assert (report.status, report.parts, report.problems) == ("done", 4, ())
    assert "b.nothing is not a function" in run.logged(events.NoteAdded)[0].text
    assert working in text and broken not in text
    assert "<title>A &amp; B</title>" in text and text.endswith("</html>\n")
    assert report.model_characters == len("".join([*sections, lookup, working]))


def test_a_requests_lists_are_found_by_layout_alone():
    layout = layout_of(
        "Make it.\r\nParts:\r\n1) One\r\n   - deep\r\n2) Two\r\n```\r\n- code\r\n```"
    )
    (listing,) = layout.lists
    assert (listing.title, listing.items) == ("Parts:", ["One; deep", "Two"])


@pytest.mark.real_model
def test_llama_cpp_accepts_every_grammar(real_model):
    anchors = ["é-1", *(f"a{number}" for number in range(60))]
    grammars = [
        *(TODO_GRAMMAR, addition.KIND_GRAMMAR, excerpt.HINT_GRAMMAR, planning.SECTIONS_GRAMMAR),
        *(page.THEME_GRAMMAR, page_grammar.STYLE_GRAMMAR, page_grammar.lookups_grammar(["#a b"])),
        *(
            page_grammar.markup_grammar(
                render_text(f"shapes/{kind}", anchors=anchors), "é", anchors
            )
            for kind in LAYOUTS
        ),
    ]
    prompt, listener = Prompt((Message("user", "Hi"),)), Listener(lambda text: True)
    with closing(load_model(Path(real_model), "m", Settings(context=1024, threads=1))) as backend:
        for grammar in grammars:
            completion = backend.generate(Request(prompt, 4, grammar=grammar), listener, Event())
            assert completion.reason == "complete", grammar
