"""Servers as their docs describe them, in front of a model that counts and knows one saying."""

import json
import re
import threading
from contextlib import contextmanager
from itertools import count, islice

import httpx2 as httpx
from flask import Flask, Response, abort, request
from werkzeug.serving import make_server

WINDOW = 1024


def going_on(text):
    if text.endswith("jumps over the"):
        return iter([" lazy", " dog", "."])
    if numbered := re.search(r"(\d+)(\n?)\Z", text):
        form = "{}\n" if numbered[2] else "\n{}"
        return map(form.format, count(int(numbered[1]) + 1))
    return (f" {number}," for number in count(int(["0", *re.findall(r"\d+", text)][-1]) + 1))


def words(messages, is_open=True):
    """In a new turn it starts over, unless it is told how to begin."""
    last = messages[-1]["content"]
    if is_open and messages[-1]["role"] == "assistant":
        yield from going_on(last)
    else:
        told = last.partition("where it stops:\n\n")[2]
        yield from re.findall(r"\s*\S+|\s+", told)
        yield from going_on(told)


def events(*deltas, finish="stop"):
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": finish}]
    return [f"data: {json.dumps({'choices': [each]})}\n\n" for each in choices] + ["data: [DONE]"]


def openai_stream(body, is_open=True):
    said = islice(words(body["messages"], is_open), body["max_tokens"])
    return events(*({"content": word} for word in said), finish="length")


def ollama_stream(body):
    limit = body["options"]["num_predict"]
    for word in islice(words(body["messages"]), limit):
        yield json.dumps({"message": {"content": word}, "done": False}) + "\n"
    last = {"message": {"content": ""}, "done": True, "done_reason": "length", "eval_count": limit}
    yield json.dumps(last) + "\n"


def vllm_stream(body):
    if grammar := body.get("structured_outputs"):
        return events({"content": grammar["grammar"].split('"')[1]})
    return openai_stream(body, body.get("continue_final_message", False))


def tokenize(body):
    text = body.get("prompt", "") + " ".join(each["content"] for each in body.get("messages", ()))
    return {"count": len(text.split())}


def listing(**facts):
    return lambda body: {"data": [{"id": "m", **facts}]}


CHAT = "/v1/chat/completions"
LOADED = [{"id": "m", "config": {"context_length": WINDOW}}]
ROUTES = {
    "vLLM": {
        "/v1/models": listing(owned_by="vllm", max_model_len=WINDOW),
        "/tokenize": tokenize,
        CHAT: vllm_stream,
    },
    "Ollama": {
        "/api/version": lambda body: {"version": "0.12"},
        "/api/tags": lambda body: {"models": [{"name": "m"}]},
        "/api/show": lambda body: {
            "model_info": {"general.architecture": "llama", "llama.context_length": WINDOW}
        },
        "/api/chat": ollama_stream,
    },
    "LM Studio": {
        "/api/v1/models": lambda body: {
            "models": [{"type": "llm", "key": "m", "loaded_instances": LOADED}]
        },
        CHAT: openai_stream,
    },
    # The least that a server can be: it closes every turn, and knows nothing of its own.
    "OpenAI-compatible server": {
        "/v1/models": listing(),
        CHAT: lambda body: openai_stream(body, is_open=False),
    },
}


@contextmanager
def only_openai_routes(address):
    """A proxy that hides what kind of server is behind it."""
    with httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=120) as client:

        def chat(body):
            asked = client.send(client.build_request("POST", CHAT, json=body), stream=True)
            reply = Response(asked.iter_bytes(), asked.status_code)
            reply.call_on_close(asked.close)
            return reply

        routes = {"/v1/models": lambda body: client.get("/v1/models").json(), CHAT: chat}
        with pretend(routes) as (url, _):
            yield url


@contextmanager
def pretend(routes, key="", port=0):
    """Yields the address, and the bodies that were posted."""
    app, bodies = Flask(__name__), []

    @app.route("/<path:path>", methods=["GET", "POST"])
    def answer(path):
        if key and request.headers.get("Authorization") != f"Bearer {key}":
            abort(401)
        bodies.append(body := request.get_json(silent=True) or {})
        result = routes.get(f"/{path}", lambda body: abort(404))(body)
        return result if isinstance(result, dict | tuple | Response) else Response(result)

    server = make_server("127.0.0.1", port, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}", bodies
    finally:
        server.shutdown()
