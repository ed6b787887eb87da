"""A Python or JavaScript module, function by function."""

import re

from webide.agent.guided import briefs, imports
from webide.agent.guided.parts import FEWEST_PARTS, PartWriter
from webide.agent.guided.sheet import Sheet
from webide.agent.guided.trials import Trials
from webide.agent.prompting import render_messages
from webide.agent.run import Run
from webide.checks.syntax import check_syntax
from webide.context.request import layout_of
from webide.core.backend import Prompt
from webide.core.history import Step
from webide.core.outcome import Part, Problem

_SIGNATURE = re.compile(r"[`*]*(?P<signature>[a-z_]\w*\([^()]*\))")
_PYTHON_END = re.compile(r"\n+(?=[^\s)\]}])")
_JAVASCRIPT_END = re.compile(r"(?<=\n})|\n(?=```)")


class ModuleWriter(PartWriter):
    attempts = 6  # A function is short, and a trial tells a right one from a wrong one.

    def __init__(self, run: Run, step: Step) -> None:
        super().__init__(run, step)
        self._trials = Trials(run, self.path)

    @property
    def _is_python(self) -> bool:
        return briefs.language(self.path) == "python"

    def plan(self) -> list[Part]:
        """Only a list of signatures is split. Other lists describe one program."""
        for listing in layout_of(briefs.request(self.run)).lists:
            parts = list(map(self.part_for, listing.items))
            if len(parts) >= FEWEST_PARTS and 4 * sum(not part.name for part in parts) < len(parts):
                return parts
        return []

    def part_for(self, text: str) -> Part:
        found = _SIGNATURE.match(text)
        return Part(kind="function", text=text, name=found["signature"] if found else "")

    def open(self) -> None:
        """A module starts with its first function. Imports are added once they are known."""

    def lead_in(self, part: Part) -> str:
        return ("\n\n\n" if self._is_python else "\n\n") if self.step.body else ""

    def compose(self, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
        language = briefs.language(self.path)
        sheet.supply(self._opening(part))
        messages = render_messages(
            "function",
            language=language,
            background=briefs.with_guidance(self.run, briefs.background(self.run)),
            part=part,
            problems=problems,
        )
        end_of = _python_end if self._is_python else _javascript_end
        sheet.write(Prompt(messages, f"```{language}\n{sheet.text}"), 0.0, end_of=end_of)

    def close(self) -> None:
        self.supply("\n")
        imports.add_forgotten(self.run, self.step)

    def _opening(self, part: Part) -> str:
        if self._is_python:
            return f'def {part.name}:\n    """' if part.name else "def"
        return f"export function {part.name} {{" if part.name else "export function"

    def faults(self, part: Part) -> list[Problem]:
        """A name is no fault if an import or a later part will define it."""
        source = self.step.body + "\n"
        if self._is_python:
            source = imports.forgotten(self.path, source, {}) + source
        coming = {each.name.partition("(")[0] for each in self.step.plan or ()} - {""}
        found = check_syntax(self.path, source)
        if found or not self._is_python:
            return [problem for problem in found if imports.undefined_name(problem) not in coming]
        return self._trials.faults(part, source)


def _python_end(text: str) -> int | None:
    found = _PYTHON_END.search(text)
    return found.start() if found else None


def _javascript_end(text: str) -> int | None:
    found = _JAVASCRIPT_END.search(text)
    return found.start() if found else None
