"""A project's Python tests, run on candidates in the sandbox."""

import subprocess
import sys
import venv
from threading import Event, Timer

import pytest

from tests.support.sandboxes import holding, write
from webide.checks.tests.bench import TestBench, has_tests, is_test_file
from webide.checks.tests.failures import MAX_MESSAGE, NEVER_ENDS
from webide.core.errors import Cancelled
from webide.processes import sandbox

CALC = '''\
def add(a, b):
    """
    >>> add(1, 2)
    3
    """
    return a - b


def half(a):
    return a / 2
'''
MENDED = CALC.replace("a - b", "a + b")
TEST_ADD = "from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n"


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "my project é", {"calc.py": CALC})


@pytest.fixture
def bench(root):
    with TestBench(root, Event()) as bench:
        yield bench


@pytest.fixture(params=[*sandbox.KINDS, None])
def each_kind(request, monkeypatch):
    kind = holding(request.param)
    monkeypatch.setattr(sandbox, "kind", lambda: kind)


def statuses(run):
    assert not run.not_run
    return {id.rpartition("::")[2]: result.status for id, result in run.results.items()}


def test_editable_packages_and_sqlite_run_against_the_copy(each_kind, bench, root, tmp_path):
    """The environment has no pytest, and two editable installs: a path, and a finder."""
    venv.create(root / ".venv", symlinks=True)
    finder = f"""if True:
        import importlib.util, sys
        MAPPING = {{"till": {str(root / "odd/place")!r}}}
        class Finder:
            def find_spec(name, path=None, target=None):
                if name in MAPPING:
                    file = MAPPING[name] + "/__init__.py"
                    return importlib.util.spec_from_file_location(name, file)
        sys.meta_path.append(Finder)
    """
    installed = {
        "shop.pth": "import sys; sys.path.append(%a)" % str(root / "src"),  # noqa: UP031
        "till.pth": "import __editable___till_finder",
        "__editable___till_finder.py": finder,
        "sibling.pth": str(write(tmp_path / "sibling", {"tax.py": "RATE = 2"})),
    }
    write(next(root.glob(".venv/lib/*/site-packages")), installed)
    test = """if True:
        import shop, sqlite3, subprocess, sys, tax, till
        def test_shop():
            assert shop.PRICE * tax.RATE == 4
        def test_till():
            assert till.OPEN
        def test_sqlite():
            with sqlite3.connect("shop.db") as db:
                db.execute("pragma journal_mode=wal")
                db.execute("create table sales as select ?", [shop.PRICE])
            assert db.execute("select * from sales").fetchall() == [(2,)]
        def test_child():
            subprocess.check_call([sys.executable, "-c", "import shop; assert shop.PRICE == 2"])
    """
    write(root, {"src/shop/__init__.py": "PRICE = 1", "odd/place/__init__.py": "OPEN = 0"})
    write(root, {"tests/test_shop.py": test})
    names = ["test_shop", "test_till", "test_sqlite", "test_child"]
    assert statuses(bench.run({})) == dict.fromkeys(names, "failed")
    run = bench.run({"src/shop/__init__.py": "PRICE = 2", "odd/place/__init__.py": "OPEN = 1"})
    assert statuses(run) == dict.fromkeys(names, "passed")
    assert run.loaded == {"src/shop/__init__.py", "odd/place/__init__.py", "tests/test_shop.py"}
    assert not [*root.glob("shop.db*"), *root.glob("src/**/__pycache__")]
    assert bench.run_python({}, "import flask").exit_code, "webide lends pytest and nothing else"


@pytest.mark.parametrize("each_kind", sandbox.KINDS or [None], indirect=True)
def test_a_project_with_no_environment(each_kind, bench, root):
    write(root, {"test_calc.py": TEST_ADD})
    assert statuses(bench.run({"calc.py": MENDED})) == {"test_add": "passed"}
    code = "import calc; print(calc.add(int(input()), 3))"
    assert bench.run_python({"calc.py": MENDED}, code, stdin="2").stdout == "5\n"
    assert bench.run_python({}, code, stdin="2").stdout == "-1\n"


def test_each_result_has_its_message_frames_and_lines(bench, root, monkeypatch):
    monkeypatch.setenv("PATH", f"{sys.prefix}/bin")
    tests = """\
import subprocess, sys, unittest, pytest
from calc import add, half

def test_raises():
    half("x" * 5000)
@pytest.mark.timeout(5)
def test_long():
    assert [add(n, 1) for n in range(500)] == list(range(1, 501))
def test_child():
    subprocess.check_call([sys.executable, "-c", "import calc; calc.half(1)"])
@pytest.mark.skip("later")
def test_skipped(): ...
class Cases(unittest.TestCase):
    def test_subtests(self):
        for n in (1, 0):
            with self.subTest(n):
                self.assertEqual(add(1, n), 1 + n)
"""
    options = """[pytest]
addopts = -x -n auto --cov calc --cov-report=xml --strict-config --strict-markers
filterwarnings = error
timeout = 5
"""
    write(root, {"test_calc.py": TEST_ADD, "tests.py": tests, "pytest.ini": options})
    write(root, {"test_script.py": "import calc\nassert calc.half(2) == 1\n"})
    run = bench.run({}, doctests=["calc.py"], trace=True)
    assert run.complete and statuses(run) == {
        **dict.fromkeys(["calc.add", "test_add", "test_raises", "test_long"], "failed"),
        **{"test_subtests": "failed", "test_skipped": "skipped"},
        **dict.fromkeys(["test_child", "test_script.py"], "passed"),
    }
    found = {id.rpartition("::")[2]: result for id, result in run.results.items()}
    assert found["test_add"].message.startswith(
        "test_calc.py:4: assert add(2, 3) == 5\nAssertionError: assert -1 == 5"
    )
    assert found["calc.add"].message == ">>> add(1, 2)\nExpected: 3\nGot: -1"
    assert found["calc.add"].frames == (("calc.py", 3),)
    assert found["test_raises"].frames == (("tests.py", 5), ("calc.py", 10))
    assert "calc.py:10: return a / 2\nTypeError" in found["test_raises"].message
    assert "0 != 2" in found["test_subtests"].message
    assert all(len(each.message) <= MAX_MESSAGE for each in found.values())
    assert found["test_add"].lines == {"test_calc.py": {4}, "calc.py": {6}}
    assert found["test_child"].lines["calc.py"] == found["test_script.py"].lines["calc.py"] == {10}
    assert run.import_lines["calc.py"] == {1, 9}

    only = ["calc.py::calc.add", "tests.py::Cases::test_subtests", "test_calc.py", "gone.py::test"]
    assert statuses(bench.run({"calc.py": MENDED}, only=only)) == dict.fromkeys(
        ["calc.add", "test_subtests", "test_add"], "passed"
    )


def test_a_test_that_never_ends_or_ends_the_process_fails_alone(bench, root):
    tests = """\
import ctypes, os, calc
def test_loop():
    calc.spin()
def test_exit():
    os._exit(0)
def test_crash():
    ctypes.string_at(0)
def test_loop_in_c():
    sum(iter(int, 1))
def test_fine(): ...
"""
    write(
        root, {"test_calc.py": tests, "test_quits.py": "import sys\nsys.exit(0)\ndef test(): ..."}
    )
    write(root, {"calc.py": "def spin():\n    while True: pass\n"})
    run = bench.run({}, patience=0.4)
    assert run.complete and [id for id, s in statuses(run).items() if s != "failed"] == [
        "test_fine"
    ]
    loop, exits, crash, in_c = (
        run.results[f"test_calc.py::test_{name}"] for name in ("loop", "exit", "crash", "loop_in_c")
    )
    assert loop.message.endswith(NEVER_ENDS) and loop.frames[-1] == ("calc.py", 2)
    assert in_c.message.endswith(NEVER_ENDS) and in_c.frames == (("test_calc.py", 9),)
    assert "exit code 0" in exits.message and "Segmentation fault" in crash.message
    assert run.results["test_quits.py"].frames == (("test_quits.py", 2),)


@pytest.mark.parametrize(
    ("overlay", "id", "frame", "words"),
    [
        ({"calc.py": "def add(a, b)\n"}, "test_calc.py", ("calc.py", 1), "SyntaxError"),
        ({"calc.py": "import invented\n"}, "test_calc.py", ("calc.py", 1), "No module named"),
        ({"calc.py": None}, "test_calc.py", ("test_calc.py", 1), "No module named 'calc'"),
        ({"conftest.py": "\n1 / 0"}, "conftest.py", ("conftest.py", 2), "ZeroDivisionError"),
    ],
)
def test_code_that_cannot_be_loaded_is_a_failure(bench, root, overlay, id, frame, words):
    write(root, {"test_calc.py": TEST_ADD})
    [result] = bench.run(overlay).results.values()
    assert (result.id, result.status, result.frames[-1]) == (id, "failed", frame)
    assert words in result.message and str(root) not in result.message


def test_what_the_sandbox_lacks_is_no_failure(bench, root):
    tests = """\
import os, socket
def test_secret():
    open(".env")
def test_variable():
    os.environ["DATABASE_URL"]
def test_server():
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        socket.create_connection(nobody.getsockname())
"""
    write(root, {"test_a.py": "import absent_lib\ndef test(): ...", "test_b.py": tests, ".env": ""})
    run = bench.run({})
    assert (
        run.not_run
        == "test_a.py could not be run here: it needs absent_lib, which is not installed."
    )
    needs = ["absent_lib", ".env, a file of secrets", "DATABASE_URL", "another server"]
    for result, need in zip(run.results.values(), needs, strict=True):
        assert result.status == "skipped" and result.unavailable and need in result.message


def test_a_shared_pythons_plug_ins_load_only_when_a_test_needs_one(bench, root, monkeypatch):
    monkeypatch.setenv("PATH", f"{sys.prefix}/bin")
    plain = "def test(request):\n    assert not request.config.pluginmanager.hasplugin('xdist')"
    assert statuses(bench.run({"test_a.py": plain})) == {"test": "passed"}
    assert statuses(bench.run({"test_a.py": "def test(worker_id): ..."})) == {"test": "passed"}


def test_time_and_stop_end_a_run(root):
    write(root, {"test_slow.py": "import time\ndef test():\n    time.sleep(60)"})
    cancel = Event()
    with TestBench(root, cancel) as bench:
        run = bench.run({}, seconds=0.3, patience=60)
        assert run.not_run and not run.complete
        assert bench.run_python({}, "while True: pass", seconds=0.2).timed_out
        Timer(0.2, cancel.set).start()
        with pytest.raises(Cancelled):
            bench.run({}, patience=60)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"tests/test_calc.py": TEST_ADD}, True),
        ({"app/tests.py": "class A(TestCase): ..."}, True),
        ({"test.py": "print('a scrap')", "conftest.py": "", "venv/test_x.py": TEST_ADD}, False),
        ({"package.json": '{"scripts": {"test": "mocha"}}'}, True),
        ({"web/package.json": '\ufeff{"scripts": {"test": "vitest"}}'}, True),
        ({"package.json": '{"scripts": {"test": "echo Error: no test specified"}}'}, False),
        ({"package.json": '{"scripts": [', "a.test.js": ""}, False),
        ({"a.test.js": "import test from 'node:test'"}, True),
    ],
)
def test_tests_are_found_without_running_anything(root, monkeypatch, files, expected):
    monkeypatch.delattr(subprocess.Popen, "_execute_child")
    assert has_tests(write(root, files)) == expected


def test_what_counts_as_a_test_file():
    tests = ["test_a.py", "a_test.py", "conftest.py", "tests/data.json", "a.spec.tsx", "test.js"]
    others = ["contest.py", "testimonials.js", "latest.py", "src/app.py", "testimony.py"]
    assert list(filter(is_test_file, tests + others)) == tests
