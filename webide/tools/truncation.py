"""Cuts a result to the room that the window has for it, counting tokens as seldom as it can."""

from collections.abc import Callable

from webide.core.outcome import Outcome

MAX_RESULT_CHARACTERS = 100_000
_FIRST_TRY_CHARACTERS = 2_000


def largest_fitting(
    render: Callable[[int], Outcome], whole: int, fits: Callable[[str], bool]
) -> Outcome:
    """`render(n)` shows about `n` characters of `whole`. When none fits, `render(0)` is the result.

    It starts small, so that a small window never has a long text counted.
    """
    whole = min(whole, MAX_RESULT_CHARACTERS)
    low, high = 0, min(whole, _FIRST_TRY_CHARACTERS)
    while fits((outcome := render(high)).for_model):
        if high == whole:
            return outcome
        low, high = high, min(whole, 4 * high)
    while high - low > max(16, high // 16):
        middle = (low + high) // 2
        low, high = (middle, high) if fits(render(middle).for_model) else (low, middle)
    return render(low)


def has_room(outcome: Outcome, fits: Callable[[str], bool]) -> bool:
    text = outcome.for_model
    if len(text) > MAX_RESULT_CHARACTERS:
        return False
    size = _FIRST_TRY_CHARACTERS
    while size < len(text):
        if not fits(text[:size]):
            return False
        size *= 4
    return fits(text)


def first_lines(text: str, characters: int) -> str:
    """The whole lines that lie within the first `characters`, which may be none."""
    return text if len(text) <= characters else text[: text.rfind("\n", 0, characters) + 1]


def head(text: str, characters: int) -> str:
    """Whole lines, unless that would waste most of the room."""
    lines = first_lines(text, characters)
    return lines if len(text) <= characters or 2 * len(lines) >= characters else text[:characters]


def tail(text: str, characters: int) -> str:
    piece = text[max(len(text) - characters, 0) :]
    lines = piece.partition("\n")[2]
    return lines if len(text) > characters and 2 * len(lines) >= characters else piece


def listing(summary: str, rows: list[str], advice: str, fits: Callable[[str], bool]) -> Outcome:
    """As many rows as fit, then how many did not and how to reach them.

    Without `advice`, the summary says how many are shown. That suits a small model's tools:
    after a closing note it only repeats its call.
    """
    text = "".join(f"{row}\n" for row in rows)

    def render(characters: int) -> Outcome:
        shown = first_lines(text, characters)
        count = shown.count("\n")
        left = text.count("\n") - count
        if left and advice:
            return Outcome(status="ok", summary=summary, detail=f"{shown}[{left:,} more. {advice}]")
        first = f" The first {count:,}:" if left else ""
        return Outcome(status="ok", summary=summary + first, detail=shown.removesuffix("\n"))

    return largest_fitting(render, len(text), fits)
