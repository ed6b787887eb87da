import subprocess
import sys

import pytest

from tests.checks import small_pages as pages
from webide.checks.observations import bad_value, observation


@pytest.fixture
def use(checker, tmp_path):
    def use(page, **others):
        overlay = {name.replace("_", "."): text for name, text in others.items()}
        return checker.use(tmp_path, "index.html", {"index.html": page, **overlay})

    return use


@pytest.mark.parametrize(
    ("page", "pressed", "observed"),
    [
        (pages.COUNTER, 3, {"1", "0"}),
        (pages.STOPWATCH, 3, {"3"}),
        (pages.LIST, 4, {"Maple"}),
        (pages.CONVERTER, 3, {"53.6", "285"}),
        (pages.KEYPAD, 18, {"10", "6", "16", "4"}),
        (pages.QUIET, 10, {"77"}),
        (pages.FILTER, 3, {"3"}),
        (pages.BOARD, 3, {"(text)"}),
        (pages.CELLS, 4, {"(text)"}),
    ],
    ids=[
        "counter",
        "stopwatch",
        "list",
        "converter",
        "keypad",
        "quiet",
        "filter",
        "board",
        "cells",
    ],
)
def test_a_page_that_works_has_no_problems(use, page, pressed, observed):
    result = use(page, data_json='{"n": 77}')
    assert (result.problems, result.not_checked) == ((), "")
    assert result.pressed == pressed
    assert observed <= set(result.observations)


def test_pages_that_behave_alike_agree_and_a_wrong_one_does_not(use):
    one, other = use(pages.SHARE), use(pages.SHARE_OTHERWISE)
    assert one.observations == other.observations == ("(change)", "34.5")
    assert (one.pressed, one.reacted, one.fields) == (2, 2, 3)
    assert one.text.startswith("Share a cost\nAmount")
    assert use(pages.SHARE.replace("1 + ", "")).observations == ("(change)", "4.5")


def test_samples_keep_to_each_fields_limits(use):
    result = use(
        """<form onsubmit="event.preventDefault(); this.after('Accepted 99')">
        <input required minlength="8"><input type="email" required>
        <input type="date" min="2031-01-01">
        <input type="number" min="18" max="30" name="age"><input type="number" min="200" step="50">
        <input type="number" max="1" step="0.01"><input type="checkbox" required>
        <select required><option value="">Pick<option>A</select><button>Send</button></form>"""
    )
    assert (result.problems, result.fields) == ((), 6)
    assert "99" in result.observations


def test_each_fault_is_named_with_its_line(use):
    problems = use(pages.FAULTY).problems
    assert sorted((problem.line, problem.kind) for problem in problems) == [
        (2, "dead_control"),
        (3, "dead_control"),
        (4, "bad_value"),
        (5, "script_error"),
        (6, "form_reloads"),
        (7, "dead_anchor"),
        (7, "duplicate_id"),
        (7, "missing_asset"),
        (8, "bad_value"),
        (8, "empty_selector"),
    ]
    messages = [problem.message for problem in problems]
    assert 'The button "Idle" (#idle) does nothing: it has no click handler.' in messages
    assert 'After clicking "Later": ReferenceError: missing is not defined' in messages


def test_a_stop_that_does_not_stop_is_dead(use):
    (problem,) = use(pages.STOPWATCH.replace("clearInterval(timer); timer = null;", "")).problems
    assert problem.kind == "dead_control"
    assert '"Stop"' in problem.message


def test_a_library_from_a_cdn_could_not_be_checked(use, checker, tmp_path):
    result = use(pages.FROM_A_CDN)
    assert result.not_checked.startswith("Could not be checked offline")
    for problems in (result.problems, checker.check(tmp_path, "index.html", pages.FROM_A_CDN)):
        assert [(p.kind, p.message) for p in problems] == [("outside_request", result.not_checked)]


def test_a_template_is_not_checked(use):
    assert "template" in use("{% block body %}{% endblock %}").not_checked


def test_appearance_follows_what_a_visitor_can_see(use, tmp_path):
    page = '<link rel="stylesheet" href="a.css"><a href="#" class="go">Go</a>'
    base = ".go { color: red } .go:hover { color: blue }"
    (tmp_path / "a.css").write_text(base)
    before = use(page).appearance
    unseen = base + " .absent:hover, .absent { color: green } a { color: pink; margin: 0 }"
    assert use(page.replace('"go"', '"go unused"'), a_css=unseen).appearance == before
    hover, phone = base.replace("blue", "navy"), base + "@media (width < 500px) { a { order: 1 } }"
    assert len({before, use(page, a_css=hover).appearance, use(page, a_css=phone).appearance}) == 3
    assert (tmp_path / "a.css").read_text() == base


def test_a_file_of_secrets_is_never_served(use, tmp_path):
    (tmp_path / "secrets.json").write_text("hunter2")
    (tmp_path / "link.json").symlink_to("secrets.json")
    result = use(
        """<body><script>for (const name of ["secrets", "link", "credentials", "open"])
        fetch(`${name}.json`).then((r) => r.text())
          .then((t) => document.body.append(t))</script>""",
        credentials_json="hunter2",
        open_json="served",
    )
    assert result.text.count("Not found") == 3
    assert "served" in result.text


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (["Total: $1,234.50"], "1234.5"),
        (["12 degrees are", "53.60"], "53.6"),
        (["00:00:03"], "3"),
        (["Change: -4", "from 2030-03-10"], "-4 2030-03-10"),
        (["Hello, MAPLE!"], "MAPLE"),
        (["Sent."], "(text)"),
        ([], "(change)"),
    ],
)
def test_an_observation_ignores_wording_and_format(after, expected):
    assert observation(["Step 9"], ["Step 9", *after], ["12", "Maple", "2030-03-10"]) == expected


def test_a_bad_value_is_one_that_the_author_did_not_write():
    sources = ['<p>Avoid null here</p><script>typeof a === "undefined"; ["NaN"]</script>']
    texts = ("Avoid null here", "NaN", "undefined", "Sum: NaN", "annulled")
    assert [bad_value(text, sources) for text in texts] == [None, None, "undefined", "NaN", None]


def test_the_result_is_importable_without_playwright():
    script = "import sys, webide.checks.page_use; sys.exit('playwright' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
