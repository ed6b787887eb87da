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
    """Each has a shape in prompts/shapes, and an example on another topic in prompts/examples."""

    tag: str = "section"
    is_content: bool = True  # Navigation links to it.


LAYOUTS = {
    "header": Layout("header", is_content=False),
    "sidebar": Layout("aside", is_content=False),
    "contents": Layout("nav", is_content=False),
    "footer": Layout("footer", is_content=False),
    **dict.fromkeys(
        ("hero", "cards", "pricing", "stats", "chart", "table", "form", "widget", "text"), Layout()
    ),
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
    style = [Part(kind="style", text="; ".join(roles["styles"]))] if roles["styles"] else []
    return [
        *style,
        *sections,
        *(_script_part(line, sections) for line in roles["interactions"]),
    ]


def section_part(run: Run, line: str, others: Sequence[Part]) -> Part:
    # A page has one of each, at most, of the layouts that frame it or open it.
    used = {
        part.kind for part in others if part.kind == "hero" or not LAYOUTS[part.kind].is_content
    }
    offered = [kind for kind in LAYOUTS if kind not in {"contents", *used}]
    grammar = rf'root ::= " " {one_of(offered)} "\nName: " [^\n<>"]{{2,30}}'
    answer = briefs.ask(run, "page_layout", grammar, "Layout:", line=line)
    kind, _, name = answer.partition("\nName: ")
    return Part(kind=kind if kind in LAYOUTS else "text", text=line, name=_unused(name, others))


def anchor(part: Part) -> str:
    return _slug(part.name)


def sections_echoed(line: str, sections: Sequence[Part]) -> list[Part]:
    """Those whose own lines share words with this one: most words first, then earliest."""
    words = _long_words(line)
    shared = {each: [word in _long_words(each.text) for word in words] for each in sections}
    echoed = [each for each in sections if any(shared[each])]
    return sorted(echoed, key=lambda each: (sum(shared[each]), shared[each]), reverse=True)


def _script_part(line: str, sections: Sequence[Part]) -> Part:
    home = (sections_echoed(line, sections) or sections)[0]
    return Part(kind="script", text=line, name=home.name)


def _long_words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"\w{4,}", text.lower())]


def _unused(name: str, others: Sequence[Part]) -> str:
    taken = set(map(anchor, others))
    candidates = (name, *(f"{name} {number}" for number in range(2, len(others) + 2)))
    return next(each.strip() for each in candidates if _slug(each) not in taken)


def _slug(name: str) -> str:
    """An id that is also a valid selector."""
    slug = "-".join(re.findall(r"[^\W_]+", name.lower()))
    return slug if slug[:1].isalpha() else f"part-{slug}"
