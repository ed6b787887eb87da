"""vLLM, Ollama and LM Studio as their docs describe them, in front of a model that counts."""

import json
import threading
from contextlib import contextmanager
from itertools import count, islice

from flask import Flask, Response, abort, request
from werkzeug.serving import make_server

WINDOW = 1024


def words(messages):
    last = messages[-1]
    start = last["content"].count(",") + 1 if last["role"] == "assistant" else 1
    return (f" {number}," for number in count(start))


def openai_stream(body):
    for word in islice(words(body["messages"]), body["max_tokens"]):
        yield f"data: {json.dumps({'choices': [{'delta': {'content': word}}]})}\n\n"
    yield 'data: {"choices": [{"delta": {}, "finish_reason": "length"}]}\n\ndata: [DONE]\n\n'


def ollama_stream(body):
    limit = body["options"]["num_predict"]
    for word in islice(words(body["messages"]), limit):
        yield json.dumps({"message": {"content": word}, "done": False}) + "\n"
    last = {"message": {"content": ""}, "done": True, "done_reason": "length", "eval_count": limit}
    yield json.dumps(last) + "\n"


def tokenize(body):
    text = body.get("prompt", "") + " ".join(each["content"] for each in body.get("messages", ()))
    return {"count": len(text.split())}


LOADED = [{"id": "m", "config": {"context_length": WINDOW}}]
ROUTES = {
    "vLLM": {
        "/v1/models": lambda body: {"data": [{"id": "m", "max_model_len": WINDOW}]},
        "/tokenize": tokenize,
        "/v1/chat/completions": openai_stream,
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
        "/v1/chat/completions": openai_stream,
    },
}


@contextmanager
def pretend(routes, key=""):
    """Yields the address, and the bodies that were posted."""
    app, bodies = Flask(__name__), []

    @app.route("/<path:path>", methods=["GET", "POST"])
    def answer(path):
        if key and request.headers.get("Authorization") != f"Bearer {key}":
            abort(401)
        bodies.append(body := request.get_json(silent=True) or {})
        result = routes.get(f"/{path}", lambda body: abort(404))(body)
        return result if isinstance(result, dict) else Response(result)

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}", bodies
    finally:
        server.shutdown()
