from contextlib import closing
from threading import Event

import pytest

from tests.engine.pretend_servers import ROUTES, pretend
from tests.models.tiny_models import write_gguf
from tests.support.engine import ask, generate
from tests.support.ports import free_port
from webide.core.errors import WebideError
from webide.core.setup import ServerChoice
from webide.engine.provider import ModelProvider
from webide.engine.server import list_models, open_server
from webide.engine.server.cloud import confirm
from webide.settings import Settings


def connect(url, **more):
    return closing(open_server(ServerChoice(url=url, **more), Settings(), Event()))


@pytest.mark.parametrize("kind", ROUTES)
def test_each_kind_is_recognised_and_says_what_is_degraded(kind):
    with pretend(ROUTES[kind], key="k") as (url, _):
        assert list_models(ServerChoice(url=f"{url}/v1/", key="k")) == (kind, {"m": None})
        with connect(url, key="k") as backend:
            assert backend.info.address == url
            told = " ".join(backend.served.limits)
            assert ("No grammars" in told) != backend.info.has_grammars == (kind == "vLLM")
        with pytest.raises(WebideError, match="wants another key"):
            connect(url)
        with pytest.raises(WebideError, match=r"has no model x\. It has: m"):
            connect(url, key="k", model="x")


def test_vllm_is_sent_the_prefill_and_the_grammar():
    with pretend(ROUTES["vLLM"]) as (url, bodies), connect(url) as backend:
        generate(backend, ask("Hi", "1,"), grammar='root ::= "a"')
    sent = bodies[-1]
    assert (sent["continue_final_message"], sent["add_generation_prompt"]) == (True, False)
    assert sent["structured_outputs"] == {"grammar": 'root ::= "a"'}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['{"error": "out of memory"}\n'], "failed: out of memory"),
        (['{"message": {"content": "a"}, "done": false}\n'], "hung up in the middle"),
        (['{"other": 1}\n'], "cannot read"),
    ],
)
def test_a_failing_server_is_named_with_the_cause(lines, message):
    routes = ROUTES["Ollama"] | {"/api/chat": lambda body: iter(lines)}
    with (
        pretend(routes) as (url, _),
        connect(url) as backend,
        pytest.raises(WebideError, match=message),
    ):
        generate(backend, ask("Hi"))


def test_stop_does_not_wait_for_a_server_that_is_still_reading():
    cancel, released = Event(), Event()
    routes = ROUTES["Ollama"] | {"/api/chat": lambda body: (cancel.set(), released.wait(), {})[2]}
    with pretend(routes) as (url, _), connect(url) as backend:
        assert generate(backend, ask("Hi"), cancel=cancel)[1].reason == "cancelled"
        released.set()


def test_no_local_model_stands_in_for_a_server_that_is_down(tmp_path):
    write_gguf(tmp_path / "models" / "smollm2-135m.gguf")
    settings = Settings(home=tmp_path, server=f"127.0.0.1:{free_port()}")
    with (
        closing(ModelProvider(settings)) as provider,
        pytest.raises(WebideError, match="Cannot reach"),
    ):
        provider.wait(Event())


def test_a_model_in_ollamas_cloud_gets_no_prompt_until_it_is_confirmed(tmp_path):
    listed = [{"name": "m"}, {"name": "mine", "remote_host": "https://cloud.test"}]
    routes = ROUTES["Ollama"] | {"/api/tags": lambda body: {"models": listed}}
    with pretend(routes) as (url, _):
        server, settings = ServerChoice(url=url, model="mine"), Settings(home=tmp_path)
        models = list_models(server)[1]
        assert (models["m"], models["mine"].host) == (None, "https://cloud.test")
        with pytest.raises(WebideError, match=r"cloud\.test.* leave this machine"):
            open_server(server, settings, Event())
        open_server(server, Settings(home=tmp_path, allow_cloud=True), Event()).close()
        confirm(models["mine"], tmp_path)
        with closing(open_server(server, settings, Event())) as backend:
            assert backend.info.address == f"https://cloud.test (through {url})"
            assert "leave this machine" in backend.served.limits[0]
        listed[1]["remote_host"] = "https://elsewhere.test"
        with pytest.raises(WebideError, match="elsewhere"):
            open_server(server, settings, Event())
