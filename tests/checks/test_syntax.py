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
    ("a.py", "from __future__ import annotations\ndef f(a: List[int]) -> Set: ...\n"),
    ("a.py", 'from compat import Literal\ndef f(a: Literal["auto"]): ...\n'),
    ("a.py", "import sys\nPY2 = sys.version_info[0] == 2\nif PY2:\n    text = unicode\n"),
    ("a.py", "try:\n    import a\nexcept ImportError:\n    a = get_ident\n"),
    ("a.pyi", "a: generic\n"),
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
    ("a.html", "<main><router-outlet /><MyCard :a='b' /></main>"),
    ("a.html", '<p v-if="a" id="x">A</p><p v-else id="x">B</p>'),
    ("a.html", "<!doctype html><html><body><p>No end tags"),
    ("a.html", "<script>const rows = <%- JSON.stringify(rows) %>;</script>"),
    ("a.html", "{{#if a}}<div class=a>{{else}}<div>{{/if}}</div><style>a{top:{{ t(1) }}}</style>"),
    ("a.js", "const row = a ? <td title='a & b'>Tom & Jerry</td> : <></>;"),
    ("a.jsx", "export const App = ({ a }) => <ul>{a.map((b) => <li {...b} />)}</ul>;"),
    ("a.js", "@element('a-b')\nexport class A { @state() accessor n = 0; }"),
    ("a.js", "export @element class A {}"),
    ("a.js", "// @flow\nfunction f(a: ?number): string { return `${a}`; }"),
    ("a.cjs", "if (require.main !== module) return;"),
    ("a.css", "a { *zoom: 1; _height: 1px; width: calc(2*var(--a)); & * b { top: 0 } }"),
    ("a.py", "print(injected)  # noqa: F821\n"),
    ("a.py", "get_ipython()  # type: ignore[name-defined]\n"),
    ("a.py", "globals().update(made=1)\nprint(made)\n"),
    ("a.py", "# ruff: noqa: F821\nprint(injected)\n"),
    ("a.py", 'type A[T] = list[T]\ndef f[U](a: U):\n    return f"{a["k"]}", t"{a}"\n'),
    ("a.py", "try:\n    pass\nexcept PythonFinalizationError:\n    pass\n"),
    ("a.pyi", "def f() -> Later: ...\nclass Later: ...\n"),
    ("a.ts", "export type * from './a';\nconst a = <T,>(b: T) => <number>b satisfies unknown;"),
    ("a.ts", "class A { constructor(@Inject() private b: B) {} }\nenum C { D }"),
    ("a.ts", "const wrong: number = 'a type error is not found';"),
    ("a.d.ts", "export const a: number;\nexport function f(): void;"),
    ("a.tsx", "export const A = ({ b }: { b: string }) => <p>{b as string}</p>;"),
    ("a.jsonc", '/* a */ {"url": "http://a", // b\n "c": [1,],}'),
    ("a.jsonl", '{"a": 1}\n\n[2]\n'),
    ("site.webmanifest", '{"name": "A"}'),
    ("pyproject.toml", '[project]\nname = "a"\ndependencies = ["b",]\n'),
    ("a.yaml", "a: &x !Ref b\nc: *x\n---\nd:\t${{ e }}\nf: !!python/name:os.system\n"),
    ("a.yml", "{{- if .Values.a }}\nb: {{ .Values.b }}-c\n{{- end }}\n"),
    ("a.svg", '<?xml version="1.0" encoding="ISO-8859-1"?>\n<svg><use xlink:href="#é"/></svg>'),
]

BAD = [
    ("a.py", "def f(a: List[int]): ...\n", 1, "`List` is not defined"),
    ("a.py", "from __future__ import annotations\ndef f(a: A = b): ...\n", 2, "`b` is not defined"),
    ("a.py", "if input():\n    raw_input()\n", 2, "`raw_input` is not defined"),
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
    ("a.js", "const a = 1;\nconst a = 2;", 2, "already been declared"),
    ("a.js", "function f() {\n  g();\n\n", 2, "never closed"),
    ("a.js", "<script>\nlet a;\n</script>", 1, "<script>"),
    ("a.html", '<section>\n<div class="card">\n</section>', 2, '<div class="card"> is never'),
    ("a.html", "<section>\n</div>\n</section>", 2, "</div> has no opening"),
    ("a.html", "<section></section>\n</body>", 2, "</body> has no opening"),
    ("a.html", "<html></html>\n\nHere is <b>your page", 3, "Nothing may follow"),
    ("a.html", "<html><body>\n<body></html>", 2, "second <body>"),
    ("a.html", "<html><body>\n<div>Cut short", 2, "<div> is never closed"),
    ("a.html", "<p>\n<style>\na { top: 0 }", 2, "<style> is never closed"),
    ("a.html", "<script>\nconst a = 1;\nlet a;</script>", 3, "declared twice"),
    ("a.js", "function f() {\n  await g();\n}", 2, "await g()"),
    ("a.js", "const a = <p>Fine</p>;\nconst b = <p>Open</b>;", 2, "closing tag for <p>"),
    ("a.js", "let a;\nlet b: number = 1;", 2, "let b: number"),
    ("a.ts", "let a: number;\nlet b: = 1;", 2, "let b: = 1"),
    ("a.ts", "f(() => {" * 50 + "\nlet deep: ;\n" + "})" * 50, 2, "let deep"),
    ("a.ts", "interface A {\n  b: string;\n", 2, "ends too early"),
    ("a.tsx", "const a: B = 1;\nconst c = <p>{a</p>;", 2, "{a</p>"),
    ("a.py", "type A = int\n\n\ndef f(:\n    pass\n", 4, "def f(:"),
    ("a.py", 'type A = int\nprint({"b": "c"}, B)\n', 2, "`B` is not defined"),
    ("a.py", "a = (1,\nb = 2\n\n\nprint(b)\n", 1, "never closed"),
    ("a.py", "a = 1\nprint 'a'\n", 2, "Missing parentheses"),
    ("package.json", '{\n// note\n"a": 1}', 2, "// note"),
    ("tsconfig.json", '{ // note\n"a": 1\n"b": 2}', 3, '"b": 2'),
    ("a.jsonl", '{"a": 1}\n{"a": }\n', 2, '{"a": }'),
    ("site.webmanifest", '{\n"name": "A"\n"b": 1}', 3, "Invalid JSON"),
    ("pyproject.toml", '[project]\nname = "a\n', 2, "Invalid TOML"),
    ("pyproject.toml", "[a]\n[a]\n", 2, "twice"),
    ("a.yaml", "a:\n  b: 1\n c: 2\n", 3, "c: 2"),
    ("a.yml", 'a: ${{ b }}\nc: "open\nd: 1\ne: 2\n', 2, '"open'),
    ("a.svg", "<svg>\n<g></svg>", 2, "mismatched tag"),
    ("a.xml", "<a>\n<b/>\n", 2, "never closed"),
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


@pytest.mark.parametrize(
    "text",
    ['def f(a: "Foo"): pass', "from __future__ import annotations\ndef f(a: Foo): pass"],
)
def test_a_name_that_is_never_looked_up_raises_no_alarm_beside_newer_syntax(text):
    assert check_syntax("a.py", f'{text}\nx = t"a"\n') == []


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


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.json", "a.css", "a.ts", "a.yml"])
def test_absurd_nesting_is_a_problem_not_a_crash(path):
    assert len(check_syntax(path, "[" * 50_000)) == 1


def test_the_list_of_problems_is_short():
    assert len(check_syntax("a.html", "</div>\n" * 500)) == MAX_PROBLEMS


def test_damaged_text_never_crashes_a_parser():
    chance = random.Random(1)
    for path, text, *_ in (GOOD + BAD) * 4:
        start = chance.randrange(len(text))
        junk = chance.choice(["", "\0", "<![x", "\\", "'", "}", "(", "\ud83e", "<!--", "@"])
        damaged = text[:start] + junk + text[start + chance.randrange(9) :]
        for problem in check_syntax(path, damaged):
            assert 1 <= (problem.line or 1) <= damaged.count("\n") + 1


def test_this_projects_own_sources_raise_no_alarm():
    root = Path(__file__).parents[2]
    files = [*root.glob("webide/checks/**/*.py"), *root.glob("static/css/*.css")]
    files += [*root.glob("*.toml"), *root.glob("*.json"), *root.glob("static/js/**/*.ts")]
    files += root.glob("static/js/**/*.js")
    assert files
    assert [p for f in files for p in check_syntax(f.name, f.read_text(encoding="utf-8"))] == []
