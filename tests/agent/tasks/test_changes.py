"""Everyday changes: where they land, and that the rest is kept."""

from textwrap import indent

import pytest

from tests.support.replies import choose
from tests.support.small_model import SmallModel, do
from webide.agent.tasks import spreading
from webide.agent.tasks.restyling import with_declaration
from webide.core import events

NAV = '  <nav>\n    <a href="#cakes">Cakes</a>\n  </nav>\n'
TART = "    <article>\n      <h3>Plum tarts</h3>\n      <p>Sweet.</p>\n    </article>\n"
RING = "    <p>Ring 020-7946-0001.</p>\n"
CAKES = f'  <section id="cakes">\n    <h2>Baked goods</h2>\n{TART}{RING}  </section>\n'
PHONE = '    <label for="tel">Telephone</label>\n    <input id="tel">\n'
FORM = f'  <form id="order">\n{PHONE}    <button class="go">Send</button>\n  </form>\n'
FOOTER = "  <footer>\n    <p>Fax: 020-7946-0001</p>\n  </footer>\n"
LINK = '<link rel="stylesheet" href="a.css">\n'
PAGE = f"{LINK}<body>\n{NAV}{CAKES}{FORM}{FOOTER}</body>\n"
SITE = {
    "a.html": PAGE,
    "b.html": f"{LINK}<body>\n{NAV}  <h1>Jobs</h1>\n{FOOTER}</body>\n",
    "a.css": "h2 { color: plum; }\n.go {\n  margin: 0;\n  background: plum;\n}\n",
}


def changed(run):
    return {path: run.text(path) for path in SITE if run.text(path) != SITE[path]}


@pytest.mark.parametrize(
    ("name", "gone"),
    [
        ("the baked goods", CAKES),
        ("the plum tart", TART),
        ("the plum tart heading", "      <h3>Plum tarts</h3>\n"),
        ("the telephone field", PHONE),
    ],
)
def test_what_the_model_names_is_removed_and_nothing_else(play, name, gone):
    run, report = play(SITE, f"Drop {name}", do("a.css", f"remove {name}"))
    assert (report.status, changed(run)) == ("done", {"a.html": PAGE.replace(gone, "")})


def test_words_inside_a_line_are_rewritten_rather_than_the_line_removed(play):
    run, _ = play(
        SITE, "No ringing", do("a.html", "remove the word Ring"), ["<p>020-7946-0001.</p>\n"]
    )
    assert changed(run) == {"a.html": PAGE.replace("Ring ", "")}


def test_neighbours_trade_places_without_being_written(play):
    action = do("a.html", "change the order of them")
    run, report = play(SITE, "The form goes before the baked goods", action)
    assert changed(run) == {"a.html": PAGE.replace(CAKES + FORM, FORM + CAKES)}
    assert report.model_characters == 0


@pytest.mark.parametrize(
    ("choice", "order"),
    [
        ("swap Baked goods and footer", FOOTER + FORM + CAKES),
        ("move footer before Baked goods", FOOTER + CAKES + FORM),
        ("move Baked goods after footer", FORM + FOOTER + CAKES),
    ],
)
def test_the_model_chooses_among_the_new_orders(play, choice, order):
    action, answers = do("a.html", "change the order of them"), {"Do:": f" {choice}"}
    run, _ = play(SITE, "In a.html: footer, then baked goods", action, [], answers)
    assert changed(run) == {"a.html": PAGE.replace(CAKES + FORM + FOOTER, order)}


def test_a_bar_that_is_pinned_wider_than_the_window_loses(play):
    page = "<style>\nnav { padding: 0 90px; text-align: right; }\n</style>\n<nav>Up</nav>\n"
    wide, fitting = "position: fixed;\n  width: 100%", "position: sticky"
    rules = [f"nav {{\n  {each};\n}}\n" for each in (wide, fitting)]
    action = do("a.html", "change the CSS of nav")
    run, _ = play({"a.html": page}, "Pin the nav", action, rules, render_pages=True)
    assert "sticky" in run.text("a.html") and "cut off" in run.backend.briefs[1]


def test_a_new_piece_goes_into_its_box_on_every_page_that_shares_it(play):
    link = '<a href="b.html">Jobs</a>\n'
    run, _ = play(SITE, "Put Jobs in the menu", do("a.html", "add a link"), [link])
    wanted = NAV.replace("  </nav>", f"    {link}  </nav>")
    assert changed(run) == {path: SITE[path].replace(NAV, wanted) for path in ("a.html", "b.html")}


@pytest.mark.parametrize(
    ("where", "paths"), [("", ("a.html", "b.html")), (" in b.html", ("b.html",))]
)
def test_a_distinct_value_changes_wherever_it_stands_unless_a_file_is_named(play, where, paths):
    request, body = f"The fax{where} is 020-7946-0002 now", "<p>Fax: 020-7946-0002</p>\n"
    run, _ = play(SITE, request, do("b.html", "change the fax"), [body])
    assert changed(run) == {path: SITE[path].replace("0001", "0002") for path in paths}


@pytest.mark.parametrize(("old", "new"), [("$3.90", "$4.10"), ("2025-03-01", "2025-04-01")])
def test_a_price_or_a_date_changes_in_one_place(play, old, new):
    rows = f"<ul>\n  <li>Tea {old}</li>\n  <li>Bun {old}</li>\n</ul>\n"
    run, _ = play({"a.html": rows}, f"A bun is {new}", do("a.html"), [f"<li>Bun {new}</li>\n"])
    assert run.text("a.html") == rows.replace(f"Bun {old}", f"Bun {new}")


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.py", "def total():\n    print(1)\n    return 2\n", "the print in total"),
        (
            "a.html",
            "<footer>\n  <p>Ours, 12 Mill Lane and more besides</p>\n</footer>\n",
            "the fax from the footer",
        ),
        ("a.css", "h1 { top: 0 } .banner { top: 0 }\n", "the banner"),
    ],
)
def test_a_removal_never_takes_what_merely_holds_the_thing(play, path, text, name):
    run, _ = play({path: text}, "Drop it", do(path, f"remove {name}"), [text], effort="quick")
    assert run.text(path) == text


@pytest.mark.parametrize(
    "page", ["<html><body><h1>Hi</h1>{}</body></html>\n", "<ul>\n<li>a</li>{}</ul>\n"]
)
def test_a_piece_goes_inside_its_box_in_compact_markup(play, page):
    run, _ = play(
        {"a.html": page.format("")}, "A list item", do("a.html", "add b"), ["<li>b</li>\n"]
    )
    assert run.text("a.html") == page.format("<li>b</li>")


def test_an_addition_may_not_replace_what_the_user_did_not_name(play):
    answer = "RATE = 0.1\n\ndef tax(x):\n    return x * RATE\n"
    run, report = play(
        {"a.py": "RATE = 0.19\n"}, "Add tax", do("a.py", "add tax"), [answer], effort="quick"
    )
    assert run.text("a.py") == "RATE = 0.19\n" and "RATE twice" in report.reason


def test_a_rule_is_found_through_the_elements_that_it_styles(play):
    run, _ = play(
        SITE,
        "Red buttons",
        do("a.html", "change the CSS of buttons"),
        [".go {\n  background: red;\n}\n"],
    )
    assert changed(run) == {"a.css": SITE["a.css"].replace("background: plum", "background: red")}


def test_an_element_without_a_rule_gets_one(play):
    rule = "footer {\n  color: red;\n}\n"
    run, _ = play(SITE, "A red footer", do("a.html", "change the CSS of the footer"), [rule])
    assert changed(run) == {"a.css": f"{SITE['a.css']}\n{rule}"}


@pytest.mark.parametrize(
    ("rule", "after"),
    [
        ("a:hover { color: blue }\n", "a:hover { color: red }\n"),
        ("a { background-color: blue }", "a { background-color: blue; color: red; }"),
        ("a {\n  margin: 0;\n}\n", "a {\n  margin: 0;\n  color: red;\n}\n"),
        ('a { content: "; color: 1"; }', 'a { content: "; color: 1"; color: red; }'),
        ("a { color: blue !important; }", "a { color: red !important; }"),
        ("a { /* a; color: b */ top: 0; }", "a { /* a; color: b */ top: 0; color: red; }"),
    ],
)
def test_a_declaration_is_set_and_the_others_stay(rule, after):
    assert with_declaration(rule, "color", "red") == after


@pytest.mark.parametrize("old", ["get", "the function", "the function get", "all uses of get"])
def test_a_rename_reaches_its_users_and_spares_a_namesake(play, old):
    files = {
        "store.py": "def get(key):\n    return {}.get(key)\n",
        "app.py": 'import store\n\nprint(store.get(1), {"get": 1}["get"])\n',
        "other.py": "get = 1\n",
    }
    run, report = play(files, "Call get fetch", do("app.py", f"rename {old} to fetch"))
    assert (report.status, report.files) == ("done", ("store.py", "app.py"))
    assert run.text("store.py") == "def fetch(key):\n    return {}.get(key)\n"
    assert 'store.fetch(1), {"get": 1}["get"]' in run.text("app.py")


MODULE = 'import os\n\n\ndef one():\n    return os.sep\n\n\nif __name__ == "__main__":\n    one()\n'


def test_an_answer_is_set_into_a_module_definition_by_definition(play):
    answer = "import re\n\ndef one():\n    return re.I, os.sep\n\ndef two():\n    return 2\n"
    run, _ = play(
        {"m.py": MODULE}, "More, please", do("m.py", "add two, and re.I to one"), [answer]
    )
    assert run.text("m.py") == MODULE.replace("os\n", "os\nimport re\n").replace(
        "os.sep\n", "re.I, os.sep\n\n\ndef two():\n    return 2\n"
    )


def test_an_addition_replaces_no_definition_that_only_the_request_mentions(play):
    two = "def two():\n    return one() * 2\n"
    bodies = [f"def one():\n    return 1\n\n{two}", two, two]
    run, _ = play({"m.py": MODULE}, "Add two, which is twice one", do("m.py", "add two"), bodies)
    assert run.text("m.py") == MODULE.replace("os.sep\n", f"os.sep\n\n\n{two}")


def test_one_value_changes_in_a_file_ten_times_the_window_and_its_bytes_are_kept(play):
    rows = [f"sensor_{n} = dict(low=0, high={n})\r\n" for n in range(900)]
    text = "\ufeff" + "".join([*rows[:500], "TIMEOUT = 30\r\n", *rows[500:]]).removesuffix("\r\n")
    run, report = play(
        {"a.py": text}, "Set the timeout to 90", do("a.py"), ["TIMEOUT = 90\n"], window=1024
    )
    assert (report.status, run.text("a.py")) == ("done", text.replace("T = 30", "T = 90"))


def test_a_change_that_only_ever_breaks_the_file_leaves_it_alone(play):
    run, report = play({"a.json": '{"a": 1}\n'}, "Make a 2", do("a.json"), ['{"a": 2\n'] * 5)
    assert (report.status, run.text("a.json")) == ("incomplete", '{"a": 1}\n')
    assert "was left as it was" in report.reason


def test_a_candidate_that_never_ends_spends_its_budget_and_loses(play):
    run, report = play({"a.txt": "one\n"}, "Say two", do("a.txt"), ["two\n" * 3000, "two\n"])
    assert (report.status, run.text("a.txt")) == ("done", "two\n")
    assert report.generated_tokens < 300


def test_a_task_spends_no_more_than_its_effort(play):
    bodies = (f"{n}\n" * 3000 for n in range(99))
    run, report = play({"a.txt": "one\n"}, "Say two", do("a.txt"), bodies)
    assert (report.status, len(run.logged(events.CandidateJudged))) == ("incomplete", 6)


def test_a_save_during_a_task_is_merged(agent):
    agent.plant("a.html", PAGE)
    run = agent(backend=SmallModel(do("a.html"), ["<p>Sour.</p>\n"]), strategy="auto")
    mine = PAGE.replace("Send", "Order now")
    run.when(events.CandidateJudged, lambda _: agent.plant("a.html", mine))
    assert run.ask("Sweet should be Sour").status == "done"
    assert run.text("a.html") == mine.replace("Sweet", "Sour")


def test_the_earlier_request_says_what_it_means(agent):
    for path, text in SITE.items():
        agent.plant(path, text)
    rules = [f".go {{\n  {each};\n}}\n" for each in ("background: red", "font-size: 2em")]
    actions = [do("a.css", "change the CSS of it"), "Action: reply\n", do("a.css", "CSS for it")]
    run = agent(backend=SmallModel(actions, rules), strategy="auto")
    assert [run.ask(text).status for text in ("A red Send button", "Now bigger")] == ["done"] * 2
    assert "A red Send button" in run.backend.briefs[1]
    assert run.text("a.css").endswith("background: red;\n  font-size: 2em;\n}\n")


def test_bare_text_does_not_take_the_place_of_a_form(play):
    page = '<h1>Join</h1>\n<form><input name="a"><button>Send</button></form>\n'
    ask = "Make the form send", do("a.html", "change the text of the form")
    run, report = play({"a.html": page}, *ask, ["send(form)\n"], effort="quick")
    assert run.text("a.html") == page and "Do not drop the markup" in report.reason


def test_a_function_that_is_only_copied_is_followed_by_the_next(play):
    old, new = "def up(n):\n    return n + 1\n", "def down(n):\n    return n - 1\n"
    ask = "Let up have an opposite", do("a.py", "change the code of up")
    run, _ = play({"a.py": old}, *ask, [f"{old}\n\n{new}"] * 2, effort="quick")
    assert run.text("a.py") == f"{old}\n\n{new}"


def test_what_is_added_to_a_small_module_may_go_inside_and_costs_no_definition(play):
    old = 'SIZE = 25\n\n\ndef label(n):\n    return {"n": n}\n'
    new = old.replace("n}", 'n, "unit": "kg"}')
    bodies = [old.replace("label", "unit"), new.replace("25", "2"), new]
    run, _ = play({"a.py": old}, "Say the unit too", do("a.py", "add the unit"), bodies)
    assert run.text("a.py") == new


def test_a_copy_under_another_name_is_not_kept(play):
    old = "def up(n):\n    n += 1\n    return n\n"
    ask, both = (
        ("Call up rise", do("a.py", "change the code of up")),
        f"{old}\n\n{old.replace('up', 'rise')}",
    )
    run, report = play({"a.py": old}, *ask, [both] * 2, effort="quick")
    assert run.text("a.py") == old and "rise is only a copy of up" in report.reason


@pytest.mark.parametrize("named", ["a method for the area", "area to Box"])
def test_a_method_goes_at_the_end_of_its_class(play, named):
    box = "class Box:\n  def __init__(self, side):\n    self.side = side\n"
    old = f"class Bag:\n  pass\n\n\n{box}\n\nONE = Box(1)\n"
    area = "def area(self):\n  return self.side**2\n"
    bodies = ["def __init__(self):\n  pass\n", f"{area}\nprint(Box(2).area())\n"]
    run, _ = play({"a.py": old}, "A Box should know its area", do("a.py", f"add {named}"), bodies)
    assert run.text("a.py") == old.replace(box, f"{box}\n{indent(area, '  ')}")
    assert "self.side = side" in run.backend.briefs[0]


def test_after_three_looks_the_model_has_to_act_or_answer(play):
    run, _ = play({"a.py": "N = 1\n"}, "Why?", [choose("search", word) for word in "abc"])
    grammars = [request.grammar or "" for request, _ in run.backend.passes if not request.side_call]
    assert ["search" in each for each in grammars[:4]] == [True, True, True, False]


@pytest.mark.parametrize(
    ("checked", "status"),
    [("Box().side() > 1", "done"), ("Box().side() < Box().area()", "incomplete")],
)
def test_an_old_failure_counts_against_a_new_method_only_if_it_missed_that(play, checked, status):
    files = {
        "a.py": "class Box:\n    def side(self):\n        return 1\n",
        "test_a.py": f"from a import Box\n\n\ndef test_it():\n    assert {checked}\n",
    }
    ask = "Give it an area", do("a.py", "add a method"), ["def area(self):\n    return 1\n"]
    assert play(files, *ask, effort="quick")[1].status == status


def test_a_test_that_needs_another_to_run_first_is_not_broken_by_running_apart(play, monkeypatch):
    monkeypatch.setattr("webide.agent.verify.tests.QUICK_SECONDS", 0)
    monkeypatch.setattr("webide.agent.verify.tests.FEW_TESTS", 0)
    tests = "from a import one\nran = []\ndef test_a(): ran.append(1)\n"
    tests += "def test_b(): assert one() and ran\n"
    files = {"a.py": "def one():\n    return 1\n", "test_a.py": tests}
    _, report = play(
        files, "Let one give 2", do("a.py"), ["def one():\n    return 2\n"], effort="quick"
    )
    assert (report.status, report.files) == ("done", ("a.py",))


def test_a_file_gets_one_task_for_each_request(play):
    run, report = play(
        {"a.txt": "one\n"}, "Say two", [do("a.txt"), do("a.txt", "add more")], ["two\n"]
    )
    assert (report.status, run.text("a.txt")) == ("done", "two\n")


@pytest.mark.parametrize("meant", ["css/a.css", "a.css"])
def test_the_model_is_told_of_a_bare_names_namesake_and_acts_again(play, meant):
    bare = choose("write_file", "a.css")
    actions = [bare, bare if meant == "a.css" else do(meant)]
    run, report = play({"css/a.css": "p { top: 0; }\n"}, "Lower it", actions, ["p { top: 1px; }\n"])
    assert report.files == (meant,) and "not run, as css/a.css exists" in run.prompts[1]


@pytest.mark.parametrize("moved", ["the section", "the link"])
def test_the_model_chooses_between_moving_sections_and_their_links(play, moved):
    links = [f'  <a href="#{n}">{n}</a>\n' for n in ("Tea", "Cake")]
    parts = [f'<section id="{n}">\n  <h2>{n}</h2>\n</section>\n' for n in ("Tea", "Cake")]

    def page():
        return "".join(["<nav>\n", *links, "</nav>\n", *parts])

    action = do("a.html", "change the order of Cake and Tea")
    answers = {"Do:": f" swap {moved} Tea and {moved} Cake"}
    run, _ = play({"a.html": page()}, "Cake before Tea", action, [], answers)
    (links if "link" in moved else parts).reverse()
    assert run.text("a.html") == page()


@pytest.mark.parametrize("middle", ["# print(n)\n", "    m = [\nn,\n]\n", "    m = \\\nn\n"])
def test_a_line_at_the_margin_inside_a_function_does_not_end_it(play, middle):
    function = "def size():\n    n = {}\n" + middle + "    return n\n"
    answer = function.format(2) + "\n# Try it\nprint(size())\n"
    run, _ = play({"a.py": function.format(1)}, "Double size", do("a.py"), [answer])
    assert run.text("a.py") == function.format(2)


def test_an_element_may_be_wrapped_in_another(play):
    files, wrapped = {"a.html": "<h1>Hi</h1>\n<p>Tea</p>\n"}, "<div>\n<p>Tea</p>\n</div>\n"
    run, _ = play(files, "Put the tea paragraph in a box", do("a.html"), [wrapped])
    assert run.text("a.html") == f"<h1>Hi</h1>\n{wrapped}"


def test_a_named_file_is_shown_before_the_model_talks_about_it(play):
    run, _ = play({"a.py": "SECRET_NUMBER = 7\n"}, "What is in a.py?", [])
    assert ["SECRET_NUMBER" in prompt for prompt in run.prompts] == [False, True]


def test_a_page_is_used_and_a_dead_button_loses(play):
    page = "<p id=n>0</p><button {}>More</button>\n"
    bodies = [page.format(""), page.format('onclick="n.textContent++"')]
    run, report = play({}, "A counter", choose("write_file", "a.html"), bodies, render_pages=True)
    assert (report.status, report.verified, run.text("a.html")) == ("done", False, bodies[1])
    assert report.checks == (
        "Loaded a.html and pressed 1 control: no errors.",
        "No test covers this.",
    )


def test_the_model_is_told_what_it_wrote_before_it_replies(play):
    run, _ = play({"a.txt": "one\n"}, "Count on", do("a.txt"), ["two\n"])
    assert "Rewrote the file: two" in run.prompts[-1]


def test_only_the_users_hex_colours_can_be_spelled(play):
    rule = ".go {\n  color: #0a7;\n}\n"
    run, _ = play(
        SITE, "Make the button's text #0a7", do("a.css", "change the CSS of the button"), [rule]
    )
    (grammar,) = [request.grammar for request, _ in run.backend.passes if request.side_call]
    assert '"#0a7"' in grammar and "#] | known" in grammar


def test_the_same_again_in_another_page_goes_to_that_page(agent):
    for path in ("a.html", "b.html"):
        agent.plant(path, "<h1>Hi</h1>\n<footer>Shut</footer>\n")
    actions = [
        do("a.html", "change the footer"),
        "Action: reply\n",
        do("b.html", "change the footer"),
    ]
    run = agent(backend=SmallModel(actions, ["<footer>Open</footer>\n"] * 2), strategy="auto")
    reports = [run.ask(text) for text in ("The footer of a.html says Open", "Do that twice")]
    assert [each.files for each in reports] == [("a.html",), ("b.html",)]


def test_a_task_is_told_of_the_answer_that_it_follows(agent):
    agent.plant("a.txt", "one\n")
    run = agent(backend=SmallModel(["Action: reply\n", do("a.txt")], ["two\n"]), strategy="auto")
    assert [run.ask(text).status for text in ("What next?", "Do so")] == ["done"] * 2
    assert "What next?\nYou answered: Done." in run.backend.briefs[0]


TEAM = "<section>\n<h2>Crew</h2>\n<ul>\n<li>Old Jo</li>\n<li>Al</li>\n{}</ul>\n{}</section>\n{}"


@pytest.mark.parametrize(
    ("piece", "slot"), [("<li>Bo</li>\n", 0), ("<p>Bo</p>\n", 1), ("<section>Bo</section>\n", 2)]
)
def test_a_new_piece_goes_with_its_kind(play, piece, slot):
    page = f"<body>\n{TEAM}<footer>End</footer>\n</body>\n"
    files = {"a.html": page.format("", "", ""), "a.js": "go();\n"}
    run, _ = play(files, "More crew: Bo", do("a.html", "add Bo"), [piece])
    assert run.text("a.html") == page.format(*(piece * (n == slot) for n in range(3)))


def test_an_entry_is_removed_by_any_of_its_words(play):
    page = "<ul>\n<li>Bring a warm hat</li>\n<li>Boots</li>\n</ul>\n"
    run, _ = play({"a.html": page}, "No hats", do("a.html", "remove the hat"))
    assert run.text("a.html") == "<ul>\n<li>Boots</li>\n</ul>\n"


def test_a_value_is_found_by_its_sort_whatever_file_the_model_names(play):
    files = {"a.html": "<h1>Hi</h1>\n<h2>Since 1999</h2>\n", "a.js": "function go() {}\n"}
    run, _ = play(files, "The year is 2001", do("a.js"), ["<h2>Since 2001</h2>\n<p>More</p>\n"])
    assert run.text("a.html") == files["a.html"].replace("1999", "2001")


def test_a_paragraph_may_become_two(play):
    files, split = {"a.html": "<h1>Hi</h1>\n<p>Tea. Cake.</p>\n"}, "<p>Tea.</p>\n<p>Cake.</p>\n"
    run, _ = play(files, "Split the tea paragraph", do("a.html"), [split])
    assert run.text("a.html") == f"<h1>Hi</h1>\n{split}"


def test_a_new_phone_number_is_not_spread_into_what_the_model_wrote(play):
    files = {"a.html": "<h1>Hi</h1>\n<p>Phone 555-1234</p>\n", "b.html": "<b>555-1234</b>\n"}
    body = "<p>Phone (020)555-1234</p>\n"
    run, _ = play(files, "The phone is (020)555-1234", do("a.html"), [body])
    assert run.text("a.html") == f"<h1>Hi</h1>\n{body}"
    assert run.text("b.html") == "<b>(020)555-1234</b>\n"


@pytest.mark.parametrize(
    "rule",
    [".go:hover {\n  color: red;\n}\n", "@media (max-width: 600px) {\n.go {\n  top: 0;\n}\n}\n"],
)
def test_a_rule_for_a_state_or_a_width_is_added(play, rule):
    run, _ = play(SITE, "Only sometimes", do("a.css", "change the CSS of the button"), [rule])
    assert changed(run) == {"a.css": f"{SITE['a.css']}\n{rule}"}


@pytest.mark.parametrize(("script", "status"), [("n.textContent++", "done"), ("0", "incomplete")])
def test_a_page_that_does_not_work_gets_another_script(play, script, status):
    markup = '<body>\n  <p id=n>0</p><button onclick="more()">More</button>\n'
    page = markup + "  <script>\n    function more() {{ {} }}\n  </script>\n</body>\n"
    bodies = [page.format(""), *[f"function more() {{ {script} }}\n"] * 3, *[page.format("")] * 9]
    run, report = play({}, "A counter", choose("write_file", "a.html"), bodies, render_pages=True)
    assert (report.status, run.text("a.html")) == (status, page.format(script.strip("0")))
    assert "function more" in run.backend.briefs[1] and "does nothing" in run.backend.briefs[1]


def test_a_new_page_shows_what_the_user_called_by_name(play):
    bodies = ["<p id=total>Sum</p>\n", "<p>Your total</p>\n"]
    head, answers = choose("write_file", "a.html"), {"It must hold:": "\n- Total"}
    run, _ = play({}, "It shows a Total, in a.html", head, bodies, answers)
    assert run.text("a.html") == bodies[1]


def test_to_write_a_file_that_exists_the_model_says_how_it_changes(play):
    old, new = "def one():\n    return 1\n", "def two():\n    return 2\n"
    head = choose("write_file", "a.py")
    answers = {f"{head.rstrip()}\nDo: ": "add two\n"}
    run, _ = play({"a.py": old}, "Another one", head, [new], answers)
    assert run.text("a.py") == f"{old}\n\n{new}"


def test_a_named_file_is_shown_before_the_answer_if_a_search_did_not_show_it(play):
    run, _ = play({"a.py": "SIZE = 7\n"}, "How big is it in a.py?", choose("search", "big"))
    assert "SIZE = 7" in run.prompts[-1]


def test_a_name_changes_in_one_place_unless_the_model_renames_it(play):
    page = "<h1>Red Barn</h1>\n" + "<p>We all hope that you will love Red Barn, as we do.</p>\n" * 3
    run, _ = play({"a.html": page}, "It is Blue Barn", do("a.html"), ["<h1>Blue Barn</h1>\n"])
    assert run.text("a.html") == page.replace("Red", "Blue", 1)
    run, _ = play({"a.html": page}, "It is Blue Barn", do("a.html", "rename Red Barn to Blue Barn"))
    assert run.text("a.html") == page.replace("Red", "Blue")


def test_a_function_gets_the_helper_that_it_needs_and_no_other(play):
    used = "def one():\n    return two()\n\n\ndef two():\n    return 2\n"
    body = f"{used}\n\ndef three():\n    return 3\n"
    run, _ = play({"a.py": "def one():\n    return 1\n"}, "Double one", do("a.py"), [body, body])
    assert run.text("a.py") == used


def test_an_entry_is_removed_though_the_model_adds_a_word_for_its_sort(play):
    entry = "  <li>Sunday brass band</li>\n"
    page = f"<title>Concerts at Band Hall</title>\n<ul>\n  <li>Choir</li>\n{entry}</ul>\n"
    run, _ = play({"a.html": page}, "It is off", do("a.html", "remove the brass band concert"))
    assert run.text("a.html") == page.replace(entry, "")


def test_after_repeating_a_search_the_model_chooses_among_its_other_tools(play):
    search = choose("search", "two")
    run, _ = play({"a.txt": "one\n"}, "Count on", [search, search, do("a.txt")], ["two\n"])
    assert run.text("a.txt") == "two\n" and '"search "' not in run.backend.passes[2][0].grammar


@pytest.mark.parametrize(
    ("second", "status"), [("remove the intro", "incomplete"), ("add it", "done")]
)
def test_a_second_change_of_another_kind_is_reported_as_not_made(play, second, status):
    files = {"a.html": "<h1>Title</h1>\n<p>Intro</p>\n"}
    actions = [do("a.html", "change the text of the title"), do("a.html", second)]
    run, report = play(files, "A shorter title", actions, ["<h1>Hi</h1>\n"])
    assert "edit_file a.html was not run" in run.prompts[-1]
    assert (report.status, second in report.reason) == (status, status == "incomplete")


def test_a_search_for_a_files_name_does_not_count_as_reading_it(play):
    run, _ = play({"a.py": "SIZE = 7\n"}, "How big is it in a.py?", choose("search", "a.py"))
    assert "SIZE = 7" in run.prompts[-1]


def test_a_small_model_gets_only_the_start_of_a_long_list_of_matches(play):
    files = {"a.txt": "".join(f"the word, on line {number}\n" for number in range(200))}
    run, _ = play(files, "Find it", choose("search", "word"), window=8192)
    assert 0 < run.backend.count_text(run.outcomes[0].for_model) <= 400
    assert run.outcomes[0].summary.endswith(
        f"The first {len(run.outcomes[0].detail.splitlines())}:"
    )


@pytest.mark.parametrize(("words", "is_whole"), [("it", False), ("a.txt", True)])
def test_a_small_model_gets_only_the_start_of_a_file_that_it_guessed(play, words, is_whole):
    files = {f"module_{number}.py": "" for number in range(20)}
    files["a.txt"] = "".join(f"the word, on line {number}\n" for number in range(200))
    run, _ = play(files, f"Explain {words}", choose("read_file", "a.txt"), window=8192)
    assert (run.outcomes[0].detail == files["a.txt"]) == is_whole


def test_what_the_model_adds_to_a_script_goes_there_though_a_page_has_the_same_words(play):
    files = {"a.html": "<body>\n<form>\n<input>\n</form>\n</body>\n", "a.js": "let n;\n"}
    run, _ = play(files, "Add a check to the form", do("a.js", "add a handler"), ["n = 1;\n"])
    assert (run.text("a.html"), run.text("a.js").split("\n")[-2]) == (files["a.html"], "n = 1;")


def test_an_addition_keeps_its_last_lines_and_loses_if_the_import_then_prints(play):
    main = "def main():\n    print(N)\n\n\n"
    bodies = [f"{main}main()\n", f'{main}if __name__ == "__main__":\n    main()\n']
    run, report = play({"a.py": "N = 1\n"}, "Make it a script", do("a.py", "add main"), bodies)
    assert (run.text("a.py"), report.problems) == (f"N = 1\n\n\n{bodies[1]}", ())


@pytest.mark.parametrize("old", ["555 0142", "(555) 123-4567", "+44 20 7946 0958", "020 7946 0958"])
def test_a_phone_number_with_spaces_changes_on_every_page(play, old):
    files = {"a.html": f"<h1>Hi</h1>\n<p>Phone {old}</p>\n", "b.html": f"<b>{old}</b>\n"}
    run, _ = play(files, "The phone is 555 0199", do("a.html"), ["<p>Phone 555 0199</p>\n"])
    assert run.text("b.html") == "<b>555 0199</b>\n"


@pytest.mark.parametrize(
    "text",
    [
        "1 200 000",
        "+12 500 000",
        "100 200 500 1000",
        "2020 - 2024",
        "01 02 2024",
        "01-02-2024 19:00",
        "0900-1700 1800-2200",
    ],
)
def test_amounts_times_and_dates_are_no_contacts(text):
    assert not spreading.contacts_in(text)


def test_a_local_name_is_not_taken_for_the_function_that_holds_it(play):
    old = "def main():\n    item = 1\n    return item\n"
    action, new = do("a.py", "rename item in main to entry"), old.replace("item", "entry")
    run, _ = play({"a.py": old}, "In main, call item entry", action, [new], effort="quick")
    assert run.text("a.py") == new


@pytest.mark.parametrize(
    ("words", "chosen", "path"),
    [
        ("", "shop/tax.py", "shop/tax.py"),
        ("", "notes.py", "notes.py"),
        (" in notes.py", "shop/tax.py", "notes.py"),
    ],
)
def test_shown_that_its_file_is_empty_the_model_chooses_again(play, words, chosen, path):
    files = {"notes.py": "", "shop/tax.py": "def tax(price):\n    return price / 5\n"}
    action, body = do("notes.py", "change the code of tax"), "def tax(price):\n    return price\n"
    request, answers = f"The tax is the price{words}", {"Place:": f" {chosen}"}
    _, report = play(files, request, action, [body], answers, effort="quick")
    assert report.files == (path,)


def test_an_addition_that_repeats_its_neighbour_loses(play):
    def drinks(*names):
        return "".join(f"  <li>{name}</li>\n" for name in names)

    old, new = (f"<ul>\n{drinks('Tea', 'Milk', *more)}</ul>\n" for more in ([], ["Juice"]))
    bodies, action = ["<li>Milk</li>\n<li>Juice</li>\n", new], do("a.html", "add Juice to the list")
    run, report = play({"a.html": old}, "Put Juice in the list", action, bodies)
    assert (run.text("a.html"), report.problems) == (new, ())


def test_an_addition_that_doubles_a_heading_loses(play):
    old = "# Log\n\n## Usage\n\nRead on.\n\n## May\n\n### Fixed\n\nA leak.\n"
    june = "## June\n\n### Fixed\n\nA crash.\n"
    bodies = [f"{june}\n# Usage\n\nRun it.\n", june]
    run, report = play({"log.md": old}, "Note the crash", do("log.md", "add a section"), bodies)
    assert (run.text("log.md"), report.problems) == (f"{old}\n{june}", ())
