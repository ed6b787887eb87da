"""Sorts the lines of a request into a file's sections, its behaviour and its look."""

import re
from collections import defaultdict

from webide.agent.guided import briefs
from webide.agent.guided.parts import FEWEST_PARTS
from webide.agent.run import Run
from webide.context.request import layout_of

ROLES = ("sections", "interactions", "styles")
SECTIONS_GRAMMAR = r"""root ::= " none" | ("\n- " [^\n]+){1,20}"""


def lines_by_role(run: Run) -> dict[str, list[str]]:
    """Every listed line gets a role, so no requirement is left without a part."""
    layout = layout_of(briefs.request(run))
    roles: dict[str, list[str]] = defaultdict(list)
    # One list gives the sections. A numbered one is the likeliest, so it is asked first.
    for listing in sorted(layout.lists, key=lambda each: not each.numbered):
        offered = [role for role in ROLES if role != "sections" or not roles[role]]
        values = {"title": listing.title, "items": [item[:80] for item in listing.items[:4]]}
        roles[briefs.choose(run, "list_role", offered, "These are:", **values)] += listing.items
    if not layout.lists:
        roles["sections"] = _sections_in_prose(run, layout.prose)
    return roles


def _sections_in_prose(run: Run, prose: str) -> list[str]:
    if not names_several_things(prose):
        return []
    return listed_lines(briefs.ask(run, "sections", SECTIONS_GRAMMAR, "Sections:", request=prose))


def names_several_things(prose: str) -> bool:
    """With fewer separators than parts, it cannot be naming that many."""
    return len(re.findall(r"[,;.:]\s|\n", prose)) >= FEWEST_PARTS - 1


def listed_lines(answer: str) -> list[str]:
    lines = (line[2:].strip() for line in answer.splitlines() if line.startswith("- "))
    return list(dict.fromkeys(filter(None, lines)))
