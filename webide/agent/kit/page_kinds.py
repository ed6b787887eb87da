"""The kinds of section and of behaviour that the model chooses from.

A layout has a shape in templates/shapes and an example in templates/examples. A widget's script
is in templates/scripts. Any other behaviour is the model's to write. Trials are in checks/in_page.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Items:
    """What a section repeats. They are named first, in plain lines, so that no two are alike."""

    noun: str
    usual: int
    most: int = 12  # Unless the user says how many.
    are_names: bool = False


@dataclass(frozen=True)
class Layout:
    description: str = ""  # Without one, it is not offered to the model.
    items: Items | None = None
    tag: str = "section"
    once: bool = False
    apart: bool = False  # An item does not see those before it, which a small model would copy.
    handle: tuple[str, str] | None = None  # The name and the lookup by which a script takes it.

    @property
    def is_content(self) -> bool:
        """Navigation links to it."""
        return self.tag == "section"


LAYOUTS = {
    "header": Layout("the top bar with navigation", tag="header", once=True),
    "sidebar": Layout("a side menu", tag="aside", once=True),
    "hero": Layout("the big opening headline", once=True),
    "cards": Layout("several features, services, people or items", Items("cards", 3), apart=True),
    "pricing": Layout("plans or offers with prices", Items("plans", 0, 6, are_names=True)),
    "stats": Layout("summary figures", Items("figures", 4)),
    "chart": Layout("a graph", Items("bars", 0)),
    "table": Layout("rows of data", Items("columns", 0, 10), handle=("tbody", "#_ tbody")),
    "form": Layout("fields to fill in", Items("fields", 0, 14), handle=("form", "#_ form")),
    "widget": Layout("one interactive box, zone or tool"),
    "questions": Layout("questions with answers", Items("questions", 4), apart=True),
    "quotes": Layout("reviews and testimonials", Items("people", 3, 6), apart=True),
    "steps": Layout("a process, timeline or checklist", Items("steps", 4)),
    "text": Layout("a story or explanation to read", Items("main points", 0, 6), apart=True),
    "footer": Layout("the bottom of the page", tag="footer", once=True),
    "contents": Layout(tag="nav"),
    "chapter": Layout(),
}


@dataclass(frozen=True)
class Behaviour:
    description: str
    hosts: tuple[str, ...] = ()  # Layouts whose shape has its controls. None: the whole page.
    # What its script looks up. `#_` is the host, and a leading `*` looks up every match.
    lookups: tuple[str, ...] = ()
    # Where the model writes the script, what it calls each lookup. Its own names mislead it.
    names: tuple[str, ...] = ()
    # What each lookup is, in place of the markup, where one script serves any markup.
    told: tuple[str, ...] = ()

    @property
    def is_in_kit(self) -> bool:
        return bool(self.lookups) and not self.names


BEHAVIOURS = {
    "menu": Behaviour("open and close the menu", ("header",), ("#_ .menu", "#_ nav")),
    "theme": Behaviour("switch light and dark", ("header", "sidebar", "hero"), ("#_-theme",)),
    "tabs": Behaviour(
        "switch between tabs",
        ("pricing", "cards"),
        ("*#_ [data-tab]", "*#_ [data-pane]"),
    ),
    "slides": Behaviour(
        "step through slides", ("quotes", "cards"), ("*#_ .card", "#_-previous", "#_-next")
    ),
    "filter": Behaviour(
        "search or filter a list",
        ("table", "cards", "questions"),
        ("#_-search", "*#_ .entries > *"),
    ),
    "sort": Behaviour("sort a table", ("table",), ("*#_ th", "#_ tbody")),
    "confirm": Behaviour("check a form and say thank you", ("form",), ("#_ form", "#_-status")),
    "expand": Behaviour("open one answer at a time", ("questions",), ("*#_ details",)),
    "files": Behaviour("choose or drop files", ("widget",), ("#_-panel", "#_ input", "#_-status")),
    "progress": Behaviour(
        "move a progress bar",
        ("widget",),
        ("#_-button", "#_ input", "#_ progress", "#_-note"),
        names=("button", "input", "bar", "note"),
        told=(
            "the panel's button",
            "the panel's field",
            "a progress element, with a value from 0 to 100",
            "a line of text below the bar",
        ),
    ),
    "calculate": Behaviour(
        "work out a result", ("widget",), ("*#_ input", "#_-status"), names=("inputs", "result")
    ),
    "scroll": Behaviour("glide to a link's section", (), ('*a[href^="#"]',)),
    "reveal": Behaviour("make things visible as they come into view", (), ("*section",)),
    "other": Behaviour("anything else"),
}
