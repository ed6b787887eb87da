"""One HTML file that needs nothing else: no script, no request, and all text escaped."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from webide.evals.judge import Opinion, agreements
from webide.evals.results import Result, closing_line
from webide.evals.scoreboard import scoreboard

REPORT_FILE = "report.html"


def write_report(
    title: str, results: Sequence[Result], out: Path, opinions: Sequence[Opinion] = ()
) -> Path:
    def embed(result: Result, screenshot: str) -> str:
        file = out / result.folder / screenshot
        data = file.read_bytes() if file.is_file() else b""
        return f"data:image/png;base64,{b64encode(data).decode()}"

    environment = Environment(
        loader=PackageLoader("webide.evals", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html.j2").render(
        title=title,
        results=results,
        closing_line=closing_line(results),
        scoreboard=scoreboard(results),
        embed=embed,
        opinions=opinions,
        agreements=agreements(results, opinions),
        quote=quote,
    )
    (out / REPORT_FILE).write_text(page, encoding="utf-8", errors="replace")
    return out / REPORT_FILE
