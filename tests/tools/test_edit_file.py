import random

import pytest


@pytest.fixture
def edit(call, root):
    def edit(before, old, new):
        (root / "a").write_bytes(before)
        outcome = call("edit_file", path="a", old=old, new=new)
        return outcome, (root / "a").read_bytes()

    return edit


APPLIED = {
    "old lacks trailing spaces": (b"a=1  \nb=2\n", "a=1\nb=2", "a=1\nb=3", b"a=1  \nb=3\n"),
    "the changed line keeps its own": (b"a=1  \nb=2\n", "a=1\nb=2", "a=7\nb=2", b"a=7  \nb=2\n"),
    "a Makefile keeps its tab": (
        b"all:\n\tcc a.c\n",
        "    cc a.c",
        "    cc b.c\n    strip b",
        b"all:\n\tcc b.c\n\tstrip b\n",
    ),
    "a deeper line gets tabs too": (
        b"def f():\n\tx()\n",
        "    x()\n",
        "    if y:\n        x()\n",
        b"def f():\n\tif y:\n\t\tx()\n",
    ),
    "a block quoted without its indent": (
        b"class A:\n    def f():\n        x()\n",
        "def f():\n    x()",
        "def f():\n    if y:\n        x()",
        b"class A:\n    def f():\n        if y:\n            x()\n",
    ),
    "two spaces stand for four": (
        b"def f():\n    x()\n",
        "def f():\n  x()",
        "def f():\n  if y:\n    x()",
        b"def f():\n    if y:\n        x()\n",
    ),
    "a block quoted flat": (
        b"if a:\n    b()\nc()\n",
        "if a:\nb()\nc()",
        "if a:\nB()\nc()",
        b"if a:\n    B()\nc()\n",
    ),
    "edges inside lines": (
        b"x = f(1,  \n\t2) # note\n",
        "f(1,\n  2)",
        "g(1,\n  3)",
        b"x = g(1,  \n\t3) # note\n",
    ),
    "a line is removed": (b"a\n\tb\nc\n", "    b\n", "", b"a\nc\n"),
    "no final newline stays so": (b"a\nb", "b\n", "c\n", b"a\nc"),
    "old has CRLF": (b"a\r\nb\r\n", "a\r\nb", "a\r\nx\r\nb", b"a\r\nx\r\nb\r\n"),
    "one byte of a mixed file": (
        b"\xef\xbb\xbfw=1\r\nh=2\nd=3",
        "h=2",
        "h=5",
        b"\xef\xbb\xbfw=1\r\nh=5\nd=3",
    ),
    "Windows-1252": (b"cr\xe8me=4\ntea=2\n", "tea=2", "tea=3", b"cr\xe8me=4\ntea=3\n"),
    "backslashes are literal": (b"a.*b\n", ".*", "\\1\\n", b"a\\1\\nb\n"),
}


@pytest.mark.parametrize(("before", "old", "new", "after"), APPLIED.values(), ids=APPLIED)
def test_an_edit_changes_only_what_it_means(edit, before, old, new, after):
    outcome, result = edit(before, old, new)
    assert (outcome.status, result) == ("ok", after)


@pytest.mark.parametrize(
    ("before", "old", "told"),
    [
        (b"x=1\ny=2\nx=1\n", "x=1", "occurs 2 times in a, on lines 1, 3"),
        (b"\tx\ny\n\t\tx\n", "  x", "on lines 1, 3"),
        (b"aaa\n", "aa", "2 times in a, on line 1"),
        (b"x\n" * 999, "x", "over 50 times"),
        (b"a\ndef total(x):\n  pass\nb\n", "def totl(y):\n  pass", "2-3:\ndef total(x):\n  pass"),
        (b"max = 10\n", " x = 1\n", "is not in a"),
        (b"", "x", "is not in a"),
        (b"x\n", "", "`old` is empty"),
        (b"long " * 5000, "absent", "nearest line is 1"),
    ],
    ids=range(9),
)
def test_an_unclear_edit_is_refused_with_the_real_lines(edit, before, old, told):
    outcome, result = edit(before, old, "new")
    assert (outcome.status, outcome.change, result) == ("failed", None, before)
    assert told in outcome.for_model


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ("b", "x\ny", "Edited a: changed lines 2-3."),
        ("b\n", "b\nx\n", "Edited a: added line 3."),
        ("b\n", "", "Edited a: removed 1 line near line 2."),
        ("b\n", "b\n", "a is unchanged: it already has that text."),
        ("  b", "  b", "a is unchanged: it already has that text."),
    ],
)
def test_the_summary_says_what_happened(edit, old, new, summary):
    assert edit(b"a\nb\nc\n", old, new)[0].summary == summary


def test_only_white_space_can_be_edited_too(edit):
    assert edit(b"a\n\n\n\nb\n", "\n\n\n\n", "\n\n")[1] == b"a\n\nb\n"


def test_an_edit_with_a_stale_base_keeps_the_users_change(call, edit):
    call.context["bases"] = {"a": call("write_file", path="a", content="w=1\nh=2\n").change.hash}
    assert edit(b"w=9\nh=2\n", "h=2", "h=5")[1] == b"w=9\nh=5\n"


@pytest.mark.parametrize("seed", range(40))
def test_a_loosely_quoted_edit_touches_no_other_byte(edit, seed):
    pick = random.Random(seed)
    unit = pick.choice(["\t", "  ", "    "])
    rows = [
        (pick.randrange(3), f"value_{n} = {n};", pick.choice(["", " ", "\t"]), ending)
        for n, ending in enumerate(pick.choices(["\n", "\r\n"], k=12))
    ]
    before = "".join(unit * depth + code + space + end for depth, code, space, end in rows)
    first = pick.randrange(9)
    old = "\n".join("   " * depth + code + "  " for depth, code, _, _ in rows[first : first + 3])
    target = f"= {first + pick.randrange(3)};"
    _, result = edit(before.encode(), old, old.replace(target, "= new;"))
    assert result == before.replace(target, "= new;").encode()


def test_an_edit_is_matched_in_the_version_that_its_writer_saw(call, root):
    (root / "a.py").write_text("RATE = 2\n\nTAX = 1\n")
    call.context["bases"] = {"a.py": call.workspace.read("a.py").hash}
    (root / "a.py").write_text("RATE = 25\n\nTAX = 1\n\nTAX = 10\n")
    outcome = call("edit_file", path="a.py", old="RATE = 2", new="RATE = 3")
    assert outcome.status == "failed" and "in the same place (near line 1)" in outcome.summary
    # Once there, though twice now; and text that only the newer version has.
    assert call("edit_file", path="a.py", old="TAX = 1", new="TAX = 4").status == "ok"
    assert call("edit_file", path="a.py", old="TAX = 10", new="FEE = 10").status == "ok"
    assert (root / "a.py").read_text() == "RATE = 25\n\nTAX = 4\n\nFEE = 10\n"


@pytest.mark.parametrize(
    ("line", "old", "new", "result"),
    [
        ("RATE = 25", "RATE = 2", "RATE = 3", None),
        ("RATE = 2.5", "RATE = 2", "RATE = 3", None),
        ("RATE = 25", "\tRATE = 2", "\tRATE = 3", None),
        ("12 apples", "2 apples", "3 apples", None),
        ("return total_due", "return total", "return total + 1", None),
        ("RATE = 25", "RATE = 2", "TAX = 2", "TAX = 25"),
        ("width: 10px", "width: 10", "width: 20", "width: 20px"),
        ("Opens at 9.", "at 9", "at 10", "Opens at 10."),
        ("colours", "colour", "color", "colors"),
        ("金额用整数保存", "整数", "小数", "金额用小数保存"),
    ],
)
def test_an_edit_changes_no_part_of_a_longer_number_or_name(edit, line, old, new, result):
    outcome, after = edit(line.encode(), old, new)
    assert (outcome.status, after.decode()) == ("ok" if result else "failed", result or line)
