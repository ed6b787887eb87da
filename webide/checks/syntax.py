"""Does a file parse? Nothing is executed, and a file of an unknown kind has no problems."""

from collections.abc import Callable
from pathlib import PurePosixPath

from webide.checks.css import check_css
from webide.checks.fault import Fault
from webide.checks.html import check_html
from webide.checks.javascript import check_javascript, check_json
from webide.checks.python import check_python
from webide.core.outcome import Problem

MAX_PROBLEMS = 10

_CHECKS: dict[str, Callable[[str], list[Fault]]] = {
    ".cjs": check_javascript,
    ".css": check_css,
    ".htm": check_html,
    ".html": check_html,
    ".js": check_javascript,
    ".json": check_json,
    ".mjs": check_javascript,
    ".py": check_python,
}
# The tools that read these JSON files allow comments and trailing commas.
_LENIENT_JSON = (
    "[tj]sconfig*.json",
    ".vscode/*.json",
    "*devcontainer.json",
    ".eslintrc.json",
    "deno.json",
)


def check_syntax(path: str, text: str) -> list[Problem]:
    """The first problems, in line order. HTML may be a fragment, such as one section."""
    name = PurePosixPath(path.lower())
    check = _CHECKS.get(name.suffix)
    if check is None or any(name.match(pattern) for pattern in _LENIENT_JSON):
        return []
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        faults = check(text)
    except (RecursionError, MemoryError):  # Python's parser raises either.
        faults = [Fault(None, "It is nested too deeply to be parsed.")]
    return [
        Problem(path=path, kind=fault.kind, message=fault.message, line=fault.line)
        for fault in sorted(faults, key=lambda fault: fault.line or 0)[:MAX_PROBLEMS]
    ]
