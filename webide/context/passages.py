"""Parts of a file, cut to a number of tokens."""

from collections.abc import Callable, Sequence

from webide.context.budget import most

Fits = Callable[[str], bool]


def around(lines: Sequence[str], centre: int, within: range, fits: Fits) -> range:
    """The most lines that fit, about a third of them above `centre`. It may be empty."""

    def span(count: int) -> range:
        start = max(within.start, min(centre - count // 3, within.stop - count))
        return range(start, start + count)

    return span(most(len(within), lambda count: fits(text_of(lines, span(count)))))


def text_of(lines: Sequence[str], span: range) -> str:
    return "".join(lines[span.start : span.stop]).removesuffix("\n")


def spread(names: Sequence[str], fits: Fits) -> str:
    """As many names as fit, evenly spaced, so that they still map the whole file."""

    def chosen(count: int) -> str:
        return ", ".join(names[index * len(names) // count] for index in range(count))

    return chosen(most(len(names), lambda count: fits(chosen(count))))


def both_ends(text: str, fits: Fits) -> str:
    """A browser's stack starts with its message, and Python's ends with it."""

    def kept(size: int) -> str:
        if size == len(text):
            return text
        return f"{text[: size // 2]}\n[…]\n{text[len(text) - size // 2 :]}" if size else ""

    return kept(most(len(text), lambda size: fits(kept(size))))


def fence_for(text: str) -> str:
    fence = "```"
    while fence in text:
        fence += "`"
    return fence


def fenced(text: str) -> str:
    fence = fence_for(text)
    return f"{fence}\n{text}\n{fence}"
