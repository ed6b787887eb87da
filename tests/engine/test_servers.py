import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier, Event, Semaphore

import pytest

from tests.engine.pretend_servers import (
    CHAT,
    ROUTES,
    events,
    listing,
    openai_stream,
    pretend,
    vllm_stream,
)
from tests.models.tiny_models import write_gguf
from tests.support.engine import ask, generate
from tests.support.ports import free_port
from webide.core.backend import Listener, Request
from webide.core.errors import Cancelled, WebideError
from webide.core.setup import ServerChoice
from webide.engine.provider import ModelProvider
from webide.engine.server import list_models, open_server
from webide.engine.server.cloud import confirm
from webide.engine.server.lanes import Lanes
from webide.settings import Settings

PLAIN = ROUTES["OpenAI-compatible server"]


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
            assert ("estimated" in told) == (kind != "vLLM")
            assert ("from a draft" in told) == ("8,192 is assumed" in told) == ("OpenAI" in kind)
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
    with pretend(routes := dict(ROUTES["Ollama"])) as (url, _), connect(url) as backend:
        routes["/api/chat"] = lambda body: iter(lines)
        with pytest.raises(WebideError, match=message):
            generate(backend, ask("Hi"))


def test_stop_does_not_wait_for_a_server_that_is_still_reading_or_loading():
    cancel, released = Event(), Event()
    with pretend(routes := dict(ROUTES["Ollama"])) as (url, _), connect(url) as backend:
        routes["/api/chat"] = lambda body: (cancel.set(), released.wait(), {})[2]
        assert generate(backend, ask("Hi"), cancel=cancel)[1].reason == "cancelled"
        cancel.clear()
        with pytest.raises(Cancelled):
            open_server(ServerChoice(url=url), Settings(), cancel)
        released.set()


def test_no_local_model_stands_in_for_a_server_that_is_down_and_it_is_used_once_up(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("webide.engine.provider.RETRY_SECONDS", 0.01)
    write_gguf(tmp_path / "models" / "smollm2-135m.gguf")
    port, is_ready, refusals = free_port(), Event(), iter([({"error": "Loading model"}, 503)])
    settings = Settings(home=tmp_path, server=f"127.0.0.1:{port}")
    with closing(ModelProvider(settings)) as provider:
        provider.subscribe(lambda status: status.model.state == "ready" and is_ready.set())
        with pytest.raises(WebideError, match=r"Cannot reach.* as soon as it answers"):
            provider.wait(Event())
        with pretend(PLAIN | {"/v1/models": lambda b: next(refusals, listing()(b))}, port=port):
            assert is_ready.wait(60)
            assert generate(provider.wait(Event()), ask("Count."), 2)[0] == " 1, 2,"


@pytest.mark.parametrize("refusal", [({"error": {"message": "No."}}, 400), ["data: [DONE]\n\n"]])
def test_vllm_with_speculative_decoding_is_sent_no_min_p(refusal):
    def chat(body):
        return refusal if body.get("min_p") and body.get("temperature", 1) else vllm_stream(body)

    with pretend(ROUTES["vLLM"] | {CHAT: chat}) as (url, bodies), connect(url) as backend:
        done = backend.generate(Request(ask("Hi"), 2), Listener(lambda text: False), Event())
        assert done.reason == "limit" and bodies[-1]["top_k"] == 40
        assert "It refuses these sampling settings: min_p." in backend.served.limits


def test_a_strict_server_under_another_path_that_does_not_stream_works():
    def chat(body):
        if set(body) - {"model", "messages", "stream", "max_completion_tokens"}:
            return {"error": {"message": "Unknown parameter."}}, 400
        return {"choices": [{"message": {"content": "Hello."}, "finish_reason": "stop"}]}

    routes = {
        "/ai/models": listing(id="org/Tiny-1.7B-Instruct", context_length=4096),
        "/ai/chat/completions": chat,
        "/ai/props": lambda body: ({}, 403),
    }
    with pretend(routes) as (url, _), connect(f"{url}/ai/chat/completions") as backend:
        assert (backend.info.window, backend.info.parameters) == (4096, 1_700_000_000)
        assert generate(backend, ask("Hi"))[0] == "Hello."


def test_a_server_that_only_imitates_llama_server_is_used_through_its_chat_route():
    props = {"/props": lambda body: {"default_generation_settings": {"n_ctx": 2048}}}
    with pretend(PLAIN | props) as (url, _), connect(url) as backend:
        assert generate(backend, ask("Count."), 2)[0] == " 1, 2,"


def test_llama_swap_gives_all_that_the_server_behind_it_can_do():
    listed = [{"id": name, "owned_by": "llama-swap"} for name in ("org/big one", "remote")]
    routes = {f"/upstream/org/big one{path}": route for path, route in ROUTES["vLLM"].items()}
    routes |= {"/v1/models": lambda body: {"data": listed}, CHAT: openai_stream}
    routes["/api/version"] = lambda body: {"version": "its own"}
    with pretend(routes) as (url, bodies):
        assert list_models(ServerChoice(url=url))[0] == "llama-swap"
        for name, sent, has_grammars in (("org/big one", "m", True), ("remote", "remote", False)):
            with connect(url, model=name) as backend:
                assert generate(backend, ask("Count.", "1,"), 1)[0] == " 2,"
                assert (backend.info.name, backend.info.has_grammars) == (name, has_grammars)
                assert bodies[-1]["model"] == sent


def test_a_model_that_thinks_regardless_has_its_whole_budget_for_the_answer():
    def chat(body):
        said = [{"reasoning_content": "Hm."}] * 50 + [{"content": "a"}] * 50
        return events(*said[: body["max_tokens"]], finish="length")

    with pretend(PLAIN | {CHAT: chat}) as (url, _), connect(url) as backend:
        text, done = generate(backend, ask("Hi"), 3)
        assert (text, done.reason) == ("aaa", "limit")
        assert "thinks before every answer" in " ".join(backend.served.limits)


def test_an_estimate_that_was_too_low_ends_as_a_full_window_and_is_corrected():
    def chat(body):  # A digit is a token.
        if len(body["messages"][-1]["content"]) > 1024:
            return {"error": "the input length exceeds the context length"}, 400
        return openai_stream(body)

    with pretend(ROUTES["LM Studio"] | {CHAT: chat}) as (url, _), connect(url) as backend:
        assert backend.count_prompt(digits := ask("1" * 1500)) < 1024
        assert generate(backend, digits)[1].reason == "window"
        assert backend.count_prompt(digits) >= 1024


@pytest.mark.parametrize("slots", [1, 3])
def test_lanes_are_found_by_trying_and_parallel_passes_share_them(slots):
    free, together = Semaphore(slots), Barrier(slots, timeout=60)

    def chat(body):
        first, *rest = openai_stream(body)
        if body["max_tokens"] < 20:
            yield from (first, *rest)
            return
        if free.acquire(blocking=False):  # The others hear nothing while these are served.
            yield first
            together.wait()
            Event().wait(0.5)
            yield from rest

    with pretend(PLAIN | {CHAT: chat}) as (url, _), connect(url) as backend:
        assert backend.info.lanes == slots
        free = Semaphore(slots)
        with ThreadPoolExecutor(slots) as pool:
            passes = pool.map(
                lambda _: generate(backend, ask("Hi"), 20, parallel=True), range(slots)
            )
            assert [done.generated_tokens for _, done in passes] == [20] * slots


@pytest.mark.parametrize(
    ("count", "tokens", "waits"), [(1, 1, True), (2, 401, True), (2, 400, False)]
)
def test_a_pass_waits_for_a_free_lane_and_for_room_in_a_shared_cache(count, tokens, waits):
    lanes, polls = Lanes(count, shared_tokens=1000), []
    with lanes.taken(600, bool), lanes.taken(tokens, lambda: not polls.append(1)):
        assert bool(polls) == waits


def fragment(arguments, name=None, **marks):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **marks}]}


A, B = '{"path": "ñ.py", "content": "a\\n"}', '{"command": "ls"}'
CALLS = {
    "in interleaved fragments": [
        fragment("", "write", index=0, id="a"),
        fragment(A[:9], index=0),
        fragment(B, "run", index=1, id="b"),
        fragment(A[9:], index=0),
    ],
    "with one index": [fragment(A, "write", index=0), fragment(B, "run", index=0)],
    "named in every fragment": [
        *(fragment(part, "write", index=0, id="a") for part in (A[:9], A[9:])),
        fragment(B, "run", index=0, id="b"),
    ],
    "as objects": [fragment(json.loads(A), "write"), fragment(json.loads(B), "run")],
}


def test_every_structured_call_reaches_a_listener_that_stops_at_the_first():
    def heard_from(backend):
        heard = []
        listener = Listener(lambda text: heard.append(text) or "<tool_call>" in text)
        backend.generate(Request(ask("Hi"), 9), listener, Event())
        return "".join(heard)

    expected = (
        f'Sure.\n<tool_call>\n{{"name": "write", "arguments": {A}}}\n</tool_call>\n'
        f'<tool_call>\n{{"name": "run", "arguments": {B}}}\n</tool_call>'
    )
    with pretend(routes := dict(PLAIN)) as (url, _), connect(url) as backend:
        for form, deltas in CALLS.items():
            routes[CHAT] = lambda body, deltas=deltas: events({"content": "Sure."}, *deltas)
            assert heard_from(backend) == expected, form
        routes[CHAT] = lambda body: events(fragment(A[:9], "write", index=0), finish="length")
        assert A[:8] in heard_from(backend)
    with pretend(routes := dict(ROUTES["Ollama"])) as (url, _), connect(url) as backend:
        said = [{"content": "Sure."}, *CALLS["as objects"], {}]
        lines = [{"message": {"content": ""} | each, "done": not each} for each in said]
        routes["/api/chat"] = lambda body: [json.dumps(line) + "\n" for line in lines]
        assert heard_from(backend) == expected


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
