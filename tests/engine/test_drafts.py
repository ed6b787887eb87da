"""Going on from a draft through a chat route, whatever the server does with a last turn."""

from contextlib import closing, contextmanager
from dataclasses import replace
from threading import Event

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.pretend_servers import CHAT, ROUTES, events, going_on, openai_stream, pretend
from tests.support.engine import ask, generate
from webide.core.backend import Message
from webide.core.errors import WebideError
from webide.core.setup import ServerChoice
from webide.engine.server import open_server
from webide.engine.server.drafts import OpenTurn, Seam, chat_for
from webide.settings import Settings

PLAIN = ROUTES["OpenAI-compatible server"]
LINES = "".join(f"{number}\n" for number in range(1, 100))


@contextmanager
def served(routes):
    with pretend(routes) as (url, bodies):
        backend = open_server(ServerChoice(url=url), Settings(), Event())
        with closing(backend):
            yield backend, bodies


def trimming(body):
    turns = [each | {"content": each["content"].strip()} for each in body["messages"]]
    return openai_stream(body | {"messages": turns})


def echoing(body):
    last = body["messages"][-1]
    echo = events({"content": last["content"]})[:1] * (last["role"] == "assistant")
    return echo + openai_stream(body)


@pytest.mark.parametrize("chat", [openai_stream, trimming, echoing, PLAIN[CHAT]])
def test_nothing_is_added_or_lost_at_a_seam(chat):
    with served(PLAIN | {CHAT: chat}) as (backend, _):
        assert ("from a draft" in str(backend.served.limits)) == (chat is PLAIN[CHAT])
        for draft in (LINES, LINES.rstrip(), LINES[:4]):
            text = draft + generate(backend, ask("Count.", draft), 3)[0]
            assert text.split("\n")[: draft.count("\n") + 3] == [
                str(number + 1) for number in range(draft.count("\n") + 3)
            ]


def test_an_answer_that_does_not_fit_on_the_draft_is_never_joined_to_it():
    with served(routes := dict(PLAIN)) as (backend, _):
        routes[CHAT] = lambda body: events({"content": "Sure! Here is a new list."})
        with pytest.raises(WebideError, match="did not go on from its draft"):
            generate(backend, ask("Count.", LINES))


@pytest.mark.parametrize("renders", [True, False], ids=["new", "old"])
def test_ollama_goes_on_from_a_draft_though_the_template_closes_the_turn(renders):
    def chat(body):
        if renders and body.get("_debug_render_only"):
            return {"_debug_info": {"rendered_template": "<assistant>"}}
        closed = [*body["messages"], {"role": "user", "content": body["messages"][-1]["content"]}]
        return ROUTES["Ollama"]["/api/chat"](body | {"messages": closed})

    def raw(body):
        assert body["raw"] and body["prompt"].startswith("<assistant>")
        return {"response": next(going_on(body["prompt"])), "done": True}

    with served(ROUTES["Ollama"] | {"/api/chat": chat, "/api/generate": raw}) as (backend, _):
        assert generate(backend, ask("Count.", "1, 2,"), 1)[0] == " 3,"
        assert ("from a draft" in str(backend.served.limits)) != renders


def test_a_servers_template_cannot_cut_a_turn_at_the_end_of_a_thought():
    code, seen = "END = '</think>'\nSIZE = 1", []

    def chat(body):
        turns = body["messages"]
        for turn in turns:
            if turn["role"] == "assistant":
                turn["content"] = turn["content"].split("</think>")[-1]
        seen[:] = [turn["content"] for turn in turns]
        return openai_stream(body)

    with served(PLAIN | {CHAT: chat}) as (backend, _):
        asked = ask("Write it.")
        later = (*asked.messages, Message("assistant", code), Message("user", "Again."))
        for prompt in (replace(asked, messages=later), replace(asked, prefill=code)):
            generate(backend, prompt)
            assert code in "".join(seen)


TEXT = st.lists(st.sampled_from(["a", "b = 1", "\n", "    ", "`", "x" * 30 + "\n"]), max_size=60)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(TEXT, TEXT, st.sampled_from(["asked", "from the top", "trims", "echoes"]), st.integers(1, 9))
def test_a_seam_passes_on_exactly_what_is_new_however_the_answer_is_cut(old, new, kind, step):
    draft, rest = "#" + "".join(old), "".join(new)
    turns = {"trims": OpenTurn("way", trims=True), "echoes": OpenTurn("way", True, True)}
    chat = chat_for(ask("Write.", draft), turns.get(kind), has_grammars=False)
    answer = (f"Sure:\n{draft}" if kind == "from the top" else chat.echo + chat.again) + rest
    seam = Seam(chat)
    assert "".join(seam.feed(answer[at : at + step]) for at in range(0, len(answer), step)) == rest
    assert not seam.is_missing
