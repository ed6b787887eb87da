"""The layout of a request: its prose and its lists. Only the layout is read, never the words."""

import re
from dataclasses import dataclass, field

_ITEM = re.compile(r"(?P<indent>\s*)(?:[-*•+]|(?P<number>\d{1,3})[.)])\s+(?P<text>\S.*)")


@dataclass
class Listing:
    title: str  # The line that leads into it, such as "Sections:".
    numbered: bool
    items: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    prose: str
    lists: list[Listing]


def without_item_numbers(text: str) -> str:
    items = ((line, _ITEM.fullmatch(line)) for line in text.split("\n"))
    return "\n".join(item["text"] if item and item["number"] else line for line, item in items)


def layout_of(request: str) -> Layout:
    """Deeper items and indented lines belong to the item above them."""
    prose: list[str] = []
    lists: list[Listing] = []
    indent: int | None = None  # Of the open list's items.
    fenced = False
    for line in filter(str.strip, request.splitlines()):
        fenced ^= line.lstrip().startswith("```")
        item = None if fenced else _ITEM.fullmatch(line.rstrip())
        depth = len(line) - len(line.lstrip())
        if indent is not None and depth > indent + 1:
            lists[-1].items[-1] += f"; {item['text']}" if item else f" {line.strip()}"
        elif item:
            if indent is None:
                leads_in = len(prose) > 1 and prose[-1].endswith(":") and len(prose[-1]) < 40
                lists.append(Listing(prose.pop() if leads_in else "", bool(item["number"])))
                indent = depth
            lists[-1].items.append(item["text"])
        else:
            indent = None
            prose.append(line.strip())
    return Layout(" ".join(prose), lists)
