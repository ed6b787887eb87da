from collections import Counter

import pytest

from tests.support.scripted import ScriptedBackend
from webide.core.errors import WebideError
from webide.evals.suite_loader import load_suite

CASE = "name: a, turns: hi, expect: {status: done}"


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (f"{CASE}, windw: 1", "cases.0.windw: Extra inputs"),
        (f"{CASE}, window: 5", "cases.0.window: Input should be greater"),
        (f"{CASE}, project: x", "cases.0.project: there is no project x"),
        (f"{CASE}, name: b", "line 3: the key name is given twice"),
        (f"{CASE}, files: {{../x: a}}", "../x is outside the project"),
        (f"{CASE}, files: {{x: {{repeat: ab, count: 99999999}}}}", "makes more than"),
        (f"{CASE}}}, {{{CASE}", "cases.1.name: another case is called a"),
        (
            "name: a, turns: [a, {edit: x, old: a, new: b}, b], bare: x, expect: {exists: x}",
            "cases.0: bare is one prompt",
        ),
        ("name: a, turns: [", "line 3"),
        ("name: a, turns: hi, expect: []", "cases.0.expect: "),
        ("name: a, turns: ' ', expect: {status: done}", "cases.0.turns: holds an empty message"),
        ("name: a, turns: hi, expect: {exist: x}", "cases.0.expect.0: needs exactly one of"),
        ("name: a, turns: hi, expect: {contains: x}", "cases.0.expect.0.file: Field required"),
        ("name: a, turns: hi, expect: {matches: '(', file: x}", "matches: not a regular"),
        ("name: a, turns: hi, expect: {first_action: write}", "write is not one of"),
        ("name: a, turns: hi, expect: {status: done, xfail: {m: flaky}}", "xfail.m: say what"),
    ],
)
def test_a_fault_is_named_with_its_file_and_field(tmp_path, case, message):
    (tmp_path / "bad.yaml").write_text(f"version: 1\ncases:\n  [{{{case}}}]")
    with pytest.raises(WebideError) as raised:
        load_suite(str(tmp_path))
    assert "bad.yaml: " in str(raised.value)
    assert message in str(raised.value)


def test_an_empty_folder_and_an_unknown_suite_are_refused(tmp_path):
    with pytest.raises(WebideError, match="holds no cases"):
        load_suite(str(tmp_path))
    with pytest.raises(WebideError, match="edits, everyday, followups, jobs, large, memory"):
        load_suite(str(tmp_path / "nothing"))


def test_projects_are_shared_between_files_and_seed_files_can_be_generated(tmp_path):
    shared = "\ufeffversion: 1\r\nprojects: {p: {a.txt: crème, b.txt: old}}\r\n"
    (tmp_path / "shared.yml").write_bytes(shared.encode())
    files = "{b.txt: ['<', {repeat: '{n},', count: 3, start: 7}, '>']}"
    (tmp_path / "a.yaml").write_text(f"version: 1\ncases: [{{{CASE}, project: p, files: {files}}}]")
    (case,) = load_suite(str(tmp_path))
    assert case.seed_texts() == {"a.txt": "crème", "b.txt": "<7,8,9,>"}


def test_the_built_in_suites_are_as_documented():
    everyday, edits, large = map(load_suite, ("everyday", "edits", "large"))
    assert list(Counter(case.name.split("-")[0] for case in everyday).values()) == [5] * 6
    assert all(case.only_first_action and case.window == 2048 for case in everyday)
    assert (len(edits), len(large)) == (10, 5)
    (text,) = edits[-1].seed_texts().values()
    assert ScriptedBackend([]).count_text(text) >= 10 * edits[-1].window
