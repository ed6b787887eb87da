"""A call in each form that is understood. Each takes the tool's name and its arguments."""

import json

from webide.core.call_syntax import hermes_call


def qwen_coder(name, arguments):
    values = {k: v if isinstance(v, str) else json.dumps(v) for k, v in arguments.items()}
    parameters = "".join(f"<parameter={k}>\n{v}\n</parameter>\n" for k, v in values.items())
    return f"<tool_call>\n<function={name}>\n{parameters}</function>\n</tool_call>"


def llama(name, arguments):
    return json.dumps({"name": name, "parameters": arguments})


def llama_tagged(name, arguments):
    call = {"type": "function", "name": name, "parameters": arguments}
    return f"<|python_tag|>{json.dumps(call, indent=2)}"


def openai_in_tags(name, arguments):
    return (
        f"<tool_call>{json.dumps({'name': name, 'arguments': json.dumps(arguments)})}</tool_call>"
    )


def mistral_list(name, arguments):
    return f"[TOOL_CALLS]{json.dumps([{'name': name, 'arguments': arguments, 'id': 'a1b2c3d4e'}])}"


def mistral(name, arguments):
    return f"[TOOL_CALLS]{name}[CALL_ID]a1b2c3d4e[ARGS]{json.dumps(arguments)}"


def harmony(name, arguments):
    head = f"<|channel|>commentary to=functions.{name} <|constrain|>json<|message|>"
    return f"{head}{json.dumps(arguments)}<|call|>"


def harmony_in_history(name, arguments):
    head = f"<|start|>assistant to=functions.{name}<|channel|>commentary json<|message|>"
    return head + json.dumps(arguments)


NATIVE = (
    *(hermes_call, openai_in_tags, qwen_coder, llama, llama_tagged),
    *(mistral_list, mistral, harmony, harmony_in_history),
)
