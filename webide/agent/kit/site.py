"""A site of several pages, which share their look, their top bar and their footer."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from webide.agent import task_prompt
from webide.agent.kit.page import CLOSING, PageWriter
from webide.agent.kit.page_look import choose_look, write_styles
from webide.agent.kit.page_plan import (
    clauses_of,
    form_scripts,
    interactions_in_prose,
    script_part,
    section_part,
    sections_echoed,
    wants_the_kit,
)
from webide.agent.kit.parts import PartWriter
from webide.agent.kit.sheet import Sheet
from webide.agent.prompt_templates import render_text
from webide.agent.run import Run
from webide.agent.task_prompt import listed_lines
from webide.context.request import layout_of
from webide.core.history import Step
from webide.core.outcome import Part, Problem
from webide.outlines.pieces import is_page, language

SECTIONS_GRAMMAR = r'root ::= " none" | ("\n- " [^\n]+){1,6}'
_SUPPLIED = ("header", "sidebar", "footer")
_STATIC = ("css", "html", "javascript", "markdown")


@dataclass(frozen=True)
class Site:
    lines: Mapping[str, str]  # Of every listed file, by its path.
    stylesheet: str | None

    def paths(self, kind: str) -> list[str]:
        return [path for path in self.lines if language(path) == kind]

    def look(self, run: Run) -> dict[str, object]:
        return choose_look(run, [self.lines[path] for path in self.paths("css")])


def site_of(run: Run, lines: Mapping[str, str]) -> Site | None:
    """None for a server's templates, and where the pages must follow styles that exist."""
    languages = {path: language(path) for path in lines}
    stylesheets = [path for path in lines if languages[path] == "css"]
    is_static = all(each in _STATIC for each in languages.values())
    has_styles = any(_existed(run, path) for path in stylesheets)
    if has_styles or not is_static or sum(map(is_page, lines)) < 2 or not wants_the_kit(run):
        return None
    return Site(lines, stylesheets[0] if stylesheets else None)


def _existed(run: Run, path: str) -> bool:
    """Before this request."""
    calls = (each.call for each in run.history.since_request if isinstance(each, Step))
    first = next((call for call in calls if call.subject == path and call.aside), None)
    return bool(first.base_lines) if first else path in run.paths


def writer_in(site: Site, run: Run, step: Step) -> PartWriter | None:
    path = step.call.subject
    if path == site.stylesheet:
        return _StylesheetWriter(run, step, site)
    return _SitePageWriter(run, step, site) if path in site.paths("html") else None


class _StylesheetWriter(PartWriter):
    parts_are_todos = False

    def __init__(self, run: Run, step: Step, site: Site) -> None:
        super().__init__(run, step)
        self._site = site

    def plan(self) -> list[Part]:
        return [self.part_for(self._site.lines[self.path])]

    def part_for(self, text: str) -> Part:
        return Part(kind="style", text=text)

    def open(self) -> None:
        self.supply(render_text("page_styles", **self._site.look(self.run)) + "\n")

    def lead_in(self, part: Part) -> str:
        return ""

    def compose(self, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
        write_styles(self.run, sheet, part)

    def close(self) -> None:
        """A stylesheet has no ending."""


class _SitePageWriter(PageWriter):
    parts_are_todos = False

    def __init__(self, run: Run, step: Step, site: Site) -> None:
        self._site = site
        self._folder = posixpath.dirname(step.call.subject) or "."
        others = [self._link(page) for page in site.paths("html") if page != step.call.subject]
        super().__init__(run, step, others)

    def plan(self) -> list[Part]:
        line = self._site.lines[self.path]
        answer = task_prompt.ask(
            self.run, "site_sections", SECTIONS_GRAMMAR, "Sections:", line=line
        )
        sections: list[Part] = []
        for each in self._with_the_users_lines(listed_lines(answer)):
            sections.append(section_part(self.run, each, sections, _SUPPLIED))
        wishes = interactions_in_prose(self.run) if sections else []
        own = [each for each in wishes if self._place_of(each, self._pages()) == self.path]
        scripts = [script_part(self.run, each, sections) for each in own]
        return [*sections, *scripts, *form_scripts(self.run, sections, scripts)]

    def _pages(self) -> dict[str, str]:
        return {page: self._site.lines[page] for page in self._site.paths("html")}

    def _with_the_users_lines(self, sections: list[str]) -> list[str]:
        """The sections are in the model's words, so it points each of the user's to one of them."""
        facts: dict[str, list[str]] = {section: [] for section in sections}
        for title, words in self._words_on_it() if sections else ():
            if not any(words.casefold() in each.casefold() for each in sections):
                section = self._place_of(f"{title} {words}".strip(), {s: s for s in sections})
                facts.get(section, facts[sections[0]]).append(words)
        return [f"{each}: {'; '.join(own)}" if own else each for each, own in facts.items()]

    def _words_on_it(self) -> Iterator[tuple[str, str]]:
        """What the request says of this page: its sentences, and its items with their titles."""
        lines, name = self._site.lines, PurePosixPath(self.path).name
        layout = layout_of(task_prompt.request(self.run))
        pages = [Part(kind="page", text=line, name=page) for page, line in self._pages().items()]
        for sentence in task_prompt.sentences(layout.prose)[1:]:  # The first is about the site.
            if [each.name for each in sections_echoed(sentence, pages)] == [self.path]:
                yield "", sentence
        for listing in layout.lists:
            for item in listing.items:
                if item == lines[self.path]:
                    about = item.partition(name)[2].lstrip("`*:,-–— ")
                    yield from (("", each) for each in clauses_of(about))
                elif item not in lines.values():
                    said = f"{listing.title} {item}".strip()
                    if self._place_of(said, self._pages()) == self.path:
                        yield listing.title, item

    def _place_of(self, said: str, places: dict[str, str]) -> str:
        values = {"places": places, "task": said}
        return task_prompt.choose(self.run, "place", list(places), "Place:", **values)

    def open(self) -> None:
        values = self._site.look(self.run) | self._frame()
        if self._site.stylesheet:
            values["stylesheet"] = self._link(self._site.stylesheet)
        title = f"{_label(self.path)} · {self._sections.subject().name}"
        self.supply(render_text("page_opening", title=title, **values) + "\n")
        self.supply(self._body_opening() + render_text("site_header", **values) + "\n")

    def close(self) -> None:
        self.supply(f"{render_text('site_footer', **self._frame())}\n{CLOSING}")

    def _frame(self) -> dict[str, object]:
        return {
            "brand": self._sections.subject().name,
            "here": self._link(self.path),
            "pages": {self._link(page): _label(page) for page in self._site.paths("html")},
            "scripts": [self._link(script) for script in self._site.paths("javascript")],
        }

    def _link(self, path: str) -> str:
        return posixpath.relpath(path, self._folder)


def _label(page: str) -> str:
    path = PurePosixPath(page)
    name = (path.parent.name or "home") if path.stem == "index" else path.stem
    return re.sub(r"[-_]+", " ", name).capitalize()
