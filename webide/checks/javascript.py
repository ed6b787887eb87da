"""JavaScript and JSON: does it parse?"""

import json
import re

import quickjs

from webide.checks.fault import Fault, last_line, quoting

# QuickJS has no parse-only call. It compiles all of the source first, and then this statement
# throws before any other has run. It has no module loader, so imports are never read.
_STOP = "throw 0;"
_STACK_BYTES = 512 * 1024  # Less than a thread's stack on every system.
_SYNTAX_ERROR = re.compile(r"SyntaxError: (.*)(?:\n\s+at <input>:(\d+))?")
_USES_JSX = re.compile(r"\b(p?react|solid-js)\b|(return|=>)[\s(]*<[\w>]", re.I)


def check_javascript(text: str) -> list[Fault]:
    """For a file, which may be loaded either as a classic script or as a module."""
    as_script = _parse(text, module=False)
    as_module = as_script and _parse(text, module=True)
    if not as_script or not as_module:
        return []
    # The reading that got further is the one that the author meant.
    fault = as_script if as_module.line and (as_script.line or 0) > as_module.line else as_module
    is_jsx = "'<'" in fault.message and _USES_JSX.search(text)
    return [] if is_jsx else [fault]


def check_script(text: str, *, module: bool) -> list[Fault]:
    """For a <script> element, whose type says which it is."""
    fault = _parse(text, module=module)
    if fault and not module and not _parse(text, module=True):
        advice = 'import, export and top-level await need <script type="module">'
        return [quoting(text, fault.line, advice)]
    return [fault] if fault else []


def _parse(text: str, *, module: bool) -> Fault | None:
    source = re.sub(r"\A#!", "//", text)
    source = re.sub("[\0\ud800-\udfff]", "\ufffd", source)  # The binding takes a UTF-8 C string.
    context = quickjs.Context()
    context.set_max_stack_size(_STACK_BYTES)
    try:
        (context.module if module else context.eval)(_STOP + source)
    except quickjs.StackOverflow as error:
        raise RecursionError from error
    except quickjs.JSException as error:
        if match := _SYNTAX_ERROR.match(str(error)):
            return _reword(text, match[1], int(match[2]) if match[2] else None)
    return None


def _reword(text: str, message: str, line: int | None) -> Fault:
    if message.endswith("expression: ''") or (line or 0) > last_line(text):
        return Fault(last_line(text), "The script ends too early: a bracket is never closed.")
    message = message.replace("invalid redefinition of lexical identifier", "name declared twice")
    message = message.replace("invalid redefinition of global identifier", "name declared twice")
    return quoting(text, line, f"SyntaxError: {message}")


def check_json(text: str) -> list[Fault]:
    try:
        json.loads(text, parse_int=str, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        line = min(error.lineno, last_line(text))
        return [quoting(text, line, f"Invalid JSON: {error.msg.removesuffix(' at')}")]
    except ValueError as error:
        return [Fault(None, str(error))]
    return []


def _refuse_constant(name: str) -> None:
    raise ValueError(f"Invalid JSON: {name} is not allowed. Use null.")
