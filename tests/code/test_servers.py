"""Real language servers: what they know, when they may run, and what their loss costs."""

import os
import shutil
import sys
from pathlib import Path
from threading import Event

import psutil
import pytest
import werkzeug
from pydantic import ValidationError

from tests.support.code import FLASK_PROJECT, install_node_servers, plant, plant_environment
from tests.support.waiting import until
from webide.code import catalog, navigation, problems
from webide.code.connection import NoAnswer
from webide.code.positions import offsets_of, position_at
from webide.core.errors import WebideError
from webide.core.notices import TopicChanged
from webide.settings import Settings

# It pushes one diagnostic for each text, as servers do that cannot be asked for them.
PUSHING = r"""
import json, sys
def send(**message):
    body = json.dumps(message)
    print(f"Content-Length: {len(body)}\r\n\r\n{body}", end="", flush=True)
while line := sys.stdin.buffer.readline():
    message = json.loads(sys.stdin.buffer.read(int(line.split()[1]) + 2))
    if message["method"] == "initialize":
        send(id=message["id"], result={"capabilities": {}})
    elif message["method"] == "textDocument/didOpen":
        file, at = message["params"]["textDocument"], {"line": 0, "character": 0}
        found = [{"message": file["languageId"], "range": {"start": at, "end": at}}]
        params = {"uri": file["uri"], "diagnostics": found}
        send(method="textDocument/publishDiagnostics", params=params)
"""


def messages(servers, path, text, seconds=60):
    return [
        each.message for each in problems.of_file(servers, path, {path: text}, seconds).problems
    ]


def running(root):
    return [each for each in psutil.Process().children() if _folder(each) == root]


def _folder(process):
    try:
        return Path(process.cwd())
    except psutil.Error:
        return None


def state(servers, extension):
    return next(each.state for each in servers.statuses() if extension in each.extensions)


def test_positions_count_utf16_units():
    text = "é😀 = 1\nx😀y\n"
    assert position_at(text, text.index("y")) == {"line": 1, "character": 3}
    every = range(len(text) + 1)
    assert offsets_of(text, [position_at(text, offset) for offset in every]) == list(every)
    assert offsets_of(text, [{"line": 0, "character": 99}, {"line": 9, "character": 0}]) == [6, 11]


def test_a_package_that_is_installed_meanwhile_is_noticed_unasked(agent, servers, monkeypatch):
    monkeypatch.setattr("webide.code.servers.PACKAGES_SECONDS", 0.1)
    plant_environment(agent.root)
    served, heard = servers(FLASK_PROJECT), []
    assert len(messages(served, "use.py", "import later\n")) == 1
    agent.project.listen(heard.append)
    (next(agent.root.glob(".venv/lib/*/site-packages")) / "later.py").touch()
    until(lambda: TopicChanged(topic="language_servers") in heard)
    assert messages(served, "use.py", "import later\n") == []


def test_python_is_read_in_the_projects_environment_and_follows_the_disk(agent, servers):
    served = servers(FLASK_PROJECT)
    assert running(agent.root) == []
    use = "import only_here\nimport later\n"
    assert len(messages(served, "use.py", use)) == 2
    plant_environment(agent.root)
    assert messages(served, "use.py", use) == ["Cannot resolve imported module `later`"]
    served.workspace.write("later.py", "", base=None, author="user")
    assert messages(served, "use.py", use) == []
    tried = {"use.py": "import tried\n", "tried.py": ""}  # As an attempt has it, before it is kept.
    problems.of_file(served, "use.py", tried, 60)
    served.workspace.write("tried.py", "", base=None, author="agent")
    assert messages(served, "use.py", tried["use.py"]) == []
    assert messages(served, "use.py", "a: str = 1  # type: ignore[assignment]\n") == []

    app, unsaved = FLASK_PROJECT["app.py"], {"prices.py": "def total(): ...\n"}
    assert problems.of_file(served, "app.py", {"app.py": app, **unsaved}, 60).problems
    assert messages(served, "app.py", app) == []  # The other tab's text is forgotten.
    [symbol] = navigation.symbols(served, "app.py", "total", {"app.py": app})
    assert (symbol.path, symbol.line) == ("prices.py", 1)

    assert len(running(agent.root)) == 1
    agent.project.take_back(None)
    assert running(agent.root) == []


def test_a_package_of_20000_lines_has_no_false_import_errors(agent, servers):
    package = Path(werkzeug.__file__).parent
    shutil.copytree(package, agent.root / "werkzeug", ignore=shutil.ignore_patterns("*.pyc"))
    assert sum(each.read_bytes().count(b"\n") for each in package.rglob("*.py")) > 20_000
    plant_environment(agent.root)
    survey = problems.of_project(servers({"a.py": "import werkzeug.gone\n"}), {}, Event())
    missing = {each.message.split("`")[1] for each in survey.problems if each.is_missing_import}
    optional = {"colorama", "watchdog.events", "watchdog.observers"}
    assert (missing - optional, survey.limit) == ({"werkzeug.gone"}, "")


def test_a_server_that_crashes_comes_back_until_it_has_crashed_too_often(agent, servers):
    served = servers({})
    for _ in range(3):
        assert len(messages(served, "a.py", "a: str = 1\n")) == 1
        with served.seeing("a.py", {}) as server:
            running(agent.root)[0].kill()
            assert server.connection.ended.wait(30)
    assert (state(served, "py"), messages(served, "a.py", "a: str = 1\n")) == ("failed", [])
    assert len(messages(served, "a.py", "def (:\n")) == 1  # The parser is still there.
    served.restart()
    assert len(messages(served, "a.py", "a: str = 1\n")) == 1


@pytest.mark.parametrize("command", ["no-such-server", "echo hello", "echo", "sleep 600"])
def test_a_server_that_is_missing_or_broken_leaves_the_parsers(agent, servers, command):
    served = servers({}, other_language_servers=f"toml: {command}")
    assert len(messages(served, "a.toml", "a = \n", seconds=0.3)) == 1
    agent.project.close()
    assert running(agent.root) == []


def test_another_language_is_a_line_in_the_settings(servers, tmp_path):
    plant(tmp_path, {"my server.py": PUSHING})
    line = f"go: gopls; rs, .ron: {sys.executable} '{tmp_path}/my server.py'"
    assert messages(servers({}, other_language_servers=line), "src/é b.rs", "fn") == ["rust"]
    with pytest.raises(ValidationError, match="needs extensions and a command"):
        Settings(other_language_servers="gopls")


@pytest.mark.parametrize(
    ("path", "text", "offered"),
    [("a.html", "<bo", "body"), ("a.css", "a { col", "color"), ("a.json", '{"', "$schema")],
)
def test_the_servers_for_markup_and_data_complete(agent, servers, path, text, offered):
    install_node_servers(agent.home)
    with servers({}).seeing(path, {path: text}) as server:
        found = server.ask("completion", path, position=position_at(text, len(text)))
    assert offered in [each["label"] for each in found["items"]]


def test_the_node_servers_are_installed_with_npm_outside_the_project(
    agent, servers, tmp_path, monkeypatch
):
    served, tools = servers({}), tmp_path / "tools"
    plant(tools, {"npm": "#!/bin/sh\necho no network >&2; exit 1\n"})
    monkeypatch.setenv("PATH", str(tmp_path))
    assert state(served, "ts") == "missing"
    with pytest.raises(NoAnswer, match=r"needs Node\.js"), served.seeing("a.ts", {}):
        pass
    (tools / "npm").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.defpath}")
    assert state(served, "ts") == "installable"
    with pytest.raises(WebideError, match="no network"):
        catalog.install_node_servers(agent.home)
    program = "node_modules/.bin/typescript-language-server"
    plant(tools, {"npm": f"#!/bin/sh\ninstall -D /dev/null {program}\n"})
    catalog.install_node_servers(agent.home)
    assert (state(served, "ts"), list(agent.root.iterdir())) == ("available", [])
