"""A Markdown document, heading by heading."""

import re

from webide.agent.guided import briefs
from webide.agent.guided.parts import FEWEST_PARTS, PartWriter
from webide.agent.guided.planning import lines_by_role
from webide.agent.guided.sheet import Sheet
from webide.agent.prompting import render_messages
from webide.context.request import layout_of
from webide.core.backend import Prompt
from webide.core.outcome import Part, Problem

_LINE_START = re.compile(r"^(?:```|#{1,2} )", re.MULTILINE)


class DocumentWriter(PartWriter):
    def plan(self) -> list[Part]:
        # A document has no behaviour or look, so its longest list is its contents.
        lists = [listing.items for listing in layout_of(briefs.request(self.run)).lists]
        lines = max(lists, key=len) if lists else lines_by_role(self.run)["sections"]
        return list(map(self.part_for, lines)) if len(lines) >= FEWEST_PARTS else []

    def part_for(self, text: str) -> Part:
        return Part(kind="section", text=text, name=briefs.heading(text))

    def open(self) -> None:
        self.supply(f"# {briefs.title(self.run)}\n")

    def lead_in(self, part: Part) -> str:
        return "\n" if self.step.body.endswith("\n") else "\n\n"

    def compose(self, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
        sheet.supply(f"## {part.name}\n\n")
        background = briefs.with_guidance(self.run, briefs.background(self.run))
        values = {"background": background, "part": part, "problems": problems}
        prompt = Prompt(render_messages("document_section", **values), sheet.text)
        sheet.write(prompt, 0.4, repetition_penalty=0.8, end_of=_next_heading)

    def close(self) -> None:
        if not self.step.body.endswith("\n"):
            self.supply("\n")


def _next_heading(text: str) -> int | None:
    fenced = False
    for found in _LINE_START.finditer(text):
        if found[0] == "```":
            fenced = not fenced
        elif not fenced:
            return len(text[: found.start()].rstrip())
    return None
