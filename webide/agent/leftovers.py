"""What an edit has replaced in one place, and still stands in others."""

from collections.abc import Iterable

from webide.agent.run import Run
from webide.agent.tasks import locate
from webide.agent.tasks.spreading import contacts_in
from webide.core.edit_blocks import Edit
from webide.outlines.pieces import is_page

SHORTEST_PASSAGE = 12  # Characters.
MOST_NAMED = 5


def notice_of(run: Run, path: str, blocks: Iterable[Edit]) -> str:
    """Pages repeat a menu or a phone number, where code would have one definition."""
    if not is_page(path):
        return ""
    files = {
        e.path: " ".join(e.text.split()) for e in locate.sources(run, path, "") if is_page(e.path)
    }
    said = []
    for block in blocks:
        gone = sorted(contacts_in(block.old) - contacts_in(block.new))
        passage = " ".join(block.old.split())
        for value in gone:
            said += [f"{each} still has {value}." for each, text in files.items() if value in text]
        if len(passage) >= SHORTEST_PASSAGE and not gone:
            twins = (each for each, text in files.items() if each != path and passage in text)
            said += [f"{each} has the same old lines." for each in twins]
    named = [*dict.fromkeys(said)][:MOST_NAMED]
    return " ".join([*named, "Edit that too, if the request means it."]) if named else ""
