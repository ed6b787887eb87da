"""JavaScript and TypeScript: does it parse? Types are not checked."""

import re

import quickjs

from webide.checks import babel
from webide.checks.fault import Fault, last_line, quoting

# QuickJS has no parse-only call. It compiles all of the source first, and then this statement
# throws before any other has run. It has no module loader, so imports are never read.
_STOP = "throw 0;"
_STACK_BYTES = 512 * 1024  # Less than a thread's stack on every system.
_SYNTAX_ERROR = re.compile(r"SyntaxError: (.*)(?:\n\s+at <input>:(\d+))?")
_ENDS_EARLY = "The script ends too early: a bracket is never closed."


def check_javascript(text: str) -> list[Fault]:
    """For a file, which may be a classic script, a module, or the input of a build tool."""
    if not _parse(text, module=False) or not _parse(text, module=True):
        return []  # Many times quicker than Babel.
    return _with_babel(text, ["jsx", "flow"] if "@flow" in text else ["jsx"])


def check_typescript(text: str, *, jsx: bool = False, declarations: bool = False) -> list[Fault]:
    return _with_babel(text, [["typescript", {"dts": declarations}], *(["jsx"] if jsx else [])])


def _with_babel(text: str, plugins: list[object]) -> list[Fault]:
    error = babel.first_error(text.replace("\0", "\ufffd"), plugins)
    if error is None:
        return []
    if error.offset >= len(text.rstrip().encode("utf-16-le")) // 2:
        return [Fault(last_line(text), _ENDS_EARLY)]
    message = re.sub(r"\.? \(\d+:\d+\)$", "", error.message.split("\n")[0])
    if "parser plugin" in message:  # Advice for whoever configures Babel.
        message = "Unexpected token"
    return [quoting(text, min(error.line, last_line(text)), f"SyntaxError: {message}")]


def check_script(text: str, *, module: bool) -> list[Fault]:
    """For a <script> element, whose type says which it is."""
    fault = _parse(text, module=module)
    if fault and not module and not _parse(text, module=True):
        advice = 'import, export and top-level await need <script type="module">'
        return [quoting(text, fault.line, advice)]
    return [fault] if fault else []


def _parse(text: str, *, module: bool) -> Fault | None:
    source = re.sub(r"\A#!", "//", text)
    source = source.replace("\0", "\ufffd")  # The binding takes a C string.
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
        return Fault(last_line(text), _ENDS_EARLY)
    message = message.replace("invalid redefinition of lexical identifier", "name declared twice")
    message = message.replace("invalid redefinition of global identifier", "name declared twice")
    return quoting(text, line, f"SyntaxError: {message}")
