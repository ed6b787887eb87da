"""Parses what no browser runs as it stands: JSX, TypeScript, Flow and decorators.

The parser is Babel's, run in QuickJS. The tree-sitter grammars refuse some valid TypeScript and
accept much that is not. A QuickJS context belongs to one thread, so one thread does all parsing.
"""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import quickjs

_STACK_BYTES = 16 * 2**20  # Each level of nested functions takes the parser about 60 KB.
_PARSER = Path(__file__).parent / "vendor" / "babel-parser.js"
_PROPOSALS = ("decoratorAutoAccessors", "deferredImportEvaluation", "sourcePhaseImports")
_FIRST_ERROR = """(text, options) => {
  try {
    const { body } = babel.parse(text, JSON.parse(options)).program;
    // A page's markup in a script's file would otherwise pass as JSX.
    const markup = body.find((statement) => statement.expression?.type === "JSXElement");
    return JSON.stringify(markup ? [markup.loc.start.line, markup.start, "Stray markup"] : null);
  } catch (error) {
    if (!error.loc) throw error;
    return JSON.stringify([error.loc.line, error.loc.index, error.message]);
  }
}"""

_loaded = threading.local()  # Two first callers at once may each start a thread.


class ParseError(NamedTuple):
    line: int
    offset: int
    message: str


def first_error(text: str, plugins: Sequence[object]) -> ParseError | None:
    """None if it parses with decorators of either kind. Otherwise, the error furthest on."""
    errors = []
    for decorators in ("decorators-legacy", "decorators")[: 2 if "@" in text else 1]:
        options = {
            "sourceType": "unambiguous",
            "plugins": [*plugins, decorators, *_PROPOSALS],
            "allowReturnOutsideFunction": True,  # Node wraps a CommonJS file in a function.
            "allowUndeclaredExports": True,  # A type may be declared in another file.
            "attachComment": False,
        }
        if (error := _thread().submit(_parse, text, json.dumps(options)).result()) is None:
            return None
        errors.append(error)
    return max(errors, key=lambda error: error.offset)


def _parse(text: str, options: str) -> ParseError | None:
    try:
        found = json.loads(_parser()(text, options))
    except quickjs.StackOverflow as error:
        raise RecursionError from error
    return ParseError(*found) if found else None


@cache
def _thread() -> ThreadPoolExecutor:
    executor = ThreadPoolExecutor(1, thread_name_prefix="webide-babel")
    usual = threading.stack_size(2 * _STACK_BYTES)
    try:
        executor.submit(_parser)  # This starts the thread.
    finally:
        threading.stack_size(usual)
    return executor


def _parser() -> Any:
    if not hasattr(_loaded, "parser"):
        context = quickjs.Context()
        context.set_max_stack_size(_STACK_BYTES)
        context.eval(_PARSER.read_text(encoding="utf-8"))
        _loaded.parser = context.eval(_FIRST_ERROR)
    return _loaded.parser
