from tests.support.replies import choose, fenced, say
from tests.support.small_model import do
from webide.core.message import Reference

ROW = "    <p>Same</p>\n"
PAGE = (
    "<style>\n  .a { margin: 0; }\n  .b { color: red; }\n</style>\n"
    + ROW * 3000
    + '<script>\nfunction saveAll() {}\ndocument.querySelector("#okBtn").onclick = saveAl;\n'
    + '</script>\n<button id="ok-btn">OK</button>\n'
)
RULES = [Reference(path="a.html", lines=(n, n), supporting=True) for n in (2, 3)]
PICKED = (Reference(path="a.html", lines=(1005, 1005), label="p"), *RULES)


def ask(run, request, references):
    run.runner.send(request, references)
    return run.finish()


def with_row(text, row):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[:1004], row, *lines[1005:]])


def test_only_the_picked_line_changes_among_thousands_like_it(agent, guided):
    agent.plant("a.html", PAGE)
    run = guided(do("a.html"), fenced("<p>Other</p>\n"), say("Done."), window=1024)
    assert ask(run, "Say Other", PICKED).status == "done"
    assert run.text("a.html") == with_row(PAGE, "    <p>Other</p>\n")


def test_a_change_of_style_goes_to_the_rule_that_the_model_names(agent, guided):
    agent.plant("a.html", PAGE)
    run = guided(
        do("a.html", "change the CSS of it"),
        fenced(".b {\n  color: blue;\n}\n"),
        say("Done."),
        window=1024,
    )
    assert ask(run, "Blue, please", PICKED).status == "done"
    assert run.backend.passes[1][0].grammar.startswith('selector ::= (".a" | ".b" | ".a:')
    assert run.text("a.html") == PAGE.replace("red", "blue")


def test_a_question_is_answered_from_the_reference_with_no_call(agent, guided):
    agent.plant("a.html", PAGE)
    run = guided(say("A paragraph."), window=1024)
    assert ask(run, "What is this in a.html?", PICKED).status == "done"
    assert "<p>Same</p>" in run.prompts[-1]
    assert ([card.text for card in run.cards("reply")], run.outcomes) == (["A paragraph."], [])


def test_a_fix_is_briefed_with_the_error_and_the_names_that_exist(agent, guided):
    agent.plant("a.html", PAGE)
    mended = 'document.querySelector("#ok-btn").onclick = saveAll;\n'
    run = guided(do("a.html"), fenced(mended), say("Done."), window=1024)
    error = Reference(path="a.html", lines=(3007, 3007), evidence="TypeError: it is null")
    assert ask(run, "Fix this", (error,)).status == "done"
    for piece in ("it is null", "`okBtn`, but there is `#ok-btn`", "but there is `saveAll`"):
        assert piece in run.prompts[1]
    assert mended in run.text("a.html")


def test_the_picked_line_is_followed_when_the_file_moves_before_a_resume(agent, guided):
    agent.plant("a.html", PAGE)
    run = guided(do("a.html"), fenced("<p>Other</p>\n"))
    run.stop_after("Other")
    ask(run, "Say Other", PICKED)
    run.close()
    agent.plant("a.html", "<!-- mine -->\n" + PAGE)
    again = guided(fenced("<p>Other</p>\n"), say("Done."))
    assert again.resume().status == "done"
    assert again.text("a.html") == "<!-- mine -->\n" + with_row(PAGE, "    <p>Other</p>\n")


def test_a_new_file_is_written_beside_the_attached_one(agent, guided):
    agent.plant("data.csv", "city,people\n")
    run = guided(choose("write_file", "a.txt"), fenced("x\n"), say("Done."))
    assert ask(run, "Describe it in a new file", (Reference(path="data.csv"),)).status == "done"
    assert "city,people" in run.prompts[1]


def test_markup_that_lacks_the_users_number_is_tried_again_and_then_reported(play):
    page, bodies = "<p>Tea is cheap</p>\n", [f"<p>Tea is {each}</p>\n" for each in "abcdef"]
    answers = {"It must hold:": "\n- 47"}
    run, report = play({"a.html": page}, "Tea costs 47", do("a.html"), bodies, answers)
    assert len(run.backend.briefs) == 3 and run.text("a.html") == bodies[0]
    assert any('"47" is not in it' in each.message for each in report.problems)


def test_a_word_in_quotes_is_not_wanted_unless_the_model_says_so(play):
    files, body = {"a.html": "<p>Greetings</p>\n"}, "<p>Hi</p>\n"
    run, report = play(files, 'Make it less "corporate"', do("a.html"), [body])
    assert (run.text("a.html"), report.problems) == (body, ())


def test_a_rename_in_a_stylesheet_is_not_taken_for_a_change_of_style(play):
    files = {"a.css": ".go { top: 0; }\n", "a.html": '<a class="go">Up</a>\n'}
    run, _ = play(files, "Call it start", do("a.css", "rename go to start"))
    assert all(run.text(path) == text.replace("go", "start") for path, text in files.items())
