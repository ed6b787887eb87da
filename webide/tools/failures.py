"""The lines of a long output that say what failed, which its start and end may both lack."""

import re
from itertools import islice

MOST_FAILURES = 200
_LINES_AROUND = 2
_FAILURE = re.compile(
    r"""
      \b(FAIL|FAILED|FAILURE|ERROR|FATAL|ERR!)(?![\w.-]) | (Error|Exception)(:|$)
    | (?i:\b(error|fatal|panic)(\[\w+\]|[ ][A-Z]+\d+)?:) | \bpanicked[ ]at\b
    | ^\s*(not[ ]ok\b|[✕✖✗×●][ ]|\d+:\d+\s+error\b) | ^E[ ]{3}
    """,
    re.VERBOSE,
)


def failing_lines(folded: list[str]) -> list[int]:
    """Their indexes. A message that is repeated counts once."""
    first: dict[str, int] = {}
    found = ((n, line) for n, line in enumerate(folded) if _FAILURE.search(line))
    for number, line in islice(found, 50 * MOST_FAILURES):
        first.setdefault(line, number)
    return list(first.values())[:MOST_FAILURES]


def excerpt(folded: list[str], failing: list[int], characters: int) -> str:
    """The earliest failures, by line number, and with their neighbours if there is room."""

    def rows(numbers: list[int]) -> list[str]:
        return [f"{number + 1}: {folded[number]}" for number in numbers]

    steps = range(-_LINES_AROUND, _LINES_AROUND + 1)
    near = {n + step for n in failing for step in steps if 0 <= n + step < len(folded)}
    if len(wide := "\n".join(rows(sorted(n for n in near if folded[n].strip())))) <= characters:
        return wide
    return "\n".join([*rows(failing), ""])[:characters].rpartition("\n")[0]
