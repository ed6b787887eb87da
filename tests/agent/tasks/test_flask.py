"""A small model in a Flask project: the app is visited, and a view comes with its template."""

import pytest

from tests.support.small_model import do
from webide.core import events

APP = """from flask import Flask, render_template, request

app = Flask(__name__)
pets = []


@app.get("/")
def index():
    return render_template("index.html", pets=pets)


@app.post("/pets")
def adopt():
    pets.append((request.form["name"],))
    return "ok"
"""
INDEX = "<html>\n<body>\n<main>\n<h1>{% if pets %}Pets{% endif %}</h1>\n</main>\n</body>\n</html>\n"
PROJECT = {
    "app.py": APP,
    "templates/index.html": INDEX,
    "vets.py": "def on_duty():\n    return []\n",
}
FORM = '<form method="post" action="{}"><input name="{}"></form>\n'
ADD = do("templates/index.html", "add something")


def test_a_view_is_written_with_its_template_and_knows_the_other_modules(play):
    view = '@app.get("/vets")\ndef vets():\n    return render_template("vets.html", count=2)\n'
    page = "<p>{{ count }} vets</p>\n"
    run, report = play(PROJECT, "List the vets", do("app.py", "add a route"), [view, page])
    assert (report.status, report.files) == ("done", ("app.py", "templates/vets.html"))
    assert run.text("templates/vets.html") == page
    assert "Asked the app for 2 pages: no new errors." in report.checks
    assert "def on_duty" in run.backend.briefs[0] and "count=2" in run.backend.briefs[1]


@pytest.mark.parametrize(
    ("piece", "finding"),
    [
        ("<html><body></body></html>\n", "The page / is not sound HTML. There is a second <html>"),
        ("<a href=\"{{ url_for('gone') }}\">Go</a>\n", "The page / raises BuildError"),
        (
            "{% for dog in dogs %}<p>Dog</p>{% endfor %}\n",
            "blank in index.html: 'dogs' is undefined",
        ),
        (FORM.format("/pets", "title"), "The form on / raises KeyError: 'name'"),
        (FORM.format("", "name"), "The form on / finds no route for POST /."),
        (
            FORM.format("/pets", "name") + "{% for p in pets %}{{ p.name }}{% endfor %}\n",
            "'tuple object' has no attribute 'name'",
        ),
    ],
)
def test_what_the_app_shows_to_be_wrong_is_not_done(play, piece, finding):
    run, report = play(PROJECT, "Let me adopt", ADD, [piece], effort="quick")
    assert finding in run.logged(events.CandidateJudged)[0].failure
    assert report.status == "incomplete"
    assert (run.text("templates/index.html") == INDEX) == finding.startswith("The page")


def test_a_form_that_no_route_takes_gets_the_model_one_more_turn(play):
    actions = [ADD, "Action: reply\n", do("app.py", "add a route")]
    bodies = [FORM.format("/cats", "a"), '@app.post("/cats")\ndef cats():\n    return "ok"\n']
    run, report = play(PROJECT, "Take cats", actions, bodies, effort="quick")
    assert (report.status, report.problems) == ("done", ())
    assert "Asked the app for 1 page and sent 1 form: no new errors." in report.checks
    assert "Take cats\nThe form on / finds no route for POST /cats." in run.backend.briefs[1]


def test_an_addition_may_extend_a_view_but_not_cost_it_its_page(play):
    old = APP[APP.index("@app.get") : APP.index("\n\n\n@app.post") + 1]
    longer = old.replace("():\n", "():\n    pets.extend(request.form)\n")
    both = longer.replace('get("/")', 'route("/", methods=["GET", "POST"])')
    bodies = [longer.replace("app.get", "app.post"), both]
    run, _ = play(PROJECT, "Take posts", do("app.py", "add a handler"), bodies)
    assert run.logged(events.CandidateJudged)[0].failure == "The route / no longer shows its page."
    assert run.text("app.py") == APP.replace(old, both)


def test_a_function_that_hides_an_import_is_defined_twice(play):
    copy = f"from vets import on_duty\n\n{PROJECT['vets.py']}"
    _, report = play(PROJECT, "Use the vets", do("app.py", "add a view"), [copy], effort="quick")
    assert "It defines on_duty twice." in report.reason


def test_a_change_to_the_code_is_not_made_in_a_page_that_shares_its_words(play):
    page = INDEX.replace("<h1>", FORM.format("/pets", "name") + "<h1>")
    view = APP[APP.index("@app.post") :].replace("ok", "Thanks")
    project, action = (
        PROJECT | {"templates/index.html": page},
        do("app.py", "change the code of the form"),
    )
    _, report = play(project, "Thank me for the form", action, [view], effort="quick")
    assert report.files == ("app.py",)


@pytest.mark.parametrize(
    ("action", "piece", "path"),
    [
        (
            do("app.py", "add a link to the vets page"),
            '<a href="/">Vets</a>\n',
            "templates/index.html",
        ),
        (
            ADD.replace("something", "a vets page"),
            '@app.get("/v")\ndef v():\n    return ""\n',
            "app.py",
        ),
    ],
)
def test_the_models_word_for_a_piece_says_which_half_gets_it(play, action, piece, path):
    _, report = play(PROJECT, "The vets, please", action, [piece], effort="quick")
    assert report.files == (path,)


def test_an_app_that_can_no_longer_be_made_is_not_kept(play):
    old = "from flask import Flask\n\n\ndef create_app():\n    return Flask(__name__)\n"
    broken = "def create_app():\n    return Flask(__name__, size=2)\n"
    _, report = play({"app.py": old}, "Size create_app", do("app.py"), [broken], effort="quick")
    assert "cannot be visited: TypeError" in report.reason and not report.files


def test_a_fault_that_was_there_is_not_blamed_on_the_change(play):
    project = PROJECT | {"app.py": APP + '\n\n@app.get("/old")\ndef old():\n    return 1 / 0\n'}
    _, report = play(project, "Greet", ADD, ["<p>Hello</p>\n"])
    assert (report.status, report.problems) == ("done", ())
    assert "Still wrong, as before: The page /old raises ZeroDivisionError" in report.checks[1]


LISTING = """<body>
<main>
  <ul>
    {% for pet in pets %}
      <li>{{ pet }}</li>
    {% endfor %}
  </ul>
</main>
</body>
"""


@pytest.mark.parametrize(
    ("named", "piece", "above", "margin"),
    [
        ("a form for a pet", FORM.format("/pets", "name"), "  </ul>\n", "  "),
        ("a pet", "<li>Rex</li>\n", "{% endfor %}\n", "    "),
    ],
)
def test_a_new_piece_stays_out_of_a_loop_and_a_form_out_of_a_list(
    play, named, piece, above, margin
):
    project, action = PROJECT | {"templates/index.html": LISTING}, ADD.replace("something", named)
    run, _ = play(project, "One more pet", action, [piece])
    assert run.text("templates/index.html") == LISTING.replace(above, above + margin + piece)
    assert 'request.form["name"]' in run.backend.briefs[0]


def test_an_import_joins_the_line_of_its_module(play):
    view = 'from flask import redirect, request\n\ndef a():\n    return redirect("/")\n'
    run, _ = play(PROJECT, "Send /a home", do("app.py", "add a view"), [view])
    assert run.text("app.py").startswith(APP.replace("request\n", "request, redirect\n"))


def test_a_name_that_an_imported_library_has_can_only_come_from_there(play):
    def answer(request):
        assert '"none"' not in request.grammar.replace(" ", "") and '"flask"' in request.grammar
        return " from flask import abort"

    view = "def a():\n    abort(404)\n"
    run, report = play(PROJECT, "Refuse", do("app.py", "add a view"), [view], {"Import:": answer})
    assert report.status == "done" and "request, abort\n" in run.text("app.py")
