"""Renders the prompt templates. A line `@user` or `@assistant` in one starts that role's turn."""

import re
from functools import cache
from typing import Any, cast

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from webide.core.backend import Message, Role

# Turns are marked in the template's source, so text put into it can never start one.
_TURN = "\udffe"
_TURN_LINE = re.compile(r"^@(user|assistant)\n", re.MULTILINE)
_FOLDERS = ("prompts", "kit/templates")


class _Prompts(PackageLoader):
    def get_source(self, environment: Environment, template: str) -> Any:
        source, *rest = super().get_source(environment, template)
        return _TURN_LINE.sub(rf"{_TURN}\1\n", source.replace("\r\n", "\n")), *rest


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=ChoiceLoader([_Prompts("webide.agent", each) for each in _FOLDERS]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["slug"] = slug
    return environment


def render_text(name: str, **values: object) -> str:
    return _environment().get_template(f"{name}.j2").render(**values)


def render_messages(name: str, **values: object) -> tuple[Message, ...]:
    system, *turns = render_text(name, **values).split(_TURN)
    messages = [Message("system", system.strip())] if system.strip() else []
    for turn in turns:
        role, _, content = turn.partition("\n")
        messages.append(Message(cast(Role, role), content.strip()))
    return tuple(messages)
