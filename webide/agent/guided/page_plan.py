"""Plans a page: a layout and a name for each section, and a home for each behaviour."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from webide.agent.guided import briefs
from webide.agent.guided.parts import FEWEST_PARTS
from webide.agent.guided.planning import lines_by_role
from webide.agent.run import Run
from webide.core.grammar import one_of
from webide.core.outcome import Part


@dataclass(frozen=True)
class Layout:
    """Each has an example from another domain in prompts/examples."""

    tag: str = "section"
    fewest: int = 2  # Children of its element.
    is_content: bool = True  # Navigation links to it.
    is_top: bool = False  # It may hold the page's main heading.


LAYOUTS = {
    "navigation": Layout("header", 3, is_content=False),
    "sidebar": Layout("aside", 2, is_content=False),
    "contents": Layout("nav", is_content=False, is_top=True),
    "hero": Layout(fewest=4, is_top=True),
    "cards": Layout(fewest=3),
    "prices": Layout(fewest=3),
    "numbers": Layout(),
    "chart": Layout(),
    "table": Layout(),
    "form": Layout(),
    "widget": Layout(fewest=3),
    "text": Layout(fewest=7),
    "footer": Layout("footer", 3, is_content=False),
}
# With this many sections the page is a long read, which gets a table of contents.
LONG_READ = 12


def plan_page(run: Run) -> list[Part]:
    roles = lines_by_role(run)
    if len(roles["sections"]) < FEWEST_PARTS:
        return []
    sections: list[Part] = []
    if len(roles["sections"]) >= LONG_READ:
        sections.append(Part(kind="contents", text="Title and table of contents", name="Contents"))
        for line in roles["sections"]:
            sections.append(Part(kind="text", text=line, name=_unused(line[:60], sections)))
    else:
        for line in roles["sections"]:
            sections.append(section_part(run, line, sections))
    style = [Part(kind="style", text="; ".join(roles["style"]))] if roles["style"] else []
    return [*style, *sections, *(_script_part(run, line, sections) for line in roles["behaviour"])]


def section_part(run: Run, line: str, others: Sequence[Part]) -> Part:
    grammar = rf'root ::= " " [^\n<>"]{{2,30}} "\nLayout: " {one_of(LAYOUTS)}'
    answer = briefs.ask(run, "page_layout", grammar, "Name:", line=line)
    name, _, kind = answer.partition("\nLayout: ")
    return Part(kind=kind if kind in LAYOUTS else "text", text=line, name=_unused(name, others))


def anchor(part: Part) -> str:
    return _slug(part.name)


def _script_part(run: Run, line: str, sections: Sequence[Part]) -> Part:
    names = [part.name for part in sections[:LONG_READ]]
    grammar = f'root ::= " " {one_of(names)}'
    name = briefs.ask(run, "page_host", grammar, "Section:", names=names, line=line)
    return Part(kind="script", text=line, name=name)


def _unused(name: str, others: Sequence[Part]) -> str:
    taken = set(map(anchor, others))
    candidates = (name, *(f"{name} {number}" for number in range(2, len(others) + 2)))
    return next(each.strip() for each in candidates if _slug(each) not in taken)


def _slug(name: str) -> str:
    """An id that is also a valid selector."""
    slug = "-".join(re.findall(r"[^\W_]+", name.lower()))
    return slug if slug[:1].isalpha() else f"part-{slug}"
