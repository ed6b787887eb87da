import pytest

from webide.tools.append_to_file import appended


def functions(numbers, body="return value + {n}"):
    return "".join(f"def helper_{n}(value):\n    {body.format(n=n)}\n\n" for n in numbers)


def notes(numbers):
    return "".join(f"Reading {n} was taken at station s{n} by w{n}.\n" for n in numbers)


def test_a_write_reports_its_lines_and_a_repeat_is_unchanged(call):
    first, second = (call("write_file", path="./a.html", content="a\nb\n") for _ in range(2))
    assert first.summary == "Wrote a.html (2 lines)."
    assert second.summary == "a.html is unchanged: it already has that text."


def test_a_write_under_a_file_fails_with_the_cause(call, root):
    (root / "a").write_text("text")
    outcome = call("write_file", path="a/b/c.txt", content="text")
    assert outcome.status == "failed"
    assert outcome.summary == "Could not write a/b/c.txt: a is a file, not a folder."


@pytest.mark.parametrize("tool", ["write_file", "append_to_file"])
def test_a_file_that_the_user_made_meanwhile_is_left_alone(call, root, tool):
    (root / "a.py").write_text(functions(range(40)))
    call.context["bases"] = {"a.py": None}
    assert call(tool, path="./a.py", content="new").status == "failed"
    assert ((root / "a.py").read_text(), call.asked) == (functions(range(40)), [])


def test_forty_appends_all_land(call, root):
    outcomes = [call("append_to_file", path="a", content=f"line {n}\n") for n in range(40)]
    assert [outcome.change.lines for outcome in outcomes] == list(range(1, 41))
    assert (root / "a").read_text() == "".join(f"line {n}\n" for n in range(40))


def test_an_append_counts_the_whole_file_and_keeps_its_endings(call, root):
    (root / "a").write_bytes(b"old\r\n" * 374)
    outcome = call("append_to_file", path="a", content="new\n" * 259)
    assert outcome.summary == "Added 259 lines to a (now 633 lines)."
    assert (root / "a").read_bytes() == b"old\r\n" * 374 + b"new\r\n" * 259


@pytest.mark.parametrize(
    ("text", "content", "joined"),
    [("", "b", "b"), ("a", "b", "a\nb"), ("a\n", "a\n", "a\na\n"), ("a", "", "a")],
)
def test_appended_text_starts_on_a_new_line(text, content, joined):
    assert appended(text, content) == joined


def test_a_closed_page_takes_no_append_but_an_open_one_does(call, root):
    page = '<html><body><script>const end = "</html>";</script>\n'
    call("write_file", path="a.html", content=page)
    assert call("append_to_file", path="a.html", content="</body></html>\n").status == "ok"
    outcome = call("append_to_file", path="a.html", content="<p>late</p>")
    assert outcome.status == "failed"
    assert "edit_file" in outcome.for_model
    assert (root / "a.html").read_text() == page + "</body></html>\n"


HELD = {
    "helpers as before": (
        "a.py",
        functions(range(40)),
        functions([0]) + "# other helpers as before\n",
        "39 of the 40 definitions and sections in a.py would vanish: helper_1, helper_2",
    ),
    "the next piece of a module": (
        "a.py",
        functions(range(5)),
        functions(range(5, 10)),
        "helper_0",
    ),
    "the next piece of a text": ("a.txt", notes(range(20)), notes(range(20, 40)), "Reading 0"),
    "a text cut short": ("a.txt", notes(range(40)), notes(range(5)), "Reading 5"),
    "emptied": ("a.txt", notes(range(40)), "", "100%"),
    "bodies replaced by stubs": (
        "a.py",
        functions(range(9), "return sum(item.price * item.count for item in value) + {n}"),
        functions(range(9), "..."),
        "return sum(",
    ),
}


@pytest.mark.parametrize(("path", "old", "new", "named"), HELD.values(), ids=HELD)
def test_a_write_that_would_wipe_much_is_held(call, root, path, old, new, named):
    call("write_file", path=path, content=old)
    outcome = call("write_file", path=path, content=new)
    assert (outcome.status, (root / path).read_text()) == ("denied", old)
    assert "append_to_file" in outcome.detail
    assert [(asked.kind, named in asked.reason) for asked in call.asked] == [("overwrite", True)]
    call.answer = lambda approval: True
    call("write_file", path=path, content=new)
    assert (root / path).read_text() == new


PASSED = {
    "a small file": ("a.py", "print('hello')\n", "import sys\n"),
    "a comment that sounds lazy": ("a.py", "", functions([1]) + "# keep previous value\n"),
    "new bodies": ("a.py", functions(range(40)), functions(range(40), "yield from other.thing")),
    "a few removed": ("a.py", functions(range(40)), functions(range(30))),
    "reflowed": ("a.txt", notes(range(40)), notes(range(40)).replace("\n", " ")),
    "grown": ("a.txt", notes(range(40)), notes(range(400))),
}


@pytest.mark.parametrize(("path", "old", "new"), PASSED.values(), ids=PASSED)
def test_an_ordinary_rewrite_needs_no_approval(call, root, path, old, new):
    (root / path).write_text(old)
    call("write_file", path=path, content=new)
    assert ((root / path).read_text(), call.asked) == (new, [])


def test_an_approval_does_not_cover_what_the_user_saves_meanwhile(call, root):
    (root / "a.py").write_text(functions(range(40)))
    call.answer = lambda approval: (root / "a.py").write_text("mine") > 0
    assert call("write_file", path="a.py", content="pass\n").status == "failed"
    assert (root / "a.py").read_text() == "mine"
