"""Renders a prompt with the model's own Jinja template, keeping message text as plain text."""

import json
import re
from collections.abc import Collection
from datetime import date
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from webide.core.backend import Message, Prompt
from webide.core.errors import WebideError

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant{{ '\\n' }}"  # Jinja drops a line break that ends a template.
)

# Put inside every control token that a message spells out, so that the tokenizer never sees one
# whole. A lone surrogate cannot occur in decoded text.
BREAK = "\udfff"

# Transformers' own tag, which marks the assistant's text for training and renders as nothing.
_GENERATION_TAG = re.compile(r"(\{%[-+]?\s*)(end)?generation(\s*[-+]?%\})")


def _without_generation_tags(source: str) -> str:
    return _GENERATION_TAG.sub(r"\1\2with\3", source)


def _raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def _to_json(value: object, indent: int | None = None, **_: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


class ChatTemplate:
    def __init__(
        self,
        source: str,
        control_tokens: Collection[str],
        bos: str = "",
        eos: str = "",
        add_bos: bool = False,
    ) -> None:
        self._opening = bos if add_bos else ""
        # The template comes with a downloaded file, so it runs in the sandbox.
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = _to_json
        variables = {
            "bos_token": bos,
            "eos_token": eos,
            "add_generation_prompt": True,
            "enable_thinking": False,
            "raise_exception": _raise_exception,
            "strftime_now": date.today().strftime,  # Fixed, so that the prefix stays cached.
        }
        spelled = "|".join(re.escape(token) for token in control_tokens if len(token) > 1)
        self._control_token = re.compile(spelled or "(?!)")
        try:
            self._template = environment.from_string(
                _without_generation_tags(source), globals=variables
            )
        except TemplateError as error:
            raise WebideError(f"The model's chat template does not compile: {error}") from error
        self._has_system_role = self._keeps_system_message()

    def render(self, prompt: Prompt) -> list[str]:
        """The prompt's text, in chunks that must be tokenized one by one."""
        messages = [Message(m.role, self._defuse(m.content)) for m in prompt.messages]
        if not self._has_system_role:
            messages = [Message("user", m.content) if m.role == "system" else m for m in messages]
        text = self._opening + self._apply(_alternate(messages)).removeprefix(self._opening)
        return (text + self._defuse(prompt.prefill)).split(BREAK)

    def plain(self, text: str) -> list[str]:
        return self._defuse(text).split(BREAK)

    def _defuse(self, text: str) -> str:
        return self._control_token.sub(lambda found: found[0][0] + BREAK + found[0][1:], text)

    def _apply(self, messages: list[Message]) -> str:
        try:
            return self._template.render(messages=[vars(message) for message in messages])
        except Exception as error:  # A template is a program, and can raise anything.
            raise WebideError(f"The model's chat template failed: {error}") from error

    def _keeps_system_message(self) -> bool:
        """And keeps it first: Mistral's moves it to the last turn, which loses the whole cache."""
        turns = [Message("user", "First?"), Message("assistant", "Yes."), Message("user", "Last?")]
        try:
            text = self._apply([Message("system", "Be brief."), *turns])
        except WebideError:
            return False
        return "Be brief." in text.partition("First?")[0]


def _alternate(messages: list[Message]) -> list[Message]:
    """Joins neighbours of one role, which many templates refuse."""
    joined: list[Message] = []
    for message in messages:
        if joined and joined[-1].role == message.role:
            message = Message(message.role, f"{joined.pop().content}\n\n{message.content}")
        joined.append(message)
    return joined
