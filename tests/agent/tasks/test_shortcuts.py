"""A repair that passes by leaving work out is not taken at its word."""

import pytest

from tests.support.small_model import do

NET = "def net(price):\n    return price - {}\n"
BILL = "def bill(price, log):\n    {}\n    return {}\n"
LOGS = "log.append(price)"
TESTS = """from shop import bill, net


def test_bill():
    assert bill(10, []) == 9


def test_net():
    assert net(10) < 10
"""
SHOP = f"{NET.format(2)}\n\n{BILL.format(LOGS, 'net(price)')}"
FILES = {"shop.py": SHOP, "test_shop.py": TESTS}


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (BILL.format(LOGS, "price - 1"), "no longer using net"),
        (BILL.format("entry = price", "net(price) + 1"), "sets entry and never uses it"),
    ],
)
def test_a_shortcut_is_not_verified(play, body, said):
    _, report = play(FILES, "It is red", do("shop.py"), [body], effort="quick")
    assert (report.status, report.verified) == ("done", False)
    assert said in report.problems[0].message


def test_the_function_that_a_shortcut_goes_round_is_tried_next(play):
    bodies = [BILL.format(LOGS, "price - 1"), *[NET.format(1)] * 3]
    run, report = play(FILES, "It is red", do("shop.py"), bodies)
    assert report.verified and run.text("shop.py") == SHOP.replace("2", "1")


@pytest.mark.parametrize("line", [LOGS, "global last\n    last = price"])
def test_calling_the_right_function_is_no_shortcut(play, line):
    files = FILES | {"shop.py": f"def reduced(price):\n    return price - 1\n\n\n{SHOP}"}
    bodies = [BILL.format(line, "reduced(price)")]
    assert play(files, "It is red", do("shop.py"), bodies)[1].verified
