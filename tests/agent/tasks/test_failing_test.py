"""A failing test that the user names gets one attempt, and the code that it runs gets the rest."""

import pytest

from tests.support.small_model import do
from webide.core import events

FEE = "def fee(weight):\n    return {}\n"
TAX = "\n\ndef tax(price):\n    return price\n"
TEST_FEE = "def test_fee():\n    assert fee(3) == {}\n"
TEST_TAX = "def test_tax():\n    assert tax(10) == {}\n"


def project(tax=10):
    tests = f"from cart import fee, tax\n\n\n{TEST_FEE.format(5)}\n\n{TEST_TAX.format(tax)}"
    return {"cart.py": FEE.format(7) + TAX, "test_cart.py": tests}


@pytest.mark.parametrize(
    ("words", "at_the_test"),
    [
        ("test_fee fails, fix it", [TEST_FEE.format(5)]),
        ("test_fee fails, fix it", [TEST_FEE.format(6)]),
        ("Make test_cart.py pass", []),
    ],
)
def test_where_the_test_still_fails_the_code_is_mended(play, words, at_the_test):
    action = do("test_cart.py", "change the code of the faulty function")
    run, report = play(project(), words, action, [*at_the_test, FEE.format(5)])
    assert (report.verified, report.files) == (True, ("cart.py",))
    assert len(run.logged(events.CandidateJudged)) == len(at_the_test) + 1


def test_code_that_is_fitted_to_the_test_that_the_model_named_is_not_verified(play):
    action, bodies = do("test_cart.py", "change the code of test_fee"), [TEST_FEE.format(5)]
    _, report = play(project(), "Adjust test_fee", action, [*bodies, FEE.format(5)], effort="quick")
    assert (report.status, report.verified, report.files) == ("done", False, ("cart.py",))
    assert "not the test" in report.problems[0].message


def test_a_test_file_that_is_only_mentioned_leads_nowhere(play):
    rounded = "def tax(price):\n    return round(price, 2)\n"
    words, action = "Round tax. See test_cart.py", do("cart.py", "change the code of tax")
    run, _ = play(project(), words, action, [rounded])
    assert run.text("cart.py") == f"{FEE.format(7)}\n\n{rounded}"


def test_a_test_that_passes_once_it_is_rewritten_is_kept_and_proves_nothing(play):
    action = do("test_cart.py", "change the code of test_fee")
    run, report = play(project(), "test_fee should expect 7", action, [TEST_FEE.format(7)])
    assert (report.status, report.verified, report.files) == ("done", False, ("test_cart.py",))
    assert "It fails like this" not in run.backend.briefs[0]


def test_only_the_named_test_leads_to_code(play):
    mended = "def tax(price):\n    return price + 2\n"
    run, _ = play(
        project(tax=12), "Fix test_tax", do("test_cart.py"), [TEST_TAX.format(12), mended]
    )
    assert run.text("cart.py") == f"{FEE.format(7)}\n\n{mended}"


@pytest.mark.parametrize("name", ["test_tax", "the tax"])
def test_a_passing_test_is_changed_beside_a_failing_one(play, name):
    action, body = do("test_cart.py", f"change the code of {name}"), TEST_TAX.format(10.0)
    run, report = play(project(), f"In test_cart.py, use a float for {name}", action, [body])
    assert report.files == ("test_cart.py",) and body in run.text("test_cart.py")


def test_of_the_tests_that_match_alike_the_failing_one_gets_the_attempt(play):
    files = project()
    files["test_cart.py"] = "def test_a():\n    pass\n\n\n" + files["test_cart.py"]
    action = do("test_cart.py", "change the code of the test")
    _, report = play(files, "Update the test in test_cart.py", action, [TEST_FEE.format(7)])
    assert report.files == ("test_cart.py",)


def test_a_helper_of_a_failing_test_is_changed_like_any_function(play):
    helper, test = "def parcel():\n    return {}\n", TEST_FEE.format(5).replace("3", "parcel()")
    tests = f"from cart import fee\n\n\n{helper.format(3)}\n\n{test}"
    action, bodies = do("test_cart.py", "change the code of parcel"), [helper.format(4)]
    files = project() | {"test_cart.py": tests}
    _, report = play(files, "Make parcel return 4", action, bodies, effort="quick")
    assert (report.verified, report.files) == (False, ("test_cart.py",))


def test_a_failing_test_file_that_is_mentioned_does_not_draw_a_change_from_another_file(play):
    greet = "def greet(name):\n    return '{} ' + name\n"
    files, action = project() | {"util.py": greet.format("hello")}, do("util.py")
    words = "In util.py say goodbye instead of hello. Ignore test_cart.py"
    assert play(files, words, action, [greet.format("goodbye")])[1].files == ("util.py",)


def test_the_doubt_holds_whichever_file_the_model_looked_for_the_test_in(play):
    action, bodies = do("cart.py", "change the code of test_fee"), [TEST_FEE.format(6)]
    words = "test_fee is out of date, adjust it"
    _, report = play(project(), words, action, [*bodies, FEE.format(5)])
    assert (report.verified, report.files) == (False, ("cart.py",))


def test_a_javascript_test_is_known_by_its_title(play):
    test = 'test("fee", () => {{\n  assert.equal(fee(3), {});\n}});\n'
    imports = 'import test from "node:test";\nimport assert from "node:assert";\n'
    files = {
        "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
        "cart.js": "export function fee(weight) {\n  return 7;\n}\n",
        "cart.test.js": f'{imports}import {{ fee }} from "./cart.js";\n\n{test.format(5)}',
    }
    action = do("cart.test.js", "change the code of the test")
    _, report = play(files, "The fee test should expect 7", action, [test.format(7)])
    assert report.files == ("cart.test.js",)


def test_mending_one_of_two_named_tests_is_not_verified(play):
    words, action = "Fix the code so that test_fee and test_tax pass", do("cart.py", "change fee")
    _, report = play(project(tax=12), words, action, [FEE.format(5)])
    assert (report.status, report.verified) == ("done", False)
    assert [each.message for each in report.problems] == ["test_tax, which you named, still fails."]
