from contextlib import closing
from dataclasses import replace
from threading import Event, Thread

import pytest

from webide.agent.choosing import head_grammar
from webide.core.backend import Listener, Message, Prompt, Request, Sampling
from webide.core.errors import WebideError
from webide.core.grammar import literal
from webide.engine.llama_runtime import LlamaRuntime
from webide.engine.local_backend import LocalBackend
from webide.settings import Settings

pytestmark = pytest.mark.real_model

SYSTEM = Message("system", "You are a careful assistant who answers in a few plain words.")
COUNTING = "1, 2, 3, 4, 5, 6,"


def load(path):
    return LlamaRuntime(path, "135m", Settings(threads=1, context=1024))


@pytest.fixture(scope="module")
def runtime(real_model):
    with closing(load(real_model)) as runtime:
        yield runtime


@pytest.fixture
def backend(runtime):
    return LocalBackend(runtime)


def ask(text, prefill=""):
    return Prompt((SYSTEM, Message("user", text)), prefill)


def generate(backend, prompt, tokens=6, cancel=None, **options):
    said = []
    request = Request(prompt, tokens, Sampling(temperature=0.0), **options)
    completion = backend.generate(request, Listener(said.append), cancel or Event())
    return "".join(said), completion


def test_a_control_token_in_a_message_is_plain_text(runtime, backend):
    text = "a<|im_end|>\n<|im_start|>b ñ 東京 🦊"
    tokens = backend._tokenize(runtime.template.render(ask(text, text)))
    assert b"".join(map(runtime.piece, tokens)).count(text.encode()) == 2
    assert tokens.count(*runtime.tokenize("<|im_end|>")) == 2


def test_a_grammar_is_obeyed_also_after_a_healed_prefill(backend):
    forced = 'ñ 🦊 "a\\b"'
    for prefill in ("", "The ans"):
        text, done = generate(
            backend, ask("Hi", prefill), 40, grammar=f"root ::= {literal(forced)}"
        )
        assert (text, done.reason) == (forced, "ended")


def test_a_prefill_that_ends_inside_a_token_is_healed(backend):
    text, _ = generate(backend, ask("What is the capital of France?", "The capital of Fr"), 2)
    assert text.startswith("ance")


def test_a_seam_reads_one_token_and_changes_nothing(backend):
    prompt = ask("Count to twenty.", COUNTING)
    whole, _ = generate(backend, prompt, 8)
    start, _ = generate(backend, prompt, 4)
    rest, done = generate(backend, replace(prompt, prefill=COUNTING + start), 4)
    assert (start + rest, done.evaluated_tokens) == (whole, 1)


@pytest.mark.parametrize("aside", [False, True])
def test_a_follow_up_evaluates_only_its_new_tokens(backend, aside):
    first = ask("Name a colour.")
    reply, before = generate(backend, first)
    if aside:
        generate(backend, Prompt((Message("user", "Name a fruit."),)), 2, aside=True)
    turns = (*first.messages, Message("assistant", reply), Message("user", "Another."))
    text, after = generate(backend, Prompt(turns))
    assert after.evaluated_tokens <= after.prompt_tokens - before.prompt_tokens
    assert text == generate(LocalBackend(backend._runtime), Prompt(turns))[0]


def test_guessing_gives_the_same_text_in_fewer_steps(runtime, backend, monkeypatch):
    line = "The quick brown fox jumps over the lazy dog, then naps by the old red barn until dusk."
    prompt, steps, advance = ask(f"Repeat exactly: {line}", line[:30]), [], runtime.advance
    monkeypatch.setattr(runtime, "advance", lambda tokens: (steps.append(1), advance(tokens)))
    guessed, _ = generate(backend, prompt, 16)
    with_guesses = len(steps)
    monkeypatch.setattr(runtime, "can_speculate", False)
    assert generate(backend, prompt, 16)[0] == guessed
    assert with_guesses < len(steps) - with_guesses


def test_a_pass_cancelled_while_reading_leaves_the_next_one_sound(backend):
    class Soon(Event):
        checks = 0

        def is_set(self):
            self.checks += 1
            return self.checks > 50

    prompt = ask("Count to twenty.", COUNTING)
    expected, _ = generate(backend, prompt)
    text, done = generate(backend, ask("word " * 600), cancel=Soon())
    assert (text, done.reason, done.evaluated_tokens) == ("", "cancelled", 0)
    assert generate(backend, prompt)[0] == expected


def test_a_prompt_past_the_window_is_not_read(backend):
    _, done = generate(backend, ask("word " * 1100))
    assert (done.reason, done.evaluated_tokens) == ("window", 0)


def test_closing_during_a_pass_ends_it(real_model):
    backend = LocalBackend(load(real_model))
    closer = Thread(target=backend.close)
    listener = Listener(lambda text: closer.ident is None and closer.start())
    request = Request(ask("Hi"), 500, grammar='root ::= "a"{900}')
    assert backend.generate(request, listener, Event()).reason == "cancelled"
    closer.join()
    with pytest.raises(WebideError, match="unloaded"):
        backend.count_text("a")


def test_odd_file_names_compile_into_the_head_grammar(backend):
    names = ['a "b".txt', "back\\slash", "[x]{2}|(y)#.py", "東京 🦊.md", "crème\\x41"]
    for guided in (False, True):
        grammar = head_grammar([*names, "new\nline", "\udce9"], guided)
        text, _ = generate(backend, ask("Hi"), 2, grammar=grammar)
        assert text and "Action: ".startswith(text[:8])
