import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import _environment as environment
from webide.cli.serve import serve

SCRIPTS = Path(environment.__file__).parent
PYPROJECT = """
[project]
dependencies = ["flask", "llama-cpp-python==1"]
optional-dependencies.dev = ["pytest"]
"""


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What `prepare` runs in a checkout whose .venv exists but is empty."""
    (tmp_path / "pyproject.toml").write_text(PYPROJECT)
    monkeypatch.setattr(environment, "ROOT", tmp_path)
    monkeypatch.setattr(environment, "STAMP", tmp_path / "stamp.json")
    monkeypatch.setattr(environment, "PYTHON", Path(sys.executable))
    ran = []
    monkeypatch.setattr(subprocess, "call", lambda command: ran.append(" ".join(map(str, command))))
    return ran


def test_the_engine_is_left_for_the_ide_to_compile(commands):
    environment.prepare(dev=False)
    assert commands[-2].endswith("install --no-warn-conflicts flask")
    assert "--no-deps --editable" in commands[-1]


def test_an_up_to_date_checkout_runs_nothing(commands):
    environment.prepare(dev=False)
    environment.prepare(dev=True)
    assert commands[-2].endswith("flask pytest")
    commands.clear()
    environment.prepare(dev=True)
    environment.prepare(dev=False)
    assert commands == []


def test_a_new_engine_version_removes_the_old_one(commands, tmp_path):
    environment.prepare(dev=False)
    commands.clear()
    (tmp_path / "pyproject.toml").write_text(PYPROJECT.replace("==1", "==2"))
    environment.prepare(dev=False)
    assert commands[0].endswith("uninstall --yes llama-cpp-python")


def test_a_failed_install_is_not_recorded_as_done(commands, monkeypatch):
    monkeypatch.setattr(subprocess, "call", lambda command: "install" in command)
    with pytest.raises(SystemExit, match="network"):
        environment.prepare(dev=False)
    assert not environment.STAMP.exists()


def test_an_old_python_is_told_which_one_is_needed(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 9, 0))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        runpy.run_path(str(SCRIPTS / "start"))


@pytest.mark.parametrize(
    ("arguments", "folder"),
    [(["--port", "8123", "--no-browser"], "home/playground"), (["--port", "8123", "."], ".")],
)
def test_without_a_folder_the_playground_opens(tmp_path, monkeypatch, arguments, folder):
    served = {}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBIDE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(sys, "argv", ["_launch.py", *arguments])
    monkeypatch.setattr(serve, "callback", served.update)
    with pytest.raises(SystemExit):
        runpy.run_path(str(SCRIPTS / "_launch.py"))
    assert (served["folder"], served["port"]) == ((tmp_path / folder).resolve(), 8123)
