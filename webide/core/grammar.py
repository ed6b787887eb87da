"""Builds GBNF, llama.cpp's grammar notation."""

from collections.abc import Iterable


def literal(text: str) -> str:
    escaped = (
        f"\\x{ord(character):02x}" if character in '"\\' or character < " " else character
        for character in text
    )
    return f'"{"".join(escaped)}"'


def one_of(texts: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, texts))})"
