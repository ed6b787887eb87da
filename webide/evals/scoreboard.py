"""How much was right, by kind of job: webide beside the bare model, and what it wrongly claimed."""

from collections.abc import Sequence

from webide.evals.results import Result

HEADINGS = ("kind", "webide", "webide, one file", "bare model", "wrong, done", "wrong, verified")

Row = tuple[str, ...]


def scoreboard(results: Sequence[Result]) -> list[Row]:
    """With its headings. It is empty for a suite that has neither kinds nor a bare model."""
    if not any(result.kind or result.bare for result in results):
        return []
    played = [result for result in results if result.turns]  # A timeline is no job.
    kinds = dict.fromkeys(result.kind for result in played if result.kind)
    rows = [_row(kind, [result for result in played if result.kind == kind]) for kind in kinds]
    return [HEADINGS, *rows, _row("all", played)]


def as_text(rows: Sequence[Row]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _row(label: str, results: Sequence[Result]) -> Row:
    agent = [result for result in results if not result.bare]
    bare = [result for result in results if result.bare]
    compared = {result.case for result in bare}
    claims = [result.turns[-1].report for result in agent if not result.is_right]
    return (
        label,
        _share(agent),
        _share([result for result in agent if result.case in compared]),
        _share(bare),
        str(sum(claim.status == "done" for claim in claims)),
        str(sum(claim.verified for claim in claims)),
    )


def _share(results: Sequence[Result]) -> str:
    return f"{sum(result.is_right for result in results)} of {len(results)}" if results else "-"
