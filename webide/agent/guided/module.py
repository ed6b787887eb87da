"""A Python or JavaScript module, function by function."""

import re
import sys

from webide.agent.guided import briefs
from webide.agent.guided.parts import FEWEST_PARTS, PartWriter
from webide.agent.prompting import render_messages
from webide.checks.syntax import check_syntax
from webide.context.request import layout_of
from webide.core import events
from webide.core.backend import Prompt
from webide.core.outcome import Part, Problem

_SIGNATURE = re.compile(r"[`*]*(?P<signature>[a-z_]\w*\([^()]*\))")
_PYTHON_END = re.compile(r"\n+(?=[^\s)\]}])")
_JAVASCRIPT_END = re.compile(r"(?<=\n})|\n(?=```)")
_UNDEFINED = re.compile(r"`(\w+)`")


class ModuleWriter(PartWriter):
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

    def attempt(self, part: Part, problems: list[Problem], number: int) -> list[Problem]:
        step, language = self.step, briefs.language(self.path)
        if step.body:
            self.supply("\n\n\n" if self._is_python else "\n\n")
        start = len(step.body)
        self.supply(self._opening(part))
        defined = [self.part_for(each.text).name for each in step.finished_parts if each.kept]
        messages = render_messages(
            "function",
            language=language,
            background=briefs.background(self.run),
            defined=list(filter(None, defined))[-20:],
            part=part,
            problems=problems,
        )
        prompt = Prompt(messages, f"```{language}\n{step.body[start:]}")
        end_of = _python_end if self._is_python else _javascript_end
        found = self.write(prompt, part, briefs.temperature(number, 0.0), end_of=end_of)
        return found or self._faults()

    def close(self) -> None:
        self.supply("\n")
        if modules := sorted(_undefined(self.path, self.step.body) & sys.stdlib_module_names):
            imports = "".join(f"import {module}\n" for module in modules)
            self.run.commit(events.BodyInserted(at=0, text=f"{imports}\n\n"))

    def _opening(self, part: Part) -> str:
        if self._is_python:
            return f'def {part.name}:\n    """' if part.name else "def"
        return f"export function {part.name} {{" if part.name else "export function"

    def _faults(self) -> list[Problem]:
        """A name is no fault if an import or a later part will define it."""
        coming = {part.name.partition("(")[0] for part in self.step.plan or ()}
        return [
            problem
            for problem in check_syntax(self.path, self.step.body + "\n")
            if _name_in(problem) not in coming | sys.stdlib_module_names or not _name_in(problem)
        ]


def _name_in(problem: Problem) -> str:
    found = _UNDEFINED.match(problem.message) if problem.kind == "undefined_name" else None
    return found[1] if found else ""


def _undefined(path: str, text: str) -> set[str]:
    return set(map(_name_in, check_syntax(path, text)))


def _python_end(text: str) -> int | None:
    found = _PYTHON_END.search(text)
    return found.start() if found else None


def _javascript_end(text: str) -> int | None:
    found = _JAVASCRIPT_END.search(text)
    return found.start() if found else None
