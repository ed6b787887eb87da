"""A new Python file that is one line in a request's list of files.

Left to itself, a small model writes the whole project into the first file. So the files before it
are shown as its own earlier answers, and each starts with its line as a docstring.
"""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from webide.agent.guided import briefs, imports
from webide.agent.guided.references import references
from webide.agent.guided.trials import Trials
from webide.agent.prompting import render_messages
from webide.agent.run import Run
from webide.core import events
from webide.core.backend import Prompt
from webide.core.grammar import literal
from webide.core.outcome import Problem

MISSING_FUNCTION = "missing_function"
_SIGNATURE = re.compile(r"(?<![\w.])([a-z_]\w*)\(([\w, =*]*)\)")
_IMPORTS = r"""(("import " | "from ") [^\n(]{1,120} "\n"){0,8}"""


@dataclass(frozen=True)
class ListedModule:
    run: Run
    path: str
    lines: Mapping[str, str]  # Of every listed file, by its path.

    def prompt(self, problems: Sequence[Problem]) -> Prompt:
        run, background = self.run, briefs.background(self.run)
        task = briefs.with_guidance(run, f"{background} {self.lines[self.path]}")
        messages = render_messages(
            "project_file",
            path=self.path,
            lines=self.lines,
            background=background,
            guidance=run.guidance,
            others=references(run, self.path, task),
            problems=problems[:2],
        )
        return Prompt(messages, "```python\n")

    def open(self, prompt: Prompt, problems: Sequence[Problem]) -> None:
        """After an attempt without the line's functions, the first of them follows the imports."""
        line = self.lines[self.path].replace("\\", "\\\\").replace('"', "'")
        opening = f'"""{line}"""\n'
        self.run.commit(events.BodyGrew(text=opening, by_model=False))
        if any(problem.kind == MISSING_FUNCTION for problem in problems):
            name, _ = _SIGNATURE.findall(line)[0]
            grammar = rf'root ::= "\n" {_IMPORTS} "\n"{{0,2}} {literal(f"def {name}")}'
            said = briefs.answer(
                self.run, replace(prompt, prefill=prompt.prefill + opening), grammar
            )
            self.run.commit(events.BodyGrew(text=said))

    def faults(self, text: str, found: list[Problem]) -> list[Problem]:
        """Adds to what the usual checks `found`. Only a file that passes the rest is run."""
        if any(problem.kind == "syntax" for problem in found):
            return found
        hidden = imports.hidden(self.path, text, imports.siblings(self.run, self.path))
        faults = [*self._missing(text), *hidden, *found]
        return faults or Trials(self.run, self.path).loading_faults(text)

    def _missing(self, text: str) -> list[Problem]:
        tree = ast.parse(text)
        return [
            Problem(path=self.path, kind=MISSING_FUNCTION, message=f"{name}({values}) is missing.")
            for name, values in _SIGNATURE.findall(self.lines[self.path])
            if not _provides(tree, name, len(values.split(",")) if values.strip() else 0)
        ]


def _provides(tree: ast.Module, name: str, parameters: int) -> bool:
    """A method counts only with as many parameters: else a class has replaced the function."""
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    members = {member for each in classes for member in each.body}
    for node in ast.walk(tree):
        if name in (getattr(node, "name", None), getattr(node, "id", None)):
            taken = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
            if node not in members or len(taken - {"self", "cls"}) >= parameters:
                return True
    return False
