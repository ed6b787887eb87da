"""A Python program of a few modules. One attempt is all of them, so that it can be run.

The main file comes first. Written before it, a module is guesswork, or holds the whole program.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath

from webide.agent.tasks import imports
from webide.agent.tasks.attempts import best_of
from webide.agent.tasks.creating import TEMPERATURE, neighbours
from webide.agent.tasks.task import Attempts, Candidate, Source, Task
from webide.agent.tasks.writing import Brief
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.context.passages import both_ends, fence_for


def create(brief: Brief, main: Source, modules: Mapping[str, str]) -> Task:
    """`modules` holds the user's sentences about each of the other files."""
    run, tokens = brief.run, brief.run.settings.part_tokens // 2
    # Left to itself, a small model writes the modules into the main file.
    opening = f"from {PurePosixPath(next(iter(modules))).stem} import"

    def propose(tried: list[Candidate]) -> Attempts:
        values = {"others": neighbours(run, main.path, brief.words), "imports": list(modules)}
        for turn in count():
            best, heat = best_of(tried), TEMPERATURE if turn else 0.0
            advice = best.verdict.advice if best and best.is_complete and turn % 2 else ""
            prompt = brief.prompt("create", main.path, values | {"advice": advice})
            answer = brief.write(main, prompt, tokens, heat, opening=opening)
            program = brief.candidate(main, answer[0], "Wrote the program", answer)
            for path, words in modules.items():
                if program.is_complete:
                    program = _with_module(replace(brief, words=words), program, path, heat)
            yield program

    return Task(brief.head, brief.words, tokens, propose)


def _with_module(brief: Brief, program: Candidate, path: str, heat: float) -> Candidate:
    run, main, module = brief.run, program.source, Source(path)
    shown = both_ends(program.text.strip(), run.budget.within(run.budget.window // 3))
    is_used, names = _imported(program.text, PurePosixPath(path).stem)
    values = {"main": main.path, "text": shown, "names": names}
    prompt = brief.prompt("module", path, values, fence=fence_for(shown))
    above, tokens = f"{program.text}\n# {path}\n", run.settings.part_tokens // 4
    text, is_complete = brief.write(main, prompt, tokens, heat, above=above)
    unused = fault(Level.INERT, main.path, "unused", f"{main.path} does not import {path}.")
    return replace(
        program,
        files={**program.files, module: imports.with_imports(run, module, text)},
        written=program.written + text,
        verdict=program.verdict + Verdict(faults=() if is_used else (unused,)),
        is_complete=is_complete,
    )


def _imported(text: str, module: str) -> tuple[bool, list[str]]:
    """Whether the text imports the module, and the names that it takes from it."""
    name = re.escape(module)
    lists = re.findall(rf"(?m)^\s*from [\w.]*\b{name} import (\([^)]*|.*)", text)
    names = [each for found in lists for each in re.findall(r"(?:^|[(,])\s*(\w+)", found)]
    is_whole = bool(re.search(rf"(?m)^\s*(from \S+ )?import .*\b{name}\b", text))
    names += re.findall(rf"\b{name}\.(?!py\b)(\w+)", text) if is_whole and not lists else []
    return is_whole or bool(lists), list(dict.fromkeys(names))
