"""Tells when a model has fallen into repeating itself, which a small one seldom stops alone."""

LONG_PASSAGE, MOST_COPIES = 300, 2
STUTTER, MOST_STUTTERS = 40, 3


def stutters(text: str) -> bool:
    """Its last line says the same few characters again and again."""
    line = text[-LONG_PASSAGE:].rpartition("\n")[2]
    return len(line) > STUTTER and line.count(line[-STUTTER:]) > MOST_STUTTERS


def copies_a_passage(text: str) -> bool:
    return len(text) > LONG_PASSAGE and text.count(text[-LONG_PASSAGE:]) > MOST_COPIES
