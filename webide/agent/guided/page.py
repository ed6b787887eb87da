"""A web page: its look, then each section's markup, then a script for each behaviour."""

import re

from webide.agent.guided import briefs
from webide.agent.guided.page_grammar import STYLE_GRAMMAR, lookups_grammar, markup_grammar
from webide.agent.guided.page_plan import LAYOUTS, anchor, plan_page, section_part, sections_echoed
from webide.agent.guided.page_selectors import selectors_by_section
from webide.agent.guided.parts import PartWriter
from webide.agent.prompting import render_messages, render_text
from webide.agent.run import Doing
from webide.checks.syntax import check_syntax
from webide.context.budget import most
from webide.core.backend import Prompt
from webide.core.grammar import one_of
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
_SCRIPT_END = re.compile(r"^```|</script", re.MULTILINE)


class PageWriter(PartWriter):
    def plan(self) -> list[Part]:
        return plan_page(self.run)

    def part_for(self, text: str) -> Part:
        return section_part(self.run, text, self._sections)

    @property
    def _sections(self) -> list[Part]:
        return [part for part in self.step.plan or () if part.kind in LAYOUTS]

    def open(self) -> None:
        wishes = [part.text for part in self.step.plan or () if part.kind == "style"]
        request = " ".join([briefs.background(self.run), *wishes])
        answer = briefs.ask(self.run, "page_theme", THEME_GRAMMAR, "Theme:", request=request)
        theme, accent, font = (line.rpartition(" ")[2] for line in answer.splitlines())
        hue, saturation = ACCENTS[accent]
        values = {"theme": theme, "hue": hue, "saturation": saturation, "font": font}
        self.supply(render_text("page_opening", title=briefs.title(self.run), **values) + "\n")

    def attempt(self, part: Part, problems: list[Problem], number: int) -> list[Problem]:
        if part.kind == "style":
            return self._style(part, number)
        self._open_body()
        if part.kind == "script":
            return self._script(part, problems, number)
        return self._section(part, problems, number)

    def close(self) -> None:
        self._open_body()
        self.supply(CLOSING)

    def _open_body(self) -> None:
        if "\n<body>\n" not in self.step.body:
            self.supply("</head>\n<body>\n")

    def _style(self, part: Part, number: int) -> list[Problem]:
        self.supply("<style>\n")
        prompt = Prompt(render_messages("page_style", part=part), "<style>\n")
        found = self.write(prompt, part, briefs.temperature(number, 0.3), grammar=STYLE_GRAMMAR)
        self.supply("\n")
        return found

    def _section(self, part: Part, problems: list[Problem], number: int) -> list[Problem]:
        layout, plan = LAYOUTS[part.kind], self.step.plan or ()
        linked = [anchor(each) for each in self._sections if LAYOUTS[each.kind].is_content]
        opening = f'<{layout.tag} id="{anchor(part)}" class="{part.kind}">'
        self.supply(opening)
        messages = render_messages(
            "page_section",
            background=briefs.background(self.run),
            part=part,
            anchors=[] if layout.is_content else linked,
            behaviours=[e.text for e in plan if e.kind == "script" and e.name == part.name],
            problems=problems[:2],
        )
        shape = render_text(f"shapes/{part.kind}", anchors=linked)
        grammar = markup_grammar(shape, anchor(part), linked or [anchor(part)])
        heat = briefs.temperature(number, 0.5)
        found = self.write(
            Prompt(messages, opening), part, heat, grammar=grammar, repetition_penalty=0.8
        )
        self.supply("\n")
        return found or check_syntax(self.path, self.step.body + CLOSING)

    def _script(self, part: Part, problems: list[Problem], number: int) -> list[Problem]:
        by_section = selectors_by_section(self.step.body)
        # Shown every element of the page, a small model looks them all up and loses the thread.
        concerned = [anchor(part), *map(anchor, sections_echoed(part.text, self._sections)[:2])]
        known = {key: tag for id in concerned for key, tag in by_section.get(id, {}).items()}
        known |= {"section": "every section"}
        listed = [f"{selector} ({element})" for selector, element in known.items()]
        room = self.run.budget.window // 5
        count = most(len(listed), lambda n: self.run.budget.fits(", ".join(listed[:n]), room))
        values = {"part": part, "elements": listed[:count], "problems": problems[:2]}
        messages, heat = render_messages("page_script", **values), briefs.temperature(number, 0.1)
        self.supply('<script type="module">\n')
        start = len(self.step.body)
        self.supply(f"// {part.text.replace('<', '‹')}\n")  # No "<": it could end the script.
        opening = "```javascript\n"
        grammar = lookups_grammar([*known, "html"])
        found = self.write(
            Prompt(messages, opening + self.step.body[start:]), part, heat, grammar=grammar
        )
        prompt = Prompt(messages, opening + self.step.body[start:])
        found = found or self.write(prompt, part, heat, end_of=_script_end)
        self.supply("</script>\n" if self.step.body.endswith("\n") else "\n</script>\n")
        return found or self._script_faults(part)

    def _script_faults(self, part: Part) -> list[Problem]:
        page = self.step.body + CLOSING
        self.run.show(Doing("checking", f"Checking {self.path}: {part.text}"))
        return check_syntax(self.path, page) or [
            problem
            for problem in self.run.pages.check(self.path, page)
            if problem.kind not in ("contrast", "overflow", "dead_anchor")  # The markup's doing.
        ]


def _script_end(text: str) -> int | None:
    found = _SCRIPT_END.search(text)
    return found.start() if found else None
