import pytest

from tests.support.trees import everything_in
from webide.core.errors import WebideError
from webide.tools.registry import TOOLS


@pytest.fixture(autouse=True)
def files(root):
    (root / "src").mkdir()
    (root / "src/a.py").write_bytes(b"import util\r\nutility = util.f(1) + util.f(22)\r\n")
    (root / "src/b.js").write_bytes("// crème util\n".encode("cp1252"))
    (root / ".env").write_text("util=hunter2\n")
    (root / "notes.txt").symlink_to(".env")


def test_a_literal_replace_takes_whole_names_and_keeps_every_other_byte(call, root):
    outcome = call("replace_in_files", old="util", new="$1\\n")
    assert outcome.summary == 'Replaced "util" 4 times in 2 files. Files of secrets are left out.'
    expected = b"import $1\\n\r\nutility = $1\\n.f(1) + $1\\n.f(22)\r\n"
    assert (root / "src/a.py").read_bytes() == expected
    assert (root / "src/b.js").read_bytes() == b"// cr\xe8me $1\\n\n"
    assert (root / ".env").read_text() == "util=hunter2\n"


def test_a_number_is_not_part_of_a_longer_one(call, root):
    (root / "rates.py").write_text("A = 2.5\nB = 1.2\nC = 2\n# It is 2.\n")
    call("replace_in_files", old="2", new="3", files="rates.py")
    assert (root / "rates.py").read_text() == "A = 2.5\nB = 1.2\nC = 3\n# It is 3.\n"


def test_a_regular_expression_replaces_with_its_groups_in_the_files_named(call, root):
    outcome = call("replace_in_files", old=r"f\((\d+)\)", new="g[$1]", regex=True, files="*.py")
    assert outcome.detail == "src/a.py: 2"
    assert "util.g[1] + util.g[22]" in (root / "src/a.py").read_text()


def test_a_file_that_cannot_be_written_fails_the_call_and_is_named(call, root):
    (root / "src/b.js").write_text("/* crème util */\n")
    (root / "src/a.py").write_text("# coding: ascii\nutil\n")
    outcome = call("replace_in_files", old="util", new="東")
    assert outcome.status == "failed" and "1 time in 1 file" in outcome.summary
    assert "src/a.py" in outcome.detail.splitlines()[0]


def test_grep_gives_each_line_once_and_none_of_a_secret(call):
    outcome = call("grep", pattern=r"util\b|hunter")
    assert [row.partition(": ")[0] for row in outcome.detail.splitlines()] == [
        *("src/a.py:1", "src/a.py:2", "src/b.js:1")
    ]
    assert call("grep", pattern="UTIL").summary.startswith("Found 0 lines")
    assert call("grep", pattern="(?i)UTIL", files="src/**/*.{js,ts}").detail.count(":") == 2
    assert call("find_files", glob="*.py,.env").detail == ".env\nsrc/a.py"


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("grep", {"pattern": "("}, "not a valid regular expression"),
        ("grep", {"pattern": "(a|aa)+$", "files": "long.txt"}, "took too long on long.txt"),
        ("grep", {"pattern": "(a{999}){999}"}, "repeats more than"),
        ("find_files", {"glob": "[a"}, "not a valid file filter"),
        ("replace_in_files", {"old": "hunter2", "new": "x"}, "secrets are left out"),
        ("replace_in_files", {"old": "uti", "new": "x"}, "part of a longer name"),
        ("replace_in_files", {"old": "(u)", "new": r"\1", "regex": True}, "as $1"),
        ("replace_in_files", {"old": ".+", "new": "", "regex": True}, "would vanish"),
        ("move_file", {"path": "src/a.py", "to": "src/b.js"}, "already exists"),
        ("move_file", {"path": "src/a.py", "to": "src"}, "already there"),
        ("move_file", {"path": "src", "to": "src/in"}, "into itself"),
        ("move_file", {"path": "src/a.py", "to": "../a.py"}, "outside the project"),
        ("move_file", {"path": "src/a.py", "to": ".git/hooks/x"}, "inside .git"),
        ("move_file", {"path": ".env", "to": "settings.txt"}, "holds secrets"),
        ("delete_file", {"path": "."}, "project folder itself"),
        ("delete_file", {"path": "a.py"}, "Nearest: src/a.py"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(call, root, name, arguments, cause):
    (root / "long.txt").write_text("a" * 500 + "!")
    before = everything_in(root)
    outcome = call(name, **arguments)
    assert outcome.status == "failed" and cause in outcome.summary
    assert everything_in(root) == before


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("move_file to do.txt -> `done/to do.txt`", ["to do.txt", "done/to do.txt"]),
        ('move_file "a -> b" -> c', ["a -> b", "c"]),
        ("move_file a.py b.py", ["a.py", "b.py"]),
        ("move_file to do.txt done.txt", None),
        (r'replace_in_files "say \"a\"" `b\n` *.py *.js', ['say "a"', r"b\n", "*.py,*.js", False]),
        (r'replace_in_files /a (\d)\/[/]/i "$1"', [r"(?i)a (\d)\/[/]", "$1", "", True]),
        ('replace_in_files "a" ""', ["a", "", "", False]),
        ("replace_in_files old name new", None),
        ('replace_in_files "a" -> "b"', None),
        ('replace_in_files "a" with "b"', None),
        (r'replace_in_files "\d" "b"', None),
        ('replace_in_files "a "b"', None),
        (r"grep /def \w+/ src/", [r"def \w+", "src/"]),
        (r'grep "\bdef \w+"', [r"\bdef \w+", ""]),
        ("grep def total", None),
        ("grep -rn total .", None),
    ],
)
def test_a_line_is_read_as_meant_or_refused(line, values):
    name, _, text = line.partition(" ")
    if values:
        assert list(TOOLS[name].syntax.parse(text).values()) == values
    else:
        with pytest.raises(WebideError):
            TOOLS[name].syntax.parse(text)


@pytest.mark.parametrize(("path", "to"), [(".env", ".aws"), (".docker", "d"), (".ssh", "a.key")])
def test_no_move_takes_the_guard_off_a_file_of_secrets(call, root, path, to):
    (root / ".gitignore").write_text(".docker/\n.ssh/\n")
    for folder in (".docker", ".ssh"):
        (root / folder).mkdir()
        (root / folder / "config.json").write_text("hunter2")
    assert "would not be guarded" in call("move_file", path=path, to=to).summary


def test_brackets_in_a_name_and_empty_lines_are_found(call, root):
    (root / "src/[id]").mkdir()
    (root / "src/[id]/page.tsx").write_text("a\n\nb\n")
    assert call("find_files", glob="src/[id]/*").detail == "src/[id]/page.tsx"
    assert call("grep", pattern="^$", files="src/[id]/page.tsx").detail == "src/[id]/page.tsx:2: "
