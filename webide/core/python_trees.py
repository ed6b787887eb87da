"""Parses Python from any thread.

Python 3.11.5 to 3.11.7 and 3.12.0 to 3.12.1 raise `SystemError` when two threads parse at once.
"""

import ast
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_parsing = RLock()


@contextmanager
def parsing() -> Iterator[None]:
    """Warnings about the text would land in the user's terminal."""
    with _parsing, warnings.catch_warnings(action="ignore"):
        yield


def parse_module(text: str) -> ast.Module:
    with parsing():
        return ast.parse(text)  # noqa: TID251


def parse_expression(text: str) -> ast.Expression:
    with parsing():
        return ast.parse(text, mode="eval")  # noqa: TID251
