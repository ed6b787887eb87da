"""Where else an edit's old text stands: after it has replaced that, or has not found it."""

from collections.abc import Iterable, Sequence

from webide.agent.run import Run
from webide.agent.tasks import locate
from webide.agent.tasks.spreading import contacts_in
from webide.core.edit_blocks import Edit
from webide.outlines.pieces import is_page

SHORTEST_PASSAGE = 12  # Characters.
QUOTED = 100  # Characters on each side.
MOST_NAMED = 5


def notice_of(run: Run, path: str, blocks: Iterable[Edit]) -> str:
    """Pages repeat a menu or a phone number, where code would have one definition."""
    if not is_page(path):
        return ""
    pages = [each for each in locate.sources(run, path, "") if is_page(each.path)]
    files = {each.path: " ".join(each.text.split()) for each in pages}
    said = []
    for block in blocks:
        gone = sorted(contacts_in(block.old) - contacts_in(block.new))
        passage = " ".join(block.old.split())
        for value in gone:
            held = ((page, line) for page in pages for line in page.lines if value in line)
            said += [f"{page.path} still has: {_near(value, line)}" for page, line in held]
        if len(passage) >= SHORTEST_PASSAGE and not gone:
            twins = (each for each, text in files.items() if each != path and passage in text)
            said += [f"{each} has the same old lines." for each in twins]
    named = [*dict.fromkeys(said)][:MOST_NAMED]
    return "\n".join([*named, "Edit that too, if the request means it."]) if named else ""


def right_file(run: Run, path: str, blocks: Sequence[Edit]) -> str:
    """A model that has seen several files may quote one of them and name another."""
    quotes = [" ".join(block.old.split()) for block in blocks]
    files = {e.path: " ".join(e.text.split()) for e in locate.sources(run, path, " ".join(quotes))}
    for quote in (q for q in quotes if len(q) >= SHORTEST_PASSAGE and q not in files.get(path, q)):
        if len(holders := [each for each, text in files.items() if quote in text]) == 1:
            return f"The text that you quoted is in {holders[0]}, not in {path}. Edit {holders[0]}."
    return ""


def _near(value: str, line: str) -> str:
    """Told only the file, a small model quotes the line that it has just changed."""
    at = line.index(value)
    return line[max(0, at - QUOTED) : at + len(value) + QUOTED].strip()
