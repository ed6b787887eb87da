from contextlib import closing
from importlib import metadata
from pathlib import Path
from threading import Event

import psutil
import pytest

from tests.engine.fake_pip import NO_COMPILER, FakePip
from tests.models.fake_hub import has_ended, until
from webide.core.errors import WebideError
from webide.engine import build
from webide.settings import Settings


@pytest.fixture
def pip(tmp_path, monkeypatch):
    return FakePip(tmp_path / "pip", monkeypatch)


@pytest.fixture
def engine(tmp_path):
    with closing(build.EngineBuild(Settings(home=tmp_path))) as engine:
        yield engine


def test_an_installed_engine_is_not_built(engine, capsys):
    engine.start()
    assert engine.status.state == "ready"
    assert capsys.readouterr().err == ""


def test_the_build_shows_progress_and_says_so_in_the_terminal(pip, engine, capsys):
    engine.start()
    until(lambda: engine.status.progress == 0.25)
    assert "Compiling llama.cpp" in capsys.readouterr().err
    pip.finish()
    engine.wait(Event())
    assert engine.status.state == "ready"


def test_closing_ends_the_compilers_too(pip, engine):
    engine.start()
    until(lambda: engine.status.progress)
    compiler = psutil.Process(int((pip.folder / "compiler").read_text()))
    engine.close()
    until(lambda: has_ended(compiler), seconds=20)
    assert engine.status.state == "missing"


def test_nothing_is_installed_into_a_system_python(pip, engine, monkeypatch):
    monkeypatch.setattr(build, "in_virtual_environment", lambda: False)
    with pytest.raises(WebideError, match="scripts/start"):
        engine.wait(Event())
    assert list(pip.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("output", "platform", "expected"),
    [
        (NO_COMPILER, "linux", ["no working C++ compiler", "build-essential"]),
        (NO_COMPILER, "darwin", ["no working C++ compiler", "xcode-select --install"]),
        (NO_COMPILER, "win32", ["no working C++ compiler", "Visual Studio Build Tools"]),
        ("c++: fatal error: Killed signal terminated program", "linux", ["memory", "PARALLEL"]),
        ("ERROR: No matching distribution found", "linux", ["downloaded", "connection"]),
        ("cc -Werror=x a.c\na.c:1: error: odd\nerror: failed", "linux", [": a.c:1: error: odd"]),
    ],
)
def test_a_failure_names_its_cause_and_this_systems_cure(output, platform, expected):
    explanation = build.explain_failure(output, platform)
    assert [part for part in expected if part not in explanation] == []


def test_pip_builds_the_pinned_version_with_the_users_options(monkeypatch):
    monkeypatch.delenv("CMAKE_ARGS", raising=False)
    command = build.pip_command()
    assert f"{build.PACKAGE}=={metadata.version(build.PACKAGE)}" in command
    assert Path(command[-1].partition("_INCLUDE=")[2]).is_file()
    monkeypatch.setenv("CMAKE_ARGS", "-DGGML_VULKAN=ON")
    assert build.pip_command() == [*command, "--no-cache-dir"]
