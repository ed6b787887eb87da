import subprocess
import sys
from contextlib import ExitStack, closing
from threading import Event

import pytest

from tests.engine.fake_pip import NO_COMPILER, FakePip
from tests.models.fake_hub import contents, serve_hub
from tests.models.tiny_models import write_checkpoint, write_gguf
from tests.support.waiting import until
from webide.core.backend import ModelInfo
from webide.core.errors import Cancelled, WebideError
from webide.core.setup import ModelStatus
from webide.engine.chat_template import ChatTemplate
from webide.engine.loader import Loaded, Loader
from webide.engine.provider import ModelProvider
from webide.engine.status_board import StatusBoard
from webide.models import catalog
from webide.models.choice import LastChoice
from webide.models.shape import read_shape
from webide.settings import Settings

QWEN = catalog.BY_NAME["qwen3-4b"].source


class Model:
    def __init__(self, path, name):
        self.path, self.info, self.closed = path, ModelInfo(name, 2048, 1), False

    def close(self):
        self.closed = True


class PretendLoader(Loader):
    def check(self, path, name, settings, cancel):
        pass

    def load(self, path, name, settings):
        return Loaded(Model(path, name), ModelStatus(state="ready", name=name, location=str(path)))


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "machine_memory", lambda: 16 * 2**30)
    with serve_hub(tmp_path, monkeypatch) as hub:
        yield hub


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "home" / "models"


@pytest.fixture
def start(folder):
    with ExitStack() as stack:

        def start(model=None, loader=PretendLoader):
            provider = ModelProvider(Settings(home=folder.parent, model=model), loader())
            provider.seen = []
            provider.subscribe(provider.seen.append)
            stack.enter_context(closing(provider)).start()
            return provider

        yield start


def ready(provider):
    return provider.wait(Event())


def test_a_first_run_passes_refusing_sources_and_downloads_while_the_engine_builds(
    start, hub, folder, tmp_path, monkeypatch
):
    write_checkpoint(hub.root / catalog.BY_NAME["smollm2-1.7b"].source.repo)
    pip = FakePip(tmp_path / "pip", monkeypatch)
    provider = start()
    until(lambda: provider.status().model.state == "waiting_for_engine")
    assert provider.status().engine.state == "building"
    assert any(path.endswith("model.safetensors") for path in hub.downloads())
    pip.finish()

    assert ready(provider).path == folder / "smollm2-1.7b.gguf"
    until(lambda: provider.seen[-1].model.state == "ready")
    first, second = provider.seen[-1].notes
    assert QWEN.repo in first and "403" in first and "Trying qwen2.5-coder-1.5b" in first
    assert "Trying smollm2-1.7b" in second
    states = [s.model.state for s in provider.seen if s.model.name == "smollm2-1.7b"]
    order = ["downloading", "waiting_for_engine", "converting", "loading", "ready"]
    assert list(dict.fromkeys(states)) == order
    assert [c.name for c in provider.seen[-1].choices if c.installed] == ["smollm2-1.7b"]
    assert contents(folder) == ["smollm2-1.7b.gguf"]


def test_cancel_ends_a_stalled_download_and_what_came_can_be_removed(start, hub, folder):
    size = write_gguf(hub.root / QWEN.repo / QWEN.file).stat().st_size
    hub.flowing.clear()
    provider = start()
    until(hub.stalled.is_set)
    until(lambda: provider.status().model.download_bytes == size)
    stop = Event()
    stop.set()
    with pytest.raises(Cancelled):
        provider.wait(stop)
    provider.cancel()
    with pytest.raises(WebideError, match="No model is loaded"):
        ready(provider)
    assert provider.status().notes == ()
    assert contents(folder) == [".download-qwen3-4b"]
    write_gguf(folder / "qwen3-4b.gguf")
    provider.discard_download("qwen3-4b")
    assert contents(folder) == ["qwen3-4b.gguf"]


def test_using_another_model_abandons_the_download(start, hub, folder, tmp_path):
    write_gguf(hub.root / QWEN.repo / QWEN.file)
    hub.flowing.clear()
    provider = start()
    until(hub.stalled.is_set)
    provider.choose(f'"{write_gguf(tmp_path / "my ñ model.gguf")}"')
    assert ready(provider).info.name == "my ñ model"
    assert contents(folder) == [".download-qwen3-4b"]


def test_a_download_that_fails_once_is_tried_again_and_no_weaker_model_takes_its_place(start, hub):
    for entry in catalog.defaults(16 * 2**30)[:2]:
        write_gguf(hub.root / entry.source.repo / entry.source.file)
    hub.status = 503
    provider = start()
    with pytest.raises(WebideError, match=r"qwen3-4b.*HTTP 503"):
        ready(provider)
    hub.status = 200
    provider.retry()
    assert ready(provider).info.name == "qwen3-4b"
    assert all(QWEN.repo in path for _, path in hub.requests)


def test_the_better_model_is_offered_at_each_start_until_the_stand_in_is_kept(start, folder):
    write_gguf(folder / "smollm2-1.7b.gguf")
    provider = start()
    ready(provider)
    assert provider.status().better == "qwen3-4b"
    provider.keep()
    ready(later := start())
    assert provider.status().better == later.status().better == ""


def test_a_choice_is_kept_over_a_restart_before_it_has_loaded(start, hub, folder):
    wanted = catalog.BY_NAME["qwen2.5-coder-7b"]
    write_gguf(hub.root / wanted.source.repo / wanted.source.file)
    hub.answering.clear()
    provider = start()
    provider.choose(wanted.name)
    provider.close()
    hub.answering.set()
    assert ready(start()).info.name == wanted.name
    assert [path.name for path in folder.parent.glob("*.json")] == ["model-choice.json"]


def test_a_pending_choice_that_fails_gives_way_aloud_to_the_model_from_before(start, folder):
    write_gguf(folder / "qwen3-4b.gguf")
    LastChoice(Settings(home=folder.parent), pending=True).write(folder / "lost.gguf")
    provider = start()
    assert ready(provider).info.name == "qwen3-4b"
    assert "lost.gguf" in provider.status().notes[0]
    assert list(folder.parent.glob("*.json")) == []


def test_with_a_model_present_nothing_touches_the_network(start, hub, folder):
    write_gguf(folder / "smollm2-135m.gguf")
    assert ready(start()).info.name == "smollm2-135m"
    assert ready(start("smollm2-135m")).info.name == "smollm2-135m"
    assert hub.requests == []


def test_a_choice_closes_the_old_model_and_is_remembered(start, folder, tmp_path):
    write_gguf(folder / "qwen3-4b.gguf")
    own = write_gguf(tmp_path / "own.gguf")
    provider = start()
    old = ready(provider)
    provider.choose(str(own))
    new = ready(provider)
    assert (old.closed, new.closed, new.path) == (True, False, own)
    provider.close()
    assert new.closed

    assert ready(start("qwen3-4b")).info.name == "qwen3-4b"  # A flag holds for one run.
    assert ready(start()).path == own
    own.unlink()
    later = start()
    assert ready(later).info.name == "qwen3-4b"
    assert "own.gguf, is gone" in later.status().notes[0]


def test_a_bad_choice_leaves_the_working_model_loaded(start, folder, tmp_path):
    write_gguf(folder / "qwen3-4b.gguf")
    (tmp_path / "notes.txt").write_text("hello")
    provider = start()
    working = ready(provider)
    with pytest.raises(WebideError, match="neither a model's name nor a file"):
        provider.choose("qwen-typo")
    provider.choose(str(tmp_path / "notes.txt"))
    assert ready(provider) is working and not working.closed
    assert "not a GGUF file" in provider.status().notes[0]
    assert list(folder.parent.glob("model-choice*")) == []


def test_a_half_downloaded_gguf_is_named_and_never_loaded(start, tmp_path):
    path = write_gguf(tmp_path / "half.gguf")
    path.write_bytes(path.read_bytes()[:8000])
    provider = start(str(path))
    with pytest.raises(WebideError, match=r"incomplete: it has 8,000 of .*Download it again"):
        ready(provider)
    assert provider.status().model.state == "failed"


@pytest.mark.real_model
def test_a_model_with_no_chat_template_says_so_and_one_untrained_on_gaps_fills_none(
    start, real_model, tmp_path, monkeypatch
):
    monkeypatch.setenv("WEBIDE_TUNE", "0")
    monkeypatch.setattr(
        ChatTemplate, "fills_in_middle", property(lambda _: True, lambda *_: None), False
    )
    bare = tmp_path / "bare.gguf"
    bare.write_bytes(real_model.read_bytes().replace(b".chat_template", b".chat_tenplate", 1))
    provider = start(str(bare), loader=Loader)
    ready(provider)
    status = provider.status()
    bare.unlink()
    assert "bare has no chat template" in status.notes[0] and status.notes[0] in status.model.limits
    assert not status.model.fills_in_middle
    assert read_shape(real_model).has_chat_template


@pytest.mark.parametrize(
    ("name", "way_out"),
    [("new.gguf", "Choose another model"), ("sha256-" + "0" * 64, "Use Ollama as a server")],
)
def test_an_unknown_architecture_is_named(start, tmp_path, name, way_out):
    path = write_gguf(tmp_path / name, architecture="future9")
    provider = start(str(path), loader=Loader)
    with pytest.raises(WebideError, match=rf"unknown model architecture: 'future9'.*{way_out}\.$"):
        ready(provider)


def test_without_a_compiler_the_cure_is_named_and_choosing_again_retries(
    start, folder, tmp_path, monkeypatch
):
    for name in ("qwen3-4b", "smollm2-135m"):
        write_gguf(folder / f"{name}.gguf")
    pip = FakePip(tmp_path / "pip", monkeypatch)
    pip.finish(NO_COMPILER)
    provider = start()
    with pytest.raises(WebideError, match=r"no working C\+\+ compiler. \w+"):
        ready(provider)
    assert (provider.status().engine.state, provider.status().notes) == ("missing", ())
    assert "CMAKE_CXX_COMPILER" in (folder.parent / "engine-build.log").read_text()
    pip.finish()
    provider.choose("qwen3-4b")
    assert ready(provider).info.name == "qwen3-4b"


def test_listeners_get_every_state_but_not_every_step_of_progress(monkeypatch):
    monkeypatch.setattr("webide.engine.status_board.PROGRESS_INTERVAL_SECONDS", 1e9)
    with closing(StatusBoard()) as board:
        seen, model = [], board.status.model
        board.subscribe(lambda status: 1 / 0)
        board.subscribe(lambda status: seen.append(status.model.state))
        board.subscribe(lambda status: seen.append("unsubscribed"))()
        for state in ("downloading", "converting", "ready"):
            for step in range(100):
                board.update(model=model.model_copy(update={"state": state, "progress": step}))
        until(lambda: "ready" in seen)
    assert seen == ["downloading", "converting", "ready"]


def test_the_provider_imports_no_heavy_library():
    heavy = "{'numpy', 'huggingface_hub', 'llama_cpp', 'gguf'}"
    code = f"import sys, webide.engine.provider; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
