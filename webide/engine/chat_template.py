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
from webide.engine.thoughts import format_of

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
        fill_marks: tuple[str, str, str] | None = None,
    ) -> None:
        self._fill_marks = fill_marks
        self.fills_in_middle = fill_marks is not None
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
            "raise_exception": _raise_exception,
            "strftime_now": date.today().strftime,  # Fixed, so that the prefix stays cached.
        }
        # Some templates obey and delete such words wherever a message holds them, as in a path.
        switches = re.findall(r"""["'](/[a-z_]{3,})["'] in """, source)
        self._thoughts = thoughts = format_of(source)
        self.thought_closer = thoughts.closer if thoughts else ""
        # Others cut an earlier turn where it spells a thought's end, which is no control token.
        marks = [*control_tokens, *switches, self.thought_closer]
        spelled = "|".join(re.escape(token) for token in marks if len(token) > 1)
        self._control_token = re.compile(spelled or "(?!)")
        try:
            self._template = environment.from_string(
                _without_generation_tags(source), globals=variables
            )
        except TemplateError as error:
            raise WebideError(f"The model's chat template does not compile: {error}") from error
        self._has_system_role = self._keeps_system_message()
        probe = [Message("user", "Hi")]
        unasked, off, on = (self._apply(probe, switch) for switch in (None, False, True))
        # Some that cannot think have a template that only strips thoughts from their history.
        self.thinks = bool(thoughts) and (off != on or _always_thinks(source, unasked))
        self.thinks_by_default = self.thinks and (unasked == on or unasked != off)

    def render(self, prompt: Prompt) -> list[str]:
        """The prompt's text, in chunks that must be tokenized one by one."""
        if prompt.suffix is not None:
            return self._to_fill(prompt.prefill, prompt.suffix).split(BREAK)
        messages = [Message(m.role, self._defuse(m.content)) for m in prompt.messages]
        if not self._has_system_role:
            messages = [Message("user", m.content) if m.role == "system" else m for m in messages]
        thinks = self.thinks and (prompt.thinking or bool(prompt.thought))
        text = self._opening + self._apply(alternate(messages), thinks).removeprefix(self._opening)
        if self.thinks:
            text = self._with_thought(text, prompt)
        return (text + self._defuse(prompt.prefill)).split(BREAK)

    def _with_thought(self, text: str, prompt: Prompt) -> str:
        """Whatever the template has opened or closed, the turn starts as the prompt asks."""
        marks = self._thoughts
        assert marks
        opener, bare = marks.opening.strip(), text.rstrip()
        if closed := bare.endswith(marks.closer):
            before, found, between = bare.removesuffix(marks.closer).rpartition(opener)
            bare = before if found and not between.strip() else bare.removesuffix(marks.closer)
        turn = bare.removesuffix(opener) if closed or bare.endswith(opener) else text
        if prompt.thinking:
            return turn + marks.opening
        if prompt.thought:
            return turn + marks.opening + self._defuse(prompt.thought.rstrip()) + marks.closing
        return text if closed else turn + marks.skipping

    def _to_fill(self, before: str, after: str) -> str:
        if not self._fill_marks:
            raise WebideError("This model has no tokens for filling in the middle of a text.")
        prefix, suffix, middle = self._fill_marks
        return f"{self._opening}{prefix}{self._defuse(before)}{suffix}{self._defuse(after)}{middle}"

    def plain(self, text: str) -> list[str]:
        return self._defuse(text).split(BREAK)

    def _defuse(self, text: str) -> str:
        return self._control_token.sub(lambda found: found[0][0] + BREAK + found[0][1:], text)

    def _apply(self, messages: list[Message], thinking: bool | None = False) -> str:
        switch = {} if thinking is None else {"enable_thinking": thinking, "thinking": thinking}
        try:
            return self._template.render(messages=[vars(each) for each in messages], **switch)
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


def _always_thinks(source: str, rendered: str) -> bool:
    """It has no switch, and its prompt opens a thought or tells of one."""
    signs = ("<think>", "[THINK]", "Reasoning: ")
    return any(sign in rendered for sign in signs) or "<｜Assistant｜>" in source


def alternate(messages: list[Message]) -> list[Message]:
    """Joins neighbours of one role, which many templates refuse."""
    joined: list[Message] = []
    for message in messages:
        if joined and joined[-1].role == message.role:
            message = Message(message.role, f"{joined.pop().content}\n\n{message.content}")
        joined.append(message)
    return joined
