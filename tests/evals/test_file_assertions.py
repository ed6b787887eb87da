import pytest

OLD = "a = 1\nb = 2\nc = 3\n"
NEW = "a = 1\nb = 5\nc = 3\n"
SWAP = {"only_replaced": {"old": "b = 2", "new": "b = 5"}}
DOCUMENT = "# Guide\n## Soil\n### Soil\nGood soil holds water well.\n## Pests\n"
GROUP = [{"contains": "a"}, {"contains": "b"}, {"contains": "z"}]


@pytest.mark.parametrize(
    ("assertion", "good", "bad"),
    [
        ({"exists": "m.py"}, NEW, "\n"),
        ({"parses": "m.py"}, NEW, "a = (\n"),
        ({"contains": ["a", "5"]}, NEW, OLD),
        ({"not_contains": "2"}, NEW, OLD),
        ({"matches": r"^\w =", "count": 3}, NEW, NEW * 2),
        ({"matches": r"^\w =", "min": 4}, NEW * 2, NEW),
        ({"unchanged": "m.py"}, OLD, OLD.replace("\n", "\r\n")),
        ({"only_lines_changed": 2}, NEW, NEW.replace("3", "4")),
        ({"only_lines_changed": "^a"}, OLD.replace("b", "x = 0\nb"), OLD + "x = 0\n"),
        ({"only_lines_changed": 2}, NEW, OLD),
        (SWAP, NEW, NEW.rstrip()),
        (SWAP, NEW, OLD),
        ({"python": "import m; assert m.b == 5"}, NEW, OLD),
        ({"python": "import m; assert m.b == 5"}, NEW, "raise SystemExit(0)"),
        ({"command": "python m.py"}, NEW, "1 / 0"),
        ({"at_least": 2, "of": GROUP}, NEW, "a"),
        ({"headings": ["soil", "pests"]}, DOCUMENT, DOCUMENT + "## Soil\n"),
        ({"headings": ["soil", "pests"]}, DOCUMENT, DOCUMENT.replace("## Pests", "Pests")),
        ({"repeated_sentences_below": 0.1}, DOCUMENT, DOCUMENT * 2),
        ({"no_filler": True}, DOCUMENT, DOCUMENT + "Lorem ipsum"),
        ({"no_filler": True}, "Merge feature 1 first.", "### Feature 1\n"),
        (
            {"closed_document": True},
            '<html><body>Hi<script>"</html>"</script></body></html>\n',
            "<html><body>Hi</body></html></html>",
        ),
        ({"closed_document": True}, "<body>Hi</html>", "<body>Hi</html><p>"),
        ({"closed_document": True}, "<body>Hi</html>", "<body><style>p {}</style></html>"),
    ],
)
def test_an_assertion_tells_a_good_file_from_a_bad_one(judge_on, assertion, good, bad):
    assert judge_on("m.py", good, OLD)(assertion).verdict == "passed"
    assert judge_on("m.py", bad, OLD)(assertion).verdict == "failed"


@pytest.mark.parametrize(
    "assertion",
    [{"not_contains": "x", "file": "b.py"}, {"unchanged": "b.py"}, {"parses": "b.py"}],
)
def test_a_missing_file_never_passes(judge_on, assertion):
    check = judge_on("m.py", NEW)(assertion)
    assert (check.verdict, check.measured) == ("failed", "there is no b.py")


def test_a_program_that_never_ends_is_given_up(judge_on):
    check = judge_on("m.py", "while True: pass")({"python": "import m", "timeout": 0.2})
    assert (check.verdict, check.measured) == ("failed", "not finished after 0.2 s")
