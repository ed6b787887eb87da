import re

import pytest

MODULE = "".join(f"def step_{n}():\n    return {n}\n\n" for n in range(300))


def test_a_file_is_shown_without_line_numbers(call, root):
    (root / "a").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\nthree")
    outcome = call("read_file", path="a")
    assert outcome.for_model == "Read a, lines 1-3 of 3.\none\ntwo\nthree"
    assert outcome.view.hash == call.workspace.current_hash("a")
    part = call("read_file", path="a", start_line=2, end_line=2)
    assert (part.detail, part.view.first_line, part.view.last_line) == ("two\n", 2, 2)


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"path": "cart.py"}, "There is no file cart.py. Nearest: src/cart.py"),
        ({"path": "src"}, "src is a folder"),
        ({"path": "../x"}, "outside the project"),
        ({"path": "b.txt", "start_line": 9}, "ends at line 2"),
        ({"path": "b.txt", "start_line": 2, "end_line": 1}, "before start_line"),
    ],
)
def test_a_read_that_cannot_be_done_says_why(call, arguments, told):
    for path in ("src/cart.py", "b.txt"):
        call("write_file", path=path, content="1\n2\n")
    outcome = call("read_file", **arguments)
    assert outcome.status == "failed"
    assert told in outcome.summary


def test_a_long_file_gives_its_outline_and_can_be_read_to_the_end(call, root):
    (root / "a.py").write_text(MODULE)
    outcome = call("read_file", path="a.py")
    shown_outline, text = outcome.detail.split("First lines:\n")
    entries = re.findall(r"line (\d+): step_(\d+)", shown_outline)
    assert all(int(line) == 3 * int(n) + 1 for line, n in entries)
    assert int(entries[-1][1]) > 250
    while way_on := re.search(r"start_line (\d+)", outcome.summary):
        outcome = call("read_file", path="a.py", start_line=int(way_on[1]))
        text += outcome.detail
    assert text == MODULE


def test_one_value_is_found_and_changed_in_a_file_ten_times_the_room(call, root):
    (root / "a.py").write_bytes(MODULE.encode())
    assert call("search", query="def step_217").detail == "a.py:652: def step_217():"
    old = call("read_file", path="a.py", start_line=652, end_line=653).detail
    call("edit_file", path="a.py", old=old, new=old.replace("n 217", "n 0"))
    assert (root / "a.py").read_bytes() == MODULE.replace("return 217", "return 0").encode()


@pytest.mark.parametrize("path", ["a.txt", "a.md"])
def test_a_line_too_long_to_show_can_still_be_read(call, root, path):
    line = "".join(f"word{n} " for n in range(2000))
    (root / path).write_text(f"{line}\n\n# Title\n")
    outcome = call("read_file", path=path, start_line=1)
    assert outcome.detail.startswith("word0 ") and outcome.detail.endswith("word1999 ")
    kept = re.search(r"Read (\S+) for", outcome.summary)[1]
    assert call.workspace.read(kept).text.replace("\n", "") == line
    assert call.workspace.walk(10) == [path]


def test_a_folder_is_listed_as_far_as_it_fits(call, root):
    assert call("list_directory").summary == "The project folder is empty."
    (root / "src").mkdir()
    for n in range(300):
        (root / f"src/file{n:03}.txt").touch()
    assert call("list_directory", path=".").detail == "src/"
    listed = call("list_directory", path="src")
    shown = listed.detail.split("\n")
    assert shown == [f"src/file{n:03}.txt" for n in range(len(shown))]
    assert listed.summary == f"src/ has 300 files and 0 folders. The first {len(shown)}:"
    assert "Nearest: src." in call("list_directory", path="source").summary


def test_search_finds_names_and_lines_in_any_case_and_encoding(call, root):
    (root / "node_modules").mkdir()
    (root / "node_modules/a.js").write_text("crème", encoding="utf-8")
    (root / "crème.png").write_bytes(b"\x89PNG\0\0\0" + "crème".encode())
    (root / "menu.txt").write_bytes(b"tea=2\r\ncr\xe8me=4\r\n")
    (root / "wide.txt").write_bytes("  CRÈME (a.*b)".encode("utf-16"))
    found = call("search", query="Crème").detail
    assert found == "crème.png\nmenu.txt:2: crème=4\nwide.txt:1: CRÈME (a.*b)"
    assert call("search", query="(a.*").summary == 'Found 1 match for "(a.*".'
    assert call("search", query="coffee").for_model == 'No matches for "coffee".'


def test_search_falls_back_to_the_lines_with_most_words_and_says_so(call, root):
    (root / "a.py").write_text("rate = 1\nthis = 2\nTAX_RATE = 3\n")
    outcome = call("search", query="where is tax rate")
    assert outcome.summary.startswith("No exact match")
    assert outcome.detail == "a.py:3: TAX_RATE = 3\na.py:1: rate = 1"


def test_search_shows_the_part_of_a_long_line_that_matched(call, root):
    (root / "a.js").write_text("x" * 100_000 + "needle" + "y" * 100_000)
    assert re.fullmatch(r"a\.js:1: …x+needley+…", call("search", query="needle").detail)
