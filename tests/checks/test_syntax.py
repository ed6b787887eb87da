import random
from pathlib import Path

import pytest

from webide.checks.syntax import MAX_PROBLEMS, check_syntax

PAGE = """<!DOCTYPE html>
<html lang="en">
<head><title>a <b> c</title>
<style>
  :root { --pair: a:b; }
  a { color: red; &:hover { color: blue } }
</style>
<script type="importmap">{"imports": {}}</script>
</head>
<body>
<ul><li>one<li>two</ul><p>text<br><img src="a.png" alt="">
<table><tr><td>1<td>2</tbody></table>
<svg><title>icon</title><path d="M0 0"/></svg>
<textarea><div></textarea>
<template><i id="x"></i></template><b id="x">AT&T</b>
<script type="text/template"><div {{{</script>
<script>
  const end = "</html>";
</script>
</body>
</html>
<!-- fine -->
"""

GOOD = [
    ("a.html", PAGE),
    ("a.html", '<section id="a"><h2>One part</h2></section>'),
    ("a.html", "<!doctype html><title>Terse</title><p>Valid"),
    ("a.html", '{% if a %}<div id="x">{% else %}<div id="x">{% endif %}</div>'),
    ("a.html", "<script>const rows = {{ rows|tojson }};</script>"),
    ("a.py", "import os\n\ndef f():\n    return g(os, __file__, '\\d')\n\ndef g(*a): ...\n"),
    ("a.py", "from os.path import *\nprint(join)\n"),
    ("a.json", '{"a": [1, 2.5, null, ' + "9" * 5000 + "]}"),
    ("tsconfig.app.json", '{ // comment\n "a": 1, }'),
    ("a.css", "@import url(a.css);\n@media (width < 5em) { a[b='}'] { aspect-ratio: 1 / 2 } }"),
    ("a.css", "@keyframes k { from { top: 0 } 50% { top: 1px } }\n@tailwind base;"),
    ("a.js", "import a from './a.json' with {type: 'json'};\nexport const b = await a?.b ?? 1n;"),
    ("a.js", "#!/usr/bin/env node\nclass A { #x = 1; static { this.y ||= /(?<a>x)/v; } }"),
    ("a.js", "with (Math) { var package = 010; }"),
    ("a.js", "export default function App() {\n  return (\n    <div />\n  );\n}"),
    ("notes.txt", "<div {{{"),
]

BAD = [
    ("a.py", "x = 1\ndef f(:\n", 2, "def f(:"),
    ("a.py", "def f():\npass\n", 2, "IndentationError"),
    ("a.py", "x = 1\nreturn x\n", 2, "outside function"),
    ("a.py", "def f():\n    return re.sub(re.I)\n", 2, "`re` is not defined"),
    ("a.json", '{\n"a": 1\n"b": 2}', 3, "Expecting ','"),
    ("a.json", "[NaN]", None, "NaN"),
    ("a.css", "a { top: 0 }\nb { top: 0;\ni { top: 0 }", 2, "closing `}`"),
    ("a.css", "a {\n color: rgb(0, 0, 0;\n}", 2, "closing `)`"),
    ("a.css", "a { top: 0 }\n/* open", 2, "closing `*/`"),
    ("a.css", "a { top: 0 }\n}\nb { top: 0 }", 2, "Stray `}`"),
    ("a.css", "a {\n color: red\n top: 0;\n}", 2, "Missing `;`"),
    ("a.css", "@media print { a {\n color red; } }", 2, "color red"),
    ("a.css", "// heading\na { top: 0 }", 1, "Stray `/`"),
    ("a.css", "a { top: 0 }\nThis styles the page.", 2, "Not a CSS rule"),
    ("a.js", "let a;\nfoo(;", 2, "foo(;"),
    ("a.js", "import a from './a.js';\n\nfoo(;", 3, "foo(;"),
    ("a.js", "const a = 1;\nconst a = 2;", 2, "declared twice"),
    ("a.js", "function f() {\n  g();\n\n", 2, "never closed"),
    ("a.js", "<script>\nlet a;\n</script>", 1, "<script>"),
    ("a.html", '<section>\n<div class="card">\n</section>', 2, '<div class="card"> is never'),
    ("a.html", "<section>\n</div>\n</section>", 2, "</div> has no opening"),
    ("a.html", "<section></section>\n</body>", 2, "</body> has no opening"),
    ("a.html", '<i id="a"></i>\n<b id="a"></b>', 2, "used twice"),
    ("a.html", "<html></html>\n\nHere is <b>your page", 3, "Nothing may follow"),
    ("a.html", "<html><body>\n<body></html>", 2, "second <body>"),
    ("a.html", "<html><body>\n<p>Cut short</p>", 2, "without </html>"),
    ("a.html", '<p>One</p>\n<a href="x', 2, "ends inside"),
    ("a.html", '<script src="a.js"/>', 1, "does not close itself"),
    ("a.html", "<p>\n<script>\nlet a = (", 2, "<script> is never closed"),
    ("a.html", "<script>\nimport a from './a.js';\n</script>", 2, 'type="module"'),
    ("a.html", PAGE.replace("const end =", "const end = ="), 18, "const end"),
    ("a.html", PAGE.replace("color: red;", "color red;"), 6, "color red"),
]


@pytest.mark.parametrize(("path", "text"), GOOD, ids=range(len(GOOD)))
def test_valid_files_raise_no_alarm(path, text):
    assert check_syntax(path, text) == []


@pytest.mark.parametrize(("path", "text", "line", "words"), BAD, ids=[case[3] for case in BAD])
def test_one_fault_is_one_problem_on_its_line(path, text, line, words):
    (problem,) = check_syntax(path, text)
    assert (problem.path, problem.line) == (path, line)
    assert words in problem.message
    assert problem.kind == ("undefined_name" if "not defined" in words else "syntax")


def test_bom_and_crlf_change_nothing():
    for path, text, *_ in GOOD + BAD:
        saved_on_windows = "\ufeff" + text.replace("\n", "\r\n")
        assert check_syntax(path, saved_on_windows) == check_syntax(path, text)


def test_nothing_is_executed(tmp_path):
    marker = tmp_path / "ran"
    assert check_syntax("a.py", f"open({str(marker)!r}, 'w')") == []
    assert not marker.exists()
    assert check_syntax("a.js", "throw new SyntaxError('ran')") == []
    assert check_syntax("a.js", "export {}; for (;;);") == []


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.json", "a.css"])
def test_absurd_nesting_is_a_problem_not_a_crash(path):
    assert len(check_syntax(path, "[" * 50_000)) == 1


def test_the_list_of_problems_is_short():
    assert len(check_syntax("a.html", "</div>\n" * 500)) == MAX_PROBLEMS


def test_damaged_text_never_crashes_a_parser():
    chance = random.Random(1)
    for path, text, *_ in (GOOD + BAD) * 8:
        start = chance.randrange(len(text))
        junk = chance.choice(["", "\0", "<![x", "\\", "'", "}", "(", "\ud83e", "<!--", "@"])
        damaged = text[:start] + junk + text[start + chance.randrange(9) :]
        for problem in check_syntax(path, damaged):
            assert 1 <= (problem.line or 1) <= damaged.count("\n") + 1


def test_this_projects_own_sources_raise_no_alarm():
    root = Path(__file__).parents[2]
    files = [*root.glob("webide/checks/**/*.py"), *root.glob("static/css/*.css")]
    files += root.glob("static/js/**/*.js")
    assert files
    assert [p for f in files for p in check_syntax(f.name, f.read_text(encoding="utf-8"))] == []
