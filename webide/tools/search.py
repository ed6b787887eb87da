"""Finds lines and file names."""

from pydantic import Field

from webide.core.errors import WebideError
from webide.core.outcome import Outcome
from webide.files.lines import with_lf
from webide.files.search import MAX_FILES, Found, search
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.phrases import counted, one_line
from webide.tools.syntax import Syntax
from webide.tools.truncation import listing


class Search(Arguments):
    query: str = Field(max_length=2_000)


def run(arguments: Search, context: ToolContext) -> Outcome:
    query = with_lf(arguments.query).strip()
    if not query:
        raise WebideError("The query is empty. Give the text to look for.")
    found = search(context.workspace, query, context.cancel)
    summary = _summary(f'"{one_line(query, 60)}"', found)
    if found.more_files:
        summary += f" Only the first {MAX_FILES:,} files were searched."
    if found.secrets:
        summary += " Files of secrets are not searched."
    rows = [f"{hit.path}:{hit.line}: {hit.text}" if hit.line else hit.path for hit in found.hits]
    return listing(summary, rows, "", context.fits)


def _summary(query: str, found: Found) -> str:
    if not found.hits:
        return f"No matches for {query}."
    if found.by_words:
        return f"No exact match for {query}. These hold the most of its words."
    at_least = "at least " if found.more_hits else ""
    return f"Found {at_least}{counted(len(found.hits), 'match', 'matches')} for {query}."


TOOL = Tool(
    "search",
    "Find text in the project.",
    Search,
    run,
    syntax=Syntax("TEXT", lambda text: {"query": text}),
    order=50,
    level=0,
    needs="files",
    read_only=True,
    finds_files=True,
)
