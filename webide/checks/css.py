"""CSS: faults that make a browser drop a rule or a declaration without a word."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import tinycss2

from webide.checks.fault import Fault, quoting

# Other at-rules have a syntax of their own, or belong to a build tool.
_NESTING_AT_RULES = {"container", "font-face", "keyframes", "layer", "media", "scope", "supports"}
_NEVER_IN_A_SELECTOR = (";", "/", "<", "`", "$")
_CLOSERS = {"{} block": "}", "[] block": "]", "comment": "*/"}


def check_css(text: str) -> list[Fault]:
    found = _unclosed(text) or _in_rules(tinycss2.parse_stylesheet(text, True, True))
    first_on_line = dict(reversed(list(found)))
    return [quoting(text, line, message) for line, message in first_on_line.items()]


def _unclosed(text: str) -> list[tuple[int, str]]:
    """CSS closes everything at the end of the file, so see what swallows one more token."""
    last = tinycss2.parse_component_value_list(f"{text}\n;")[-1]
    if last == ";":
        return []
    while (inner := _children(last)) and inner[-1] != ";":
        last = inner[-1]
    return [(last.source_line, f"CSS is missing a closing `{_CLOSERS.get(last.type, ')')}`")]


def _in_rules(nodes: list[Any]) -> Iterator[tuple[int, str]]:
    for node in nodes:
        if node.type == "error":
            yield node.source_line, "Not a CSS rule or a `name: value;` declaration"
        elif node.type == "declaration":
            yield from _in_tokens(node.value)
            yield from _missing_semicolon(node)
        elif node.type == "qualified-rule":
            yield from _in_tokens(node.prelude)
            stray = next((token for token in node.prelude if token in _NEVER_IN_A_SELECTOR), None)
            if stray is not None:
                yield stray.source_line, f"Stray `{stray.value}` before a CSS selector"
            yield from _in_block(node.content)
        elif node.lower_at_keyword in _NESTING_AT_RULES and node.content:
            yield from _in_block(node.content)


def _in_block(content: list[Any]) -> Iterator[tuple[int, str]]:
    # `*zoom: 1` is dropped on purpose: only old versions of Internet Explorer read it.
    tokens = [t for t, after in pairwise([*content, None]) if t != "*" or not _is_name(after)]
    return _in_rules(tinycss2.parse_blocks_contents(tokens, True, True))


def _is_name(token: Any) -> bool:
    return token is not None and token.type == "ident"


def _in_tokens(tokens: list[Any]) -> Iterator[tuple[int, str]]:
    for token in tokens:
        if token.type == "error":
            stray = token.kind in ")]}"
            yield token.source_line, f"Stray `{token.kind}`" if stray else "Broken string or url()"
        yield from _in_tokens(_children(token))


def _missing_semicolon(declaration: Any) -> Iterator[tuple[int, str]]:
    if declaration.name.startswith("--") or declaration.lower_name.endswith("filter"):
        return  # Custom properties, and old `progid:` filters, may hold a colon.
    if ":" in declaration.value:
        yield declaration.source_line, f"Missing `;` after the value of `{declaration.name}`"


def _children(token: Any) -> list[Any]:
    return getattr(token, "content", None) or getattr(token, "arguments", None) or []
