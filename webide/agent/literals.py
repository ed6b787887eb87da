"""Could a code fence be part of this file, here? Only where the language takes any text."""

import io
import tokenize
from pathlib import PurePosixPath

from webide.outlines.outline import open_constructs

# Languages with no place for a line of backticks at the margin, comments aside.
_CODE = {
    *(".c", ".cjs", ".cpp", ".css", ".csv", ".go", ".h", ".ini", ".js", ".json", ".jsx", ".mjs"),
    *(".scss", ".sql", ".svg", ".ts", ".tsx", ".yaml", ".yml"),
}
_VERBATIM_ELEMENTS = ("<pre", "<textarea", "<script", "<code", "<template")


def fence_ends_file(path: str, text: str) -> bool:
    suffix = PurePosixPath(path).suffix.lower()
    if suffix == ".py":
        return not _inside_python_string(text)
    if suffix in (".html", ".htm"):
        return not any(name.startswith(_VERBATIM_ELEMENTS) for name in open_constructs(path, text))
    return suffix in _CODE and text.rfind("/*") <= text.rfind("*/")


def _inside_python_string(text: str) -> bool:
    why = unfinished_python(text)
    return "multi-line string" in why or "triple-quoted" in why


def unfinished_python(text: str) -> str:
    """The tokenizer's words, where the text stops in a string, in brackets or at a backslash."""
    try:
        for _ in tokenize.generate_tokens(io.StringIO(text).readline):
            pass
    except tokenize.TokenError as error:
        return str(error.args[0])
    except SyntaxError:
        return ""
    return ""
