import pytest

from webide.core.backend import Message, Prompt
from webide.core.errors import WebideError
from webide.engine.chat_template import CHATML, ChatTemplate

TURNS = (
    Message("system", "Rules."),
    Message("user", "A"),
    Message("assistant", "B"),
    Message("user", "C"),
)
EACH = "{% for m in messages if m.role != 'system' %}"
SYSTEM_LAST = EACH + "[{{ messages[0].content if loop.last and messages[0].role == 'system' }}"


def render(source, messages=TURNS, **options):
    return "".join(ChatTemplate(source, ["<|im_end|>"], **options).render(Prompt(messages, "D")))


@pytest.mark.parametrize(
    "source",
    [
        EACH + "[{{ m.content }}]{% endfor %}",
        "{{ raise_exception('No') if messages[0].role == 'system' }}"
        + (EACH + "[{{ m.content }}]{% endfor %}"),
        SYSTEM_LAST + "{{ m.content }}]{% endfor %}",
        EACH + "[{%- generation -%} {{ m.content }}{% endgeneration %}]{% endfor %}",
    ],
    ids=["drops it", "refuses it", "moves it to the last turn", "has generation tags"],
)
def test_the_instructions_come_first_whatever_the_template_does_with_them(source):
    assert render(source) == "[Rules.\n\nA][B][C]D"


def test_the_fallback_template_opens_a_turn_as_it_spells_a_past_one():
    assert render(CHATML, (*TURNS, Message("assistant", "D"))).startswith(render(CHATML))


def test_neighbours_of_one_role_are_joined():
    assert render(CHATML, (TURNS[1], TURNS[3])).count("user") == 1


@pytest.mark.parametrize("source", [CHATML, "{{ bos_token }}" + CHATML])
def test_the_prompt_opens_with_one_bos(source):
    assert render(source, bos="<s>", add_bos=True).startswith("<s><|im_start|>")


@pytest.mark.parametrize("source", ["{% if %}", "{{ 1 / 0 }}", "{{ messages.append(1) }}"])
def test_a_broken_template_is_named_as_the_cause(source):
    with pytest.raises(WebideError, match="chat template"):
        render(source)


def test_an_earlier_turn_is_not_cut_where_it_spells_the_end_of_a_thought():
    source = "{% for m in messages %}[{{ m.content.split('</think>')[-1] }}]{% endfor %}"
    turns = (TURNS[1], Message("assistant", "END = '</think>'"), TURNS[3])
    assert render(source, turns) == "[A][END = '</think>'][C]D"


def test_a_switch_that_the_template_obeys_stays_text_in_a_message():
    source = """{% set m = messages[0].content %}{{ "ON " if "/think" in m }}
{{- m.replace("/think", "") }}"""
    prompt = Prompt((Message("user", "src/thinker.py"),))
    assert "".join(ChatTemplate(source, ()).render(prompt)) == "src/thinker.py"
