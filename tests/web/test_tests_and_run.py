"""The routes behind the Tests panel, Run and the starters."""

import json
import os
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.sandboxes import holding, write
from tests.support.waiting import until
from webide.checks.syntax import check_syntax
from webide.files.starters import _package_name
from webide.processes import launcher, sandbox

PYTHON_TESTS = """import os, socket, pytest
from pathlib import Path

@pytest.fixture
def test_data(): ...

@pytest.mark.parametrize("n", [1, 2])
def test_even(n):
    assert n % 2 == 0

class TestOutside:
    def test_variable(self):
        assert os.environ["SHOP_KEY"] == "k"
    def test_secret(self):
        assert Path(".env").read_text() == "A=1"
    def test_database(self):
        socket.create_connection(("127.0.0.1", int(Path("port").read_text()))).close()
"""
TYPESCRIPT_TESTS = """describe("cart", () => {
  it.skip(`adds`, (): void => { /x/.test("no test"); });
  test.each([1])("case %i", () => {});
  test(`at ${price}`, () => {});
});
"""
FLASK_APP = "from flask import Flask\napp = Flask(__name__)\n"


@pytest.fixture
def call(server, fetch, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

    def call(route, **sent):
        """With arguments it posts."""
        headers = {"Authorization": f"Bearer {server.token}", "Origin": server.origin}
        method, body = ("POST", json.dumps(sent)) if sent else ("GET", None)
        return json.loads(fetch(f"{server.origin}/api/{route}", method, headers, body).body)

    return call


def statuses(call, *only, **options):
    assert call("tests/run", only=only, **options) == {}
    until(lambda: call("tests/results")["running"] is None)
    return {each["id"].split("::")[-1]: each["status"] for each in call("tests/results")["results"]}


def test_an_untrusted_folder_lists_its_tests_and_scripts_and_runs_nothing(call, site, stand_in):
    stand_in.trust.take_back(None)
    files = {"test_a.py": PYTHON_TESTS, "test_b.py": "def test_x(:", "app.py": FLASK_APP}
    files |= {"conftest.py": "open('ran', 'w')", "web/cart.test.ts": TYPESCRIPT_TESTS}
    files["web/package.json"] = '\ufeff{"scripts": {"test": "vitest"}}'
    write(site, files | {"old/package.json": '{"scripts": {"test": "mocha"}}'})
    assert {each["id"]: each["line"] for each in call("tests")["tests"]} == {
        "test_a.py::test_even": 8,
        "test_a.py::TestOutside::test_variable": 12,
        "test_a.py::TestOutside::test_secret": 14,
        "test_a.py::TestOutside::test_database": 16,
        "test_b.py": 1,
        "web/cart.test.ts::cart::adds": 2,
        "old/package.json::npm test": 1,
    }
    names = [each["name"] for each in call("run/scripts")["scripts"]]
    assert sorted(names) == ["Flask app: app.py", "old: test", "web: test"]
    refused = [call("tests/run", outside=outside) for outside in (False, True)]
    refused += [call("run/file", path="app.py"), call("run/script", name="web: test")]
    assert {each["error"]["code"] for each in refused} == {"untrusted"}
    assert stand_in.terminals.all() == [] and call("tests/results")["running"] is None


def test_what_the_sandbox_withholds_is_there_outside(call, site, monkeypatch):
    holding("bubblewrap")
    monkeypatch.setenv("SHOP_KEY", "k")
    with socket.create_server(("127.0.0.1", 0)) as database:
        port = str(database.getsockname()[1])
        write(site, {"test_a.py": PYTHON_TESTS, ".env": "A=1", "port": port})
        even = {"test_even[1]": "failed", "test_even[2]": "passed"}
        needy = ["test_variable", "test_secret", "test_database"]
        assert statuses(call, "test_a.py::test_even") == even
        assert call("tests/results")["results"][0]["at"] == {"path": "test_a.py", "line": 9}
        group = "test_a.py::TestOutside"
        assert statuses(call, group) == even | dict.fromkeys(needy, "unavailable")
        assert statuses(call, group, outside=True) == even | dict.fromkeys(needy, "passed")
    assert (site / ".env").read_text() == "A=1"
    (site / "test_a.py").unlink()
    assert call("tests/results")["results"] == []


def test_with_no_sandbox_it_asks_once_and_a_run_can_be_stopped(call, site, monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "kind", lambda: None)
    mark = tmp_path / "pid"
    slow = (
        f"import os, time\ndef test_slow():\n    open({str(mark)!r}, 'w').write(str(os.getpid()))\n"
    )
    write(site, {"test_a.py": slow + "    time.sleep(100)\n"})
    assert "all your rights" in call("tests/run", only=[])["question"]
    assert call("tests/results")["running"] is None
    assert call("tests/run", allow_without_sandbox=True) == {}
    pid = int(until(lambda: mark.exists() and mark.read_text()))
    assert call("tests/run", only=[])["error"]["code"] == "busy"
    call("tests/stop", now=True)
    assert call("tests/results")["note"].startswith("Stopped")
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("it's $(here).py", ["python", "it's $(here).py"]),
        ("-x.js", ["node", "./-x.js"]),
        ("app.py", ["python", "-m", "flask", "--app", "app.py", "run", "--debug"]),
        ("shop/cli.py", ["python", "-m", "shop.cli"]),
        ("src/lib/__main__.py", ["env", "PYTHONPATH=src", "python", "-m", "lib"]),
    ],
)
def test_the_command_for_a_file(site, stand_in, path, command):
    write(site, {path: "", "app.py": FLASK_APP, "shop/__init__.py": "", "src/lib/__init__.py": ""})
    assert shlex.split(launcher.command_for(stand_in.workspace, path)) == command


def test_run_uses_its_terminal_again_and_types_nothing_into_a_program(
    call, site, stand_in, monkeypatch
):
    monkeypatch.setenv("SHELL", "/bin/sh")
    write(site, {"ask.sh": "echo >> starts\nread a\necho $a > heard", "a\nb.sh": "", "a.txt": ""})
    first = call("run/file", path="ask.sh")
    until((site / "starts").exists)
    assert call("run/file", path="ask.sh") == first | {"started": False}
    terminal = stand_in.terminals.get(first["terminal"])
    terminal.type("mine\r")
    until(lambda: not terminal.is_busy())
    assert (site / "heard").read_text() == "mine\n"
    terminal.type("half a li")
    assert call("run/file", path="ask.sh") == first
    until(lambda: (site / "starts").read_text() == "\n\n")
    assert "cannot be typed" in call("run/file", path="a\nb.sh")["error"]["message"]
    assert "how to run a.txt" in call("run/file", path="a.txt")["error"]["message"]


@pytest.mark.parametrize(
    ("name", "first_words"),
    [
        ("site", None),
        ("flask", "python -m venv .venv && .venv/bin/python -m pip install"),
        ("package", "python -m my_site"),
        ("vite", "npm install && npm run dev"),
    ],
)
def test_a_starter_parses_starts_and_passes_its_tests(call, site, name, first_words):
    write(site, {".gitignore": "mine\n"})
    made = call("starters", name=name)
    assert (site / made["shows"]).exists() and (site / ".gitignore").read_text() == "mine\n"
    for path in filter(Path.is_file, site.rglob("*")):
        assert check_syntax(path.name, path.read_text()) == []
    assert call("starters") == {"starters": []}
    assert "empty folder" in call("starters", name="site")["error"]["message"]
    scripts = {each["name"]: each["command"] for each in call("run/scripts")["scripts"]}
    assert scripts[made["script"]].startswith(first_words) if first_words else not scripts
    if name == "package":
        assert subprocess.check_output(first_words.split(), cwd=site) == b"Hello, world!\n"
    if name in ("flask", "package"):  # The Vite app's are run in the browser's tests.
        assert set(statuses(call, allow_without_sandbox=True).values()) == {"passed"}


def test_a_package_is_named_so_that_it_can_be_imported():
    names = map(_package_name, ["My Shop-2", "2048", "class", "json", "日本"])
    assert list(names) == ["my_shop_2", "my_2048", "my_class", "my_json", "my_project"]
