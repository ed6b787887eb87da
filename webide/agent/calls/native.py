"""Calls in the forms that chat templates teach.

Hermes, Qwen, SmolLM3   <tool_call>{"name": NAME, "arguments": {...}}</tool_call>
Qwen3-Coder             <tool_call><function=NAME><parameter=KEY>VALUE</parameter></function>...
Llama 3                 {"name": NAME, "parameters": {...}}
Mistral                 [TOOL_CALLS][{"name": ...}] or [TOOL_CALLS]NAME[ARGS]{...}
gpt-oss                 <|channel|>commentary to=functions.NAME <|constrain|>json<|message|>{...}
"""

import json
import re
from contextlib import suppress
from typing import Any

from webide.agent.calls.call import Call, checked_call, storable
from webide.core.call_syntax import REPLY, TOOL_CALL, hermes_call
from webide.tools import use_tool
from webide.tools.phrases import one_line
from webide.tools.registry import TOOLS

_HARMONY = r"(?:<\|start\|>assistant)?(?:<\|channel\|>\w+)? ?to=functions\."
_MARK = re.compile(
    rf"<tool_call>(?=\s*(?:[{{\[<]|$))|\[TOOL_CALLS\](?=\s*(?:\[|$)|\w)|<\|python_tag\|>"
    rf"|(?=<){_HARMONY}|^\s*(?:<tool_call>|<function=|to=functions\.)"
)
_JSON_LINE = re.compile(r'\[?\s*\{\s*(?:"|$)|\[\s*$')
_LIKE_A_CALL = re.compile(
    r'\[?\s*\{\s*(?:"(?:type|id)":\s*"\w*",\s*)*'
    r'(?:"name":\s*"(?P<name>[\w.]*)"(?P<more>,?\s*"(?:parameters|arguments)")?'
    r'|"(?:parameters|arguments)":\s*\{|"function":\s*\{\s*"name")'
)
_OPENING = re.compile(r"\s*(?:<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>)?\s*")
_NAME_FIRST = re.compile(
    rf"(?:{_HARMONY}([\w.-]+)[^{{]*?<\|message\|>|([\w.-]+)(?:\[CALL_ID\]\w*)?\[ARGS\]"
    r"|([\w.-]+)(?=\{)|<function=([\w.-]+)>\s*(?=\{))\s*"
)
_FUNCTION = re.compile(r"<function=([\w.-]+)>\s*")
_PARAMETER = re.compile(
    r"<parameter=(\w+)>\n?(.*?)\n?</parameter>\s*(?=<parameter=|</function>)", re.DOTALL
)
_ANOTHER = re.compile(r'[ \t]*(?:[;,]\s*)?(?=\{\s*"name")')
_CLOSING = re.compile(
    r"(?:\s*(?:</function>|</tool_call>|<\|call\|>|<\|eo[mt]_id\|>))+\n?"
    r"|[ \t]*(?:\n|\Z|(?=\[TOOL_CALLS\]|<tool_call>|<\|))"
)
_NAME = re.compile(r'"name":\s*"([\w.-]+)"|(?:<function=|functions\.|CALLS\])([\w.-]+)')
_PATH = re.compile(r'"path":\s*"([^"\\\n]+)"|<parameter=path>\n(.+)')


def mark_in(line: str) -> int | None:
    """Where a native call starts in this line. One in backticks is only being talked about."""
    marks = (found.start() for found in _MARK.finditer(line))
    return next((at for at in marks if line.count("`", 0, at) % 2 == 0), None)


def starts_json(line: str) -> bool:
    return bool(_JSON_LINE.match(line))


def is_bare_call(text: str, at: int) -> bool:
    """Llama's calls have no mark, and a reply may hold other JSON."""
    found = _LIKE_A_CALL.match(text, at)
    return bool(found and (found["name"] is None or found["more"] or found["name"] in TOOLS))


def read_calls(text: str, start: int) -> tuple[list[Call], int]:
    """Those under the mark at `start`, and their end. An unreadable one takes all the rest."""
    try:
        named, end = _read(text, start)
        if not (named and (closing := _CLOSING.match(text, end))):
            raise ValueError(f"`{one_line(text[end : end + 30], 30)}` follows its arguments")
    except (ValueError, RecursionError) as error:
        found = _NAME.search(text, start)
        fault = f"The call could not be read, and was not run: {storable(str(error))}."
        name = found[found.lastindex or 0] if found else "call"
        path = _PATH.search(text, start)
        subject = path[path.lastindex or 0] if path else ""
        return [Call(name, text[start:], subject, fault=fault)], len(text)
    if len(named) == 1:
        return [_call(*named[0], text[start : closing.end()])], closing.end()
    # Each is a turn of its own in the model's history, so each is spelled alone.
    return [_call(*each, storable(_alone(*each, text[start:]))) for each in named], closing.end()


def _alone(name: str, arguments: dict[str, Any], spelled: str) -> str:
    if spelled.lstrip().startswith(TOOL_CALL):
        return hermes_call(name, arguments)
    if spelled.startswith("[TOOL_CALLS]"):
        call = json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
        return f"[TOOL_CALLS][{call}]"
    return json.dumps({"name": name, "parameters": arguments}, ensure_ascii=False)


def _read(text: str, start: int) -> tuple[list[tuple[str, dict[str, Any]]], int]:
    opening = _OPENING.match(text, start)
    assert opening
    if found := _NAME_FIRST.match(text, opening.end()):
        value, end = _json_at(text, found.end())
        return [(found[found.lastindex or 0], _arguments(value))], end
    if found := _FUNCTION.match(text, opening.end()):
        arguments, end = _parameters(text, found.end(), found[1])
        return [(found[1], arguments)], end
    value, end = _json_at(text, opening.end())
    values = value if isinstance(value, list) else [value]
    while another := _ANOTHER.match(text, end):
        value, end = _json_at(text, another.end())
        values.append(value)
    return list(map(_named, values)), end


def _json_at(text: str, at: int) -> tuple[Any, int]:
    """Line breaks and tabs in a string are taken as they stand."""
    try:
        return json.JSONDecoder(strict=False, object_pairs_hook=_once_each).raw_decode(text, at)
    except json.JSONDecodeError as error:
        near = one_line(text[max(at, error.pos - 20) : error.pos + 20], 40)
        raise ValueError(f"its JSON is broken near `{near}` ({error.msg})") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(values := dict(pairs)) < len(pairs):
        raise ValueError("it gives an argument twice")
    return values


def _named(value: object) -> tuple[str, dict[str, Any]]:
    if isinstance(value, dict) and isinstance(value.get("function"), dict):
        value = value["function"]
    if not (isinstance(value, dict) and isinstance(value.get("name"), str)):
        raise ValueError('it needs a "name" and "arguments"')
    key = "parameters" if "parameters" in value else "arguments"
    beside = [pair for pair in value.items() if pair[0] not in ("name", "type", "id", key)]
    return value["name"], _once_each([*_arguments(value.get(key) or {}).items(), *beside])


def _arguments(value: object) -> dict[str, Any]:
    """OpenAI's API, and models that have learnt from it, give them as JSON inside a string."""
    if isinstance(value, str):
        arguments, end = _json_at(value.strip(), 0)
        value = arguments if end == len(value.strip()) else None
    if not isinstance(value, dict):
        raise ValueError("its arguments are not one JSON object")
    return value


def _parameters(text: str, at: int, name: str) -> tuple[dict[str, Any], int]:
    fields = TOOLS[name].arguments.model_fields if name in TOOLS else {}
    pairs: list[tuple[str, Any]] = []
    while not text.startswith("</function>", at):
        found = _PARAMETER.match(text, at)
        if not found or re.search(r"^<parameter=", found[2], re.MULTILINE):
            raise ValueError("a <parameter> or its <function> is not closed")
        key, value, at = found[1], found[2], found.end()
        if key in fields and fields[key].annotation not in (str, str | None):
            with suppress(ValueError):  # The tool then says what it takes.
                value = json.loads(value)
        pairs.append((key, value))
    return _once_each(pairs), at


def _call(name: str, arguments: dict[str, Any], head: str) -> Call:
    name = storable(name.removeprefix("functions."))
    if name == REPLY and len(said := list(arguments.values())) == 1 and isinstance(said[0], str):
        return Call(REPLY, "", body=storable(said[0]), ends_turn=True)
    if "." in name:  # An MCP server's tool, called by its own name.
        return checked_call(use_tool.TOOL.name, head, {"name": name, "arguments": arguments})
    return checked_call(name, head, arguments)
