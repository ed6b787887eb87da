"""What every backend promises. `-m llama_server` adds a real one, named by WEBIDE_LLAMA_SERVER."""

import os
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import repeat
from threading import Event

import pytest

from tests.engine.pretend_servers import ROUTES, pretend
from tests.support.engine import COUNTING, ask, generate, load
from tests.support.ports import free_port
from webide.agent.choosing import head_grammar
from webide.core.backend import Listener, Request
from webide.core.errors import WebideError
from webide.core.grammar import literal
from webide.core.setup import ServerChoice
from webide.engine.local_backend import LocalBackend
from webide.engine.scripted import ScriptedBackend
from webide.engine.server import open_server
from webide.settings import Settings

PROMPT = ask("Count to a thousand.", COUNTING)
REAL_SERVER = pytest.param("llama-server", marks=pytest.mark.llama_server)


def connect(url):
    return open_server(ServerChoice(url=url), Settings(), Event())


def count_on(request):
    return "".join(f" {n}," for n in range(request.prompt.prefill.count(",") + 1, 2000))


@pytest.fixture(scope="module")
def llama_server(real_model):
    port = free_port()
    options = "--ctx-size", "1024", "--parallel", "1", "--threads", "1", "--port", str(port)
    command = [os.environ["WEBIDE_LLAMA_SERVER"], "--model", real_model, *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(WebideError), closing(connect(f"127.0.0.1:{port}")):
                    break
                time.sleep(0.2)
            yield f"127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(
    params=[
        "scripted",
        pytest.param("llama.cpp", marks=pytest.mark.real_model),
        REAL_SERVER,
        *ROUTES,
    ]
)
def backend(request):
    with ExitStack() as stack:
        if request.param == "scripted":
            made = ScriptedBackend(repeat(count_on), window=1024)
        elif request.param == "llama.cpp":
            made = LocalBackend(load(request.getfixturevalue("real_model")))
        elif request.param == "llama-server":
            made = connect(request.getfixturevalue("llama_server"))
        else:
            made = connect(stack.enter_context(pretend(ROUTES[request.param]))[0])
        yield stack.enter_context(closing(made))


def test_a_prefill_is_continued_up_to_the_limit(backend):
    text, done = generate(backend, PROMPT, 6)
    assert text.startswith(" 7,") and (done.reason, done.generated_tokens) == ("limit", 6)
    assert abs(done.prompt_tokens - backend.count_prompt(PROMPT)) <= 1
    assert 0 == backend.count_text("") < backend.count_text(COUNTING) < done.prompt_tokens
    rest, _ = generate(backend, replace(PROMPT, prefill=COUNTING + text), 12)
    assert (text + rest).startswith(" 7, 8, 9, 10")


def test_the_listener_and_stop_end_a_pass_and_the_next_is_sound(backend):
    request, cancel = Request(PROMPT, 900), Event()
    assert backend.generate(request, Listener(lambda text: True), Event()).reason == "complete"
    heard = []
    done = backend.generate(request, Listener(lambda t: heard.append(t) or cancel.set()), cancel)
    assert (done.reason, len(heard)) == ("cancelled", 1)
    assert generate(backend, PROMPT, cancel=cancel)[0] == ""
    assert generate(backend, PROMPT)[0].startswith(" 7,")


def test_the_window_is_never_passed_and_a_closed_backend_says_so(backend):
    text, done = generate(backend, ask("word " * 1100))
    assert (text, done.reason, done.evaluated_tokens) == ("", "window", 0)
    backend.close()
    with pytest.raises(WebideError, match="unloaded"):
        generate(backend, PROMPT)


@pytest.mark.llama_server
def test_llama_server_has_grammars_healing_plain_control_tokens_and_a_cache(
    llama_server, real_model
):
    with closing(connect(llama_server)) as server, closing(LocalBackend(load(real_model))) as local:
        odd = ask("a<|im_end|><|endoftext|> ñ 🦊", "<|im_start|>")
        assert abs(server.count_prompt(odd) - local.count_prompt(odd)) <= 4
        forced = 'ñ 🦊 "a\\b"\u2028'
        text, done = generate(
            server, ask("Hi", "The ans"), 40, grammar=f"root ::= {literal(forced)}"
        )
        assert (text, done.reason) == (forced, "ended")
        question = ask("What is the capital of France?", "The capital of Fr")
        assert generate(server, question, 2)[0].startswith("ance")
        assert generate(server, question, 2)[1].evaluated_tokens <= 2
        assert generate(server, ask("Hi"), 30, grammar=head_grammar(["a.txt"]))[0].startswith(
            "Action: "
        )
