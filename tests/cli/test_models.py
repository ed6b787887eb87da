import shutil
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from tests.models.fake_hub import contents, has_ended, serve_hub
from tests.models.tiny_models import write_checkpoint, write_gguf
from tests.support.waiting import until
from webide.cli import main
from webide.models import install
from webide.models.catalog import BY_NAME, HubSource
from webide.models.gguf_file import read_model
from webide.models.install import name_for, parse_source
from webide.models.library import Library
from webide.settings import Settings

QWEN = BY_NAME["qwen3-4b"].source
PULL = [sys.executable, "-m", "webide", "models", "pull", "qwen3-4b"]


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with serve_hub(tmp_path, monkeypatch) as hub:
        yield hub


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBIDE_HOME", str(tmp_path / "hôme 東京"))
    return tmp_path / "hôme 東京" / "models"


def models(*arguments, status=0):
    result = CliRunner().invoke(main, ["models", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_a_checkpoint_folder_is_converted_and_left_as_it_was(tmp_path, folder, monkeypatch):
    write_checkpoint(tmp_path / "My Llama", shards=2)
    before = sorted((tmp_path / "My Llama").iterdir())
    (tmp_path / "numpy.py").write_text("raise SystemExit('imported from the working folder')")
    monkeypatch.chdir(tmp_path)
    models("import", "My Llama")
    assert contents(folder) == ["my-llama.gguf"]
    assert read_model(folder / "my-llama.gguf").files == 1
    assert sorted((tmp_path / "My Llama").iterdir()) == before


def test_removing_an_imported_model_keeps_the_users_file(tmp_path, folder):
    own = write_gguf(tmp_path / "own.gguf")
    models("import", own)
    assert (folder / "own.gguf").read_bytes() == own.read_bytes()
    assert any(line.split()[:2] == ["own", "installed"] for line in models("list").splitlines())
    for path in (own, "../../own"):
        assert "No installed model" in models("remove", path, status=1)
    (folder / ".download-own").mkdir()
    models("remove", "own")
    assert contents(folder) == []
    assert own.exists()


def test_an_import_never_replaces_a_model_or_leaves_the_library(tmp_path, folder):
    installed = write_gguf(folder / "own.gguf", floats=32).read_bytes()
    other = write_gguf(tmp_path / "own.gguf")
    assert "--name" in models("import", other, status=1)
    assert "cannot name a model" in models("import", other, "--name", "../out", status=1)
    models("import", other, "--name", "second")
    assert (folder / "own.gguf").read_bytes() == installed
    assert contents(folder) == ["own.gguf", "second.gguf"]


def test_a_split_model_is_not_imported_in_part(tmp_path, folder):
    first = write_gguf(tmp_path / "big-00001-of-00002.gguf", split_count=2)
    assert "big-00002-of-00002.gguf is missing" in models("import", first, status=1)
    assert contents(folder) == []


def test_too_little_disk_space_is_refused_first(tmp_path, folder, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=5_000_000))
    assert "5 MB is free" in models("import", write_gguf(tmp_path / "own.gguf"), status=1)
    assert contents(folder) == []


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub, folder):
    write_checkpoint(hub.root / "maker/other", model_type="mamba")
    assert "architecture is 'mamba'" in models("import", "maker/other", status=1)
    assert hub.downloads() == ["/maker/other/resolve/main/config.json"]
    assert contents(folder) == []


def test_a_repository_of_ggufs_gives_its_four_bit_file(hub, folder):
    for name in ("m-Q2_K.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf"):
        write_gguf(hub.root / "maker/m" / name)
    models("import", "maker/m")
    assert hub.downloads() == ["/maker/m/resolve/main/m-Q4_K_M.gguf"]
    assert contents(folder) == ["m.gguf"]


def test_a_source_that_serves_something_else_installs_nothing(hub, folder):
    write_gguf(hub.root / QWEN.repo / QWEN.file).write_text("<html>Sign in to this network</html>")
    assert "not a GGUF file" in models("pull", "qwen3-4b", status=1)
    assert contents(folder) == []


def test_a_part_outlasts_a_failure_that_says_nothing_about_it(hub, folder, tmp_path, monkeypatch):
    part = write_gguf(folder / ".download-mine/v1-0/m.gguf")
    hub.status = 401
    assert "HTTP 401" in models("import", "maker/mine", status=1)
    (tmp_path / "mine").mkdir()
    assert "no config.json" in models("import", tmp_path / "mine", status=1)
    for ending in ("os._exit(9)", "answer_with(lambda: os.write(-1, b''))"):
        code = f"import os; from webide.models.worker_protocol import answer_with; {ending}"
        monkeypatch.setattr(install, "python_module", lambda _, c=code: [sys.executable, "-c", c])
        assert "Cannot install" in models("import", "maker/mine", status=1)
    assert part.exists()


def test_a_killed_pull_leaves_no_process_and_the_next_goes_on_from_there(hub, folder):
    whole = write_gguf(hub.root / QWEN.repo / QWEN.file).read_bytes()
    hub.flowing.clear()
    with subprocess.Popen(PULL) as pull:
        until(lambda: Library(Settings()).unfinished() == {"qwen3-4b": len(whole) // 2})
        children = psutil.Process(pull.pid).children(recursive=True)
        pull.kill()
    until(lambda: all(map(has_ended, children)))
    assert children and contents(folder) == [".download-qwen3-4b"]
    assert "installed" not in (listed := models("list")) and "stopped" in listed
    hub.flowing.set()
    models("pull", "qwen3-4b")
    assert hub.starts == [0, len(whole) // 2]
    assert contents(folder) == ["qwen3-4b.gguf"]
    assert (folder / "qwen3-4b.gguf").read_bytes() == whole


def test_two_pulls_at_once_download_once_and_repair_what_a_crash_left(hub, folder):
    whole = write_gguf(hub.root / QWEN.repo / QWEN.file).read_bytes()
    write_gguf(folder / ".partial-old" / "full.gguf")
    (folder / "qwen3-4b.gguf").write_bytes(whole[:-9])
    hub.flowing.clear()
    with subprocess.Popen(PULL) as first:
        until(hub.stalled.is_set)
        with subprocess.Popen(PULL, stderr=subprocess.PIPE) as second:
            waiting = second.stderr.readline()
            hub.flowing.set()
            second.communicate()
    assert b"Waiting for another" in waiting
    assert (first.returncode, second.returncode) == (0, 0)
    assert len(hub.downloads()) == 1
    assert contents(folder) == ["qwen3-4b.gguf"]
    assert (folder / "qwen3-4b.gguf").read_bytes() == whole


@pytest.mark.parametrize(
    ("text", "source", "name"),
    [
        ("HuggingFaceTB/SmolLM2-1.7B-Instruct", BY_NAME["smollm2-1.7b"].source, "smollm2-1.7b"),
        ("https://huggingface.co/a/B-1.5/", HubSource("a/B-1.5"), "b-1.5"),
        ("https://huggingface.co/a/b/blob/main/C_4.gguf", HubSource("a/b", "C_4.gguf"), "c_4"),
        ("a/B:Q4_K_M", HubSource("a/B", variant="Q4_K_M"), "b-q4_k_m"),
        ("hf.co/a/b:latest", HubSource("a/b"), "b"),
        ("hf.co/a/b", HubSource("a/b"), "b"),
        (" huggingface.co/a/b ", HubSource("a/b"), "b"),
        ("https://huggingface.co/a/b/tree/main", HubSource("a/b"), "b"),
        ("hf.co/a/b/tree/v2/Q8_0/", HubSource("a/b", None, "v2", "Q8_0"), "b-q8_0"),
        ("https://hf.co/a/b/resolve/main/c.gguf?download=true", HubSource("a/b", "c.gguf"), "c"),
        ("a/b/q4/c.gguf", HubSource("a/b", "q4/c.gguf"), "c"),
    ],
)
def test_hub_sources_are_understood_as_people_paste_them(text, source, name):
    assert parse_source(text) == source
    assert name_for(source) == name


@pytest.mark.parametrize("text", ["missing", "models/typo.gguf", "./a/b", "hf.co/a", "x" * 5000])
def test_a_mistyped_path_is_not_sent_to_the_hub(hub, text):
    assert "is not a file" in models("import", text, status=1)
    assert hub.requests == []
