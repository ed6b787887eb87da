"""What an edit has replaced in one place, and still stands in others."""

from collections.abc import Iterable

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


def _near(value: str, line: str) -> str:
    """Told only the file, a small model quotes the line that it has just changed."""
    at = line.index(value)
    return line[max(0, at - QUOTED) : at + len(value) + QUOTED].strip()
