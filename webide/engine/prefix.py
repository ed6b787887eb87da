"""Lines a prompt up with the cached tokens.

A model does not always spell its text in the tokens that the tokenizer would choose, so comparing
ids would lose the cache at the first such place. Comparing bytes keeps the model's own tokens.
"""

from collections.abc import Callable, Sequence


def align(
    cached: Sequence[int], wanted: Sequence[int], piece: Callable[[int], bytes]
) -> tuple[list[int], int]:
    """Tokens with the same bytes as `wanted`, and how many of them start `cached` too."""
    kept = covered = 0  # The last place where both sequences have a token boundary.
    at_cached = at_wanted = 0
    cached_bytes = wanted_bytes = b""
    while True:
        if len(cached_bytes) <= len(wanted_bytes):
            if at_cached == len(cached):
                break
            cached_bytes += piece(cached[at_cached])
            at_cached += 1
        else:
            if at_wanted == len(wanted):
                break
            wanted_bytes += piece(wanted[at_wanted])
            at_wanted += 1
        if cached_bytes == wanted_bytes:
            kept, covered = at_cached, at_wanted
            cached_bytes = wanted_bytes = b""
        elif not (cached_bytes.startswith(wanted_bytes) or wanted_bytes.startswith(cached_bytes)):
            break
    return [*cached[:kept], *wanted[covered:]], kept


def align_ends(
    cached: Sequence[int], wanted: Sequence[int], piece: Callable[[int], bytes]
) -> tuple[list[int], int]:
    """Like `align`, from the other end: how many of the tokens also end `cached`."""
    tokens, kept = align(cached[::-1], wanted[::-1], lambda token: piece(token)[::-1])
    return tokens[::-1], kept
