"""Changes that a small model only names, and webide makes by the file's structure."""

import pytest

from tests.support.replies import choose, fenced, say
from webide.agent.guided.removal import lines_named
from webide.agent.guided.restyling import is_one_rule, with_declaration
from webide.context.relevance import best_line
from webide.core.message import Reference

STYLES = "".join(f".tart-{n} {{ order: {n}; }}\n" for n in range(600))
TARTS = "  <article>\n    <h3>Plum tarts</h3>\n    <p>Sweet.</p>\n  </article>\n"
PHONE = "  <label>Phone <input></label>\n"
FORM = f'<form id="order">\n{PHONE}  <button>Send</button>\n</form>\n'
CAKES = f'<section id="cakes">\n  <h2>Baked</h2>\n{TARTS}  <h2>Iced</h2>\n</section>\n'
PAGE = (
    f"<style>\n{STYLES}#cakes {{ margin: 0; }}\n</style>\n<h1>Shop</h1>\n"
    f'<a href="#cakes">Cakes</a>\n{CAKES}{FORM}<footer>\n  <p>Ours</p>\n</footer>\n'
)


def naming(name, size):
    return f" thing\nName: {name}\nSize: {size}"


def change(agent, guided, *replies, path="a.html", text=PAGE, **options):
    agent.plant(path, text)
    run = guided(choose("edit_file", path), *replies, say("Done."), **options)
    return run.ask("Change it"), run.text(path)


@pytest.mark.parametrize(
    ("name", "size", "gone"),
    [
        ("Cakes", "block", CAKES),
        ("Cakes", "line", '<a href="#cakes">Cakes</a>\n'),
        ("plum tart", "block", TARTS),
        ("plum tart", "line", TARTS),
        ("plum tart", "heading", "    <h3>Plum tarts</h3>\n"),
        ("phone", "block", PHONE),
    ],
)
def test_what_the_model_names_is_removed_and_nothing_else(agent, guided, name, size, gone):
    report, text = change(agent, guided, " delete", naming(name, size))
    assert (report.status, text) == ("done", PAGE.replace(gone, ""))


@pytest.mark.parametrize(
    ("name", "size"),
    [("apple tarts", "block"), ("Shop", "block"), ("Iced", "block"), ("Sweet", "words")],
)
def test_a_doubtful_name_removes_nothing(agent, guided, name, size):
    report, text = change(agent, guided, " delete", naming(name, size), "zzz")
    assert (report.status, text) == ("incomplete", PAGE)


SECTION = '<section id="blog">\n  <h2>Blog</h2>\n  <p>Hi</p>\n</section>\n'


@pytest.mark.parametrize(
    ("path", "text", "name", "size", "span"),
    [
        ("a.css", ".a{top:0}.banner{top:0}\n", "banner", "block", None),
        ("a.css", ".banner, .card { top: 0; }\n", "banner", "block", None),
        ("a.css", ".a {}\n.banner {\n  top: 0;\n}\n", "banner", "block", range(1, 4)),
        ("a.py", 'A = ["piano", "violin"]\n', "violin", "line", None),
        ("a.py", 'A = [\n    "piano",\n    "violin",\n]\n', "violin", "line", range(2, 3)),
        ("a.py", "if x:\n    a()\nif debug:\n    b()\nelse:\n    c()\n", "debug", "line", None),
        ("a.py", "class A:\n  def f(s): ...\nclass B:\n  def f(s): ...\n", "f", "block", None),
        ("a.html", "<nav><a>Home</a> <a>Blog</a></nav>\n", "blog", "line", None),
        ("a.html", "<div>\n  <h2>One</h2>\n  <h2>Two</h2>\n</div>\n", "One", "block", None),
        (
            "a.html",
            "<header>\n  <h1>Rosa</h1>\n  <p>Hi</p>\n</header>\n",
            "Rosa",
            "line",
            range(1, 2),
        ),
        ("a.html", SECTION, "blog", "block", range(4)),
        ("a.html", SECTION, "blog", "heading", range(1, 2)),
        ("a.html", '<label for="t">Phone</label>\n<input id="t">\n', "phone", "line", range(2)),
        ("a.html", "", "phone", "line", None),
    ],
)
def test_a_name_reaches_no_further_than_its_thing(path, text, name, size, span):
    assert lines_named(path, text, name, size) == span


def test_a_later_shorthand_is_overridden():
    rule = "a { border-color: blue; border: 0; }"
    assert with_declaration(rule, "border-color", "red").endswith("0; border-color: red; }")


def test_a_function_goes_with_its_decorator_and_its_gap_when_a_rewrite_only_copies(agent, guided):
    old = "@staticmethod\ndef old(\n    x,\n):\n    y = x\n\n    return y\n\n\n"
    module = f"A = 1\n\n\n{old}def new():\n    pass\n"
    replies = fenced(module), " delete", naming("old", "block")
    assert change(agent, guided, *replies, path="a.py", text=module)[1] == module.replace(old, "")


def test_a_removal_that_breaks_the_file_is_not_saved(agent, guided):
    module = "def old():\n    pass\n\n\nold()\n"
    replies = fenced(module), " delete", naming("old", "block")
    report, text = change(agent, guided, *replies, path="a.py", text=module)
    assert text == module and "old" in report.failures[0].message


def test_picked_lines_are_removed_unless_they_hold_more_than_was_picked(agent, guided):
    for evidence, replies, new in (("", [], ""), ("The b", [fenced("<i>2</i>\n")], "<i>2</i>\n")):
        agent.plant("a.html", "<p>0</p>\n<b>1</b><i>2</i>\n")
        run = guided(" delete", *replies, say("Done."))
        run.runner.send("Away", (Reference(path="a.html", lines=(2, 2), evidence=evidence),))
        assert (run.finish().status, run.text("a.html")) == ("done", f"<p>0</p>\n{new}")
        run.close()


@pytest.mark.parametrize(
    ("region", "piece", "after", "added"),
    [
        (" footer", "<p>New</p>\n", "Ours</p>\n", "  <p>New</p>\n"),
        (" footer", "<footer>\n  <p>New</p>\n</footer>\n", "Ours</p>\n", "  <p>New</p>\n"),
        (" form#order", "<input>\n", PHONE, "  <input>\n"),
        (" section#cakes", "<section>New</section>\n", "</form>\n", "<section>New</section>\n"),
    ],
)
def test_a_piece_goes_into_the_part_that_the_model_names(
    agent, guided, region, piece, after, added
):
    _, text = change(agent, guided, " new", region, fenced(piece))
    assert text == PAGE.replace(after, after + added)


@pytest.mark.parametrize("piece", ["LIMIT = 2\n", "def load():\n    return 2\n"])
def test_a_piece_may_not_hide_what_the_module_defines(agent, guided, piece):
    module = "LIMIT = 1\n\n\ndef load():\n    return 1\n"
    replies = fenced(module), " new", fenced(piece), fenced(piece)
    report, text = change(agent, guided, *replies, path="a.py", text=module)
    assert text == module and "already" in report.failures[0].message


def test_a_changed_page_reports_only_the_problems_that_the_change_brought(agent, guided):
    old = '<img src="gone.png" alt="">\n<p>Hi</p>\n'
    new = fenced(old.replace("Hi", '<a href="#nowhere">Hi</a>'))
    report, _ = change(agent, guided, new, text=old, render_pages=True)
    assert [each.kind for each in report.problems] == ["dead_anchor"]


def test_an_excerpt_never_starts_deeper_than_it_ends(agent, guided):
    agent.plant("a.html", text := PAGE.replace("<h3>", "\n    <h3>"))
    excerpt = "<h3>Plum tarts</h3>\n<p>Sour.</p>\n"
    run = guided(choose("edit_file", "a.html"), " edit", "sweet", fenced(excerpt), say("Done."))
    run.ask("Say Sour, not Sweet")
    assert "```html\n<h3>Plum tarts</h3>\n<p>Sweet.</p>\n```" in run.prompts[3]
    assert run.text("a.html") == text.replace("Sweet", "Sour")


@pytest.mark.parametrize("mention", ["", "NAMES = ['tally', 'wrong', 'total']\n"])
def test_a_named_function_is_rewritten_whole(agent, guided, mention):
    function = "def tally(n):\n" + "    n += 0\n" * 15 + "    return -n\n"
    head = mention + "\n" * 9 + "".join(f"V{n} = {n}\n" for n in range(900))
    agent.plant("a.py", head + function)
    replies = [fenced(mention)] * bool(mention) + [fenced(function.replace("-", ""))]
    run = guided(choose("edit_file", "a.py"), " edit", "zzz", *replies, say("Done."))
    assert run.ask("The total of tally is wrong").status == "done"
    assert run.text("a.py") == head + function.replace("-", "")


def test_a_quoted_phrase_is_found_letter_for_letter():
    lines = ["<h2>Warm and light</h2>", "<p>Change the heading</p>", "<h3>A warm and light</h3>"]
    assert best_line(lines, "change the heading Warm and light") != 0
    assert best_line(lines, 'change the heading "Warm and light" to "Very new"') == 0


@pytest.mark.parametrize(
    ("rule", "changed"),
    [
        ("a:hover { color: blue }\n", "a:hover { color: red }\n"),
        ("a { background-color: blue }", "a { background-color: blue; color: red; }"),
        ("a {\n  margin: 0;\n}\n", "a {\n  margin: 0;\n  color: red;\n}\n"),
        ('a { content: "; color: 1"; }', 'a { content: "; color: 1"; color: red; }'),
        ("a { color: blue !important; }", "a { color: red !important; }"),
        ("a { /* a; color: b */ top: 0; }", "a { /* a; color: b */ top: 0; color: red; }"),
        ("a {}", "a { color: red;}"),
    ],
)
def test_a_declaration_is_set_and_the_others_stay(rule, changed):
    assert with_declaration(rule, "color", "red") == changed


@pytest.mark.parametrize("text", ["a{}b{}", "<p>{name}</p>", "const a = {b: 1};"])
def test_other_text_with_braces_is_no_rule(text):
    assert not is_one_rule(text, range(1))


@pytest.mark.parametrize(("extra", "written"), [("", []), (" Also make.", ["make"])])
def test_after_a_list_of_files_only_one_that_the_request_names_is_added(guided, extra, written):
    files = [fenced("a\n"), fenced("b\n"), choose("write_file", "make")]
    run = guided(choose("write_file", "a.txt"), *files, *[fenced("c\n")] * len(written), say("Ok."))
    report = run.ask(f"Two files.{extra}\n1. a.txt\n2. b.txt")
    assert (report.status, list(report.files)) == ("done", ["a.txt", "b.txt", *written])
