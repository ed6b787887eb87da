"""A web page: its look, then each section's markup, then a script for each behaviour."""

from collections.abc import Sequence

from webide.agent.kit.page_kinds import BEHAVIOURS, LAYOUTS
from webide.agent.kit.page_look import choose_look, write_styles
from webide.agent.kit.page_plan import plan_page, section_part
from webide.agent.kit.page_scripts import script_faults, write_script
from webide.agent.kit.page_sections import SectionWriter
from webide.agent.kit.parts import PartWriter
from webide.agent.kit.sheet import Sheet
from webide.agent.prompt_templates import render_text
from webide.agent.run import Doing, Run
from webide.checks.syntax import check_syntax
from webide.core.history import Step
from webide.core.outcome import Part, Problem

CLOSING = "</body>\n</html>\n"


class PageWriter(PartWriter):
    def __init__(self, run: Run, step: Step, other_pages: Sequence[str] = ()) -> None:
        super().__init__(run, step)
        self._sections = SectionWriter(run, step, other_pages)

    def plan(self) -> list[Part]:
        return plan_page(self.run)

    def part_for(self, text: str) -> Part:
        return section_part(self.run, text, self._sections.planned)

    def open(self) -> None:
        wishes = [part.text for part in self.step.plan or () if part.kind == "style"]
        look = choose_look(self.run, wishes)
        title = self._sections.subject().name
        self.supply(render_text("page_opening", title=title, **look) + "\n")

    def lead_in(self, part: Part) -> str:
        return "" if part.kind == "style" else self._body_opening()

    def reads_draft(self, part: Part) -> bool:
        return part.kind in BEHAVIOURS and not BEHAVIOURS[part.kind].is_in_kit

    def attempts_for(self, part: Part) -> int:
        is_supplied = part.kind in BEHAVIOURS and BEHAVIOURS[part.kind].is_in_kit
        return 1 if is_supplied else super().attempts_for(part)

    def supplied(self) -> list[str]:
        kept = {each.text for each in self.step.finished_parts if each.kept}
        parts = [each for each in self.step.plan or () if each.text in kept]
        layouts = dict.fromkeys(each.kind for each in parts if each.kind in LAYOUTS)
        scripts = [BEHAVIOURS[each.kind] for each in parts if each.kind in BEHAVIOURS]
        return [
            "the stylesheet",
            f"the layouts {', '.join(layouts)}",
            *(f"the script to {each.description}" for each in scripts if each.is_in_kit),
        ]

    def compose(self, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
        if part.kind in LAYOUTS:
            self._sections.write(sheet, part, problems)
        elif part.kind in BEHAVIOURS:
            write_script(self.run, self.step, sheet, part, problems)
        else:
            sheet.supply("<style>\n")
            write_styles(self.run, sheet, part)
            sheet.supply("</style>\n")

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
