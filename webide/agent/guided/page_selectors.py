"""The elements of a page that a script can take hold of."""

from html.parser import HTMLParser

_WORTH_NAMING = {"button", "form", "input", "nav", "progress", "select", "tbody", "textarea"}
_STYLED_CONTAINERS = {"card", "featured", "menu", "panel", "bar"}
_UNSEEN = {"head", "html", "link", "meta", "script", "style", "title"}
_SECTIONS = {"aside", "footer", "header", "section"}


def selectors_by_section(page: str) -> dict[str, dict[str, str]]:
    """For each section's id: its selectors, each with the kind of element that it finds."""
    parser = _Selectors()
    parser.feed(page)
    return parser.sections


def selectors_in_body(page: str) -> list[str]:
    """Every tag, id and class that a style rule could name."""
    parser = _Selectors()
    parser.feed(page)
    return ["body", *parser.names]


class _Selectors(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sections: dict[str, dict[str, str]] = {}
        self.names: list[str] = []
        self._section = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        id, classes = values.get("id"), (values.get("class") or "").split()
        if tag not in _UNSEEN:
            self.names += [tag, *(f".{name}" for name in classes), *([f"#{id}"] if id else [])]
        if tag in _SECTIONS and id:
            self._section = id
        if not self._section:
            return
        found = self.sections.setdefault(self._section, {})
        element = f"{values['type']} {tag}" if tag == "input" and values.get("type") else tag
        if id and tag not in _SECTIONS:
            found[f"#{id}"] = element
        elif named := [name for name in classes if name in _STYLED_CONTAINERS]:
            found[f"#{self._section} .{named[-1]}"] = element
        elif tag in _WORTH_NAMING or tag == "a":
            found[f"#{self._section} {tag}"] = element
