"""A web page: its look, then each section's markup, then a script for each behaviour."""

from webide.agent.guided import briefs
from webide.agent.guided.page_grammar import STYLE_GRAMMARS
from webide.agent.guided.page_kinds import BEHAVIOURS, LAYOUTS
from webide.agent.guided.page_plan import plan_page, section_part
from webide.agent.guided.page_scripts import script_faults, write_script
from webide.agent.guided.page_sections import SectionWriter
from webide.agent.guided.parts import PartWriter
from webide.agent.guided.sheet import Sheet
from webide.agent.prompting import render_messages, render_text
from webide.agent.run import Doing, Run
from webide.checks.syntax import check_syntax
from webide.core.backend import Prompt
from webide.core.grammar import one_of
from webide.core.history import Step
from webide.core.outcome import Part, Problem

# Hue and saturation. The stylesheet sets the lightness that is readable on each theme.
ACCENTS = {
    "blue": (217, 90),
    "brown": (25, 50),
    "gold": (43, 90),
    "green": (145, 65),
    "indigo": (243, 78),
    "orange": (24, 100),
    "pink": (330, 82),
    "purple": (270, 78),
    "red": (0, 80),
    "teal": (175, 78),
    "yellow": (50, 95),
}
THEME_GRAMMAR = rf"""
root ::= " " ("light" | "dark") "\nAccent: " accent "\nType: " ("sans" | "serif")
accent ::= {one_of(ACCENTS)}
"""
CLOSING = "</body>\n</html>\n"


class PageWriter(PartWriter):
    def __init__(self, run: Run, step: Step) -> None:
        super().__init__(run, step)
        self._sections = SectionWriter(run, step)

    def plan(self) -> list[Part]:
        return plan_page(self.run)

    def part_for(self, text: str) -> Part:
        return section_part(self.run, text, self._sections.planned)

    def open(self) -> None:
        wishes = [part.text for part in self.step.plan or () if part.kind == "style"]
        request = " ".join([briefs.background(self.run), *wishes])
        answer = briefs.ask(self.run, "page_theme", THEME_GRAMMAR, "Theme:", request=request)
        theme, accent, font = (line.rpartition(" ")[2] for line in answer.splitlines())
        hue, saturation = ACCENTS[accent]
        values = {"theme": theme, "hue": hue, "saturation": saturation, "font": font}
        title = self._sections.subject().name
        self.supply(render_text("page_opening", title=title, **values) + "\n")

    def lead_in(self, part: Part) -> str:
        return "" if part.kind == "style" else self._body_opening()

    def reads_draft(self, part: Part) -> bool:
        return part.kind == "other"

    def compose(self, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
        if part.kind in LAYOUTS:
            self._sections.write(sheet, part, problems)
        elif part.kind in BEHAVIOURS:
            write_script(self.run, self.step, sheet, part, problems)
        else:
            for layer, grammar in STYLE_GRAMMARS.items():
                sheet.supply("<style>\n")
                prompt = Prompt(render_messages("page_style", part=part, layer=layer), "<style>\n")
                sheet.write(prompt, 0.3, grammar=grammar)
                sheet.supply("\n")

    def faults(self, part: Part) -> list[Problem]:
        page = self.step.body + self._body_opening() + CLOSING
        if (problems := check_syntax(self.path, page)) or part.kind not in BEHAVIOURS:
            return problems
        self.run.show(Doing("checking", f"Checking {self.path}: {part.text}"))
        return script_faults(self.run, self.step, part, page)

    def close(self) -> None:
        self.supply(self._body_opening() + CLOSING)

    def _body_opening(self) -> str:
        return "" if "\n<body>\n" in self.step.body else "</head>\n<body>\n"
