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


def excerpt_rules(text: str) -> str:
    """Defines `excerpt` as any run of the text's words, which may end before a punctuation mark."""
    words = text.split()
    rules = [f"excerpt ::= {' | '.join(f'from-{number}' for number in range(len(words)))}"]
    for number, word in enumerate(words):
        ways = [literal(word.rstrip(".,;:!?") or word)]
        ways += [f"{literal(word + ' ')} from-{number + 1}"] * (number + 1 < len(words))
        rules.append(f"from-{number} ::= {' | '.join(ways)}")
    return "\n".join(rules)
