import os
import subprocess
import sysconfig
import venv
from contextlib import closing
from importlib import metadata
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import psutil
import pytest

from tests.engine.fake_index import crashing_wheel, serve_index, zip_engine
from tests.engine.fake_pip import NO_COMPILER, FakePip
from tests.models.fake_hub import has_ended
from tests.support.waiting import until
from webide.core.errors import Unreachable, WebideError
from webide.engine import build
from webide.engine.installer import attempt, prebuilt, ways
from webide.engine.installer import pip as pip_commands
from webide.models import graphics
from webide.settings import Settings

VERSION = metadata.version(build.PACKAGE)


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
        (f"[Errno 2] No such file or directory: 'C:\\{'a' * 260}'", "win32", ["long paths"]),
        ("cc -Werror=x a.c\na.c:1: error: odd\nerror: failed", "linux", ["a.c:1: error: odd"]),
    ],
)
def test_a_failure_names_its_cause_and_this_systems_cure(output, platform, expected):
    explanation = pip_commands.explain_failure(output, platform)
    assert [part for part in expected if part not in explanation] == []


def test_pip_compiles_the_pinned_version_anew_with_webides_options(tmp_path):
    command = pip_commands.compile_command(tmp_path)
    assert {f"{build.PACKAGE}=={VERSION}", "--no-cache-dir"} < set(command)
    assert Path(command[-1].partition("_INCLUDE=")[2]).is_file()


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts a program that says the given text on a PATH that has no other."""
    (folder := tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    for name in ("CXX", "CMAKE_ARGS"):
        monkeypatch.delenv(name, raising=False)

    def add(name, says=""):
        (folder / name).write_text(f"#!/bin/sh\necho '{says}'\n")
        (folder / name).chmod(0o755)

    return add


@pytest.mark.parametrize(
    ("system", "present", "expected"),
    [
        ("linux", {"c++": ""}, "compile cpu"),
        ("linux", {}, "cpu"),
        ("win32", {}, "cpu compile"),
        ("linux", {"c++": "", "nvidia-smi": "580.126.09, 8.9"}, "cu130 vulkan compile cpu"),
        ("linux", {"nvidia-smi": "580.65, 8.9\n580.65, 6.1"}, "cu125 vulkan cpu"),
        ("linux", {"nvidia-smi": "595.58, 8.6", "nvcc": "release 12.8, V"}, "cu125 vulkan cpu"),
        ("win32", {"nvidia-smi": "537.13, 7.5"}, "cu122 vulkan cpu compile"),
        ("linux", {"nvidia-smi": "470.256.02, 3.7"}, "vulkan cpu"),
        ("linux", {"nvidia-smi": "NVIDIA-SMI has failed"}, "vulkan cpu"),
        ("linux", {"c++": "", "card": "0x1002"}, "vulkan compile cpu"),
        ("linux", {"card": "0x8086"}, "vulkan cpu"),
        ("darwin", {"c++": ""}, "metal cpu"),
        ("darwin", {"c++": "", "xcode-select": "/Library"}, "metal compile cpu"),
    ],
)
def test_the_engine_for_the_gpu_comes_first(
    programs, tmp_path, monkeypatch, system, present, expected
):
    for name, says in present.items():
        programs(name, says)
    (tmp_path / "card0/device").mkdir(parents=True)
    (tmp_path / "card0/device/vendor").write_text(present.get("card", "0x1234") + "\n")
    monkeypatch.setattr(graphics, "_CARDS", tmp_path)
    monkeypatch.setattr(graphics.platform, "machine", lambda: "arm64")
    for module in (graphics, ways):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform=system))
    settings = Settings(home=tmp_path)
    assert " ".join(way.index or "compile" for way in ways.ways(settings)) == expected
    assert not any(way.needs_gpu for way in ways.ways(Settings(home=tmp_path, gpu_layers=0)))
    monkeypatch.setenv("CMAKE_ARGS", "-DGGML_HIP=ON")
    assert ways.ways(settings) == [ways.COMPILE]


def test_only_a_wheel_of_the_pinned_version_for_this_system_is_taken():
    names = ("1.1-py3-none-any.whl", "1.0-py3-none-plan9.whl", "1.0.tar.gz", "1.0-py3-none-any.whl")
    links = [f'<a href="https://host/v/engine-{name}#sha256=0">x</a>' for name in names]
    assert prebuilt.best_wheel("".join(links), "1.0")[0] == "engine-1.0-py3-none-any.whl"
    with pytest.raises(WebideError, match=r"no wheel of 1\.0 for this system"):
        prebuilt.best_wheel("".join(links[:-1]), "1.0")


def test_with_no_compiler_and_a_first_wheel_that_crashes_the_next_is_installed(
    programs, tmp_path, monkeypatch
):
    """The real download, trial and pip, in an environment of its own that borrows our packages."""
    venv.create(tmp_path / "venv", symlinks=True)
    (packages,) = (tmp_path / "venv").glob("lib/*/site-packages")
    for each in Path(sysconfig.get_path("purelib")).iterdir():
        if not each.name.startswith(("llama_cpp", "__pycache__")):
            (packages / each.name).symlink_to(each)
    programs("nvidia-smi", "550.54, 8.6")
    python = tmp_path / "venv/bin/python"
    with serve_index(tmp_path / "index") as index:
        crashing_wheel(tmp_path / "index/cu124")  # And there is none for Vulkan.
        zip_engine(tmp_path / "index/cpu")
        own = {"WEBIDE_HOME": str(tmp_path / "home"), "WEBIDE_ENGINE_INDEX": index}
        built = subprocess.run(
            [python, "-m", "webide.engine.build"], env=os.environ | own, capture_output=True
        )
    assert built.returncode == 0, built.stderr.decode()
    assert b"CUDA 12.4: It does not run here: it crashed" in built.stderr
    assert b"refused the engine (HTTP 404)" in built.stderr
    assert (packages / "llama_cpp/lib").is_dir()
    assert not (tmp_path / "home/engine-downloads").exists()


@pytest.mark.parametrize("failure", ["", NO_COMPILER])
def test_an_engine_is_rebuilt_on_request_and_never_for_a_slower_one(
    pip, engine, monkeypatch, failure
):
    monkeypatch.setattr(build, "is_installed", lambda: True)
    monkeypatch.setattr(build, "ways", lambda settings: [ways.COMPILE, ways.CPU_WHEEL])
    pip.finish(failure)
    engine.start(again=True)
    until(lambda: engine.status.state != "building")
    assert (pip.folder / "installed").exists() == (not failure)
    assert "prebuilt" not in engine.status.detail


CUDA = ways.Way("CUDA", "cu124", needs_gpu=True)
VULKAN = ways.Way("Vulkan", "vulkan", needs_gpu=True)


@pytest.fixture
def gpu_machine(pip, tmp_path, monkeypatch):
    """Each download brings `more` bytes of the CUDA wheel, and then raises `error`."""
    part = tmp_path / "engine-downloads/cu124/engine.whl"
    part.parent.mkdir(parents=True)
    machine = SimpleNamespace(part=part, more=0, error=Unreachable("HTTP 503"))

    def download(*arguments):
        with part.open("ab") as opened:
            opened.write(bytes(machine.more))
        raise machine.error

    monkeypatch.setattr(attempt, "run_worker", download)
    monkeypatch.setattr(attempt.Attempt, "_compile", lambda self, scratch: scratch / "engine.whl")
    monkeypatch.setattr(build, "ways", lambda settings: [CUDA, VULKAN, ways.COMPILE])
    monkeypatch.delenv("CMAKE_ARGS", raising=False)
    return machine


def built(again=False, **settings):
    with closing(build.EngineBuild(Settings(**settings))) as engine:
        engine.start(again)
        until(lambda: engine.status.state != "building")
        return engine.status


def test_a_gpu_wheel_is_waited_for_until_a_try_brings_nothing(pip, gpu_machine, tmp_path, capsys):
    gpu_machine.more = 5
    for _ in range(2):
        assert "HTTP 503\nTry again" in built(home=tmp_path).detail
    assert not (pip.folder / "installed").exists()
    gpu_machine.more = 0
    assert built(home=tmp_path).state == "ready"
    assert gpu_machine.part.stat().st_size == 10
    assert "--rebuild-engine" in capsys.readouterr().err


@pytest.mark.parametrize("error", [Unreachable("HTTP 503"), WebideError("HTTP 404")])
def test_a_rebuild_leaves_the_gpu_only_when_asked(gpu_machine, tmp_path, monkeypatch, error):
    def install(*files):
        engine = SimpleNamespace(files=[Path(file) for file in files])
        monkeypatch.setattr(metadata, "distributions", lambda name: [engine])

    gpu_machine.error = error
    monkeypatch.setattr(build, "is_installed", lambda: True)
    monkeypatch.setattr(ways, "sys", SimpleNamespace(platform="linux"))
    for library in ("libggml-cuda.so.0", "ggml-vulkan.dll", "libggml-hip.so"):
        install(library)
        assert (status := built(again=True, home=tmp_path)).state == "missing"
    assert "WEBIDE_GPU_LAYERS=0" in status.detail
    assert built(again=True, home=tmp_path, gpu_layers=0).state == "ready"
    install("ggml-cuda.h", "libggml-cpu.so")
    assert not ways.is_built_for_gpu()
