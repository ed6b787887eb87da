"""The other modules and templates that a piece of a Python project has to agree with."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from webide.agent.run import Run
from webide.agent.tasks.locate import named_paths
from webide.checks.tests.bench import is_test_file
from webide.core.history import Step
from webide.files.secrets import is_secret
from webide.outlines.pieces import is_page, language

FEW_MODULES = 4
MOST_SHOWN = 2
_HEADS = ("@", "def ", "async def ", "class ")


@dataclass(frozen=True)
class Related:
    path: str
    language: str
    text: str


def files_for(run: Run, path: str) -> list[Related]:
    """Those that the request names or the conversation wrote, or any of a small project."""
    modules = [each for each in run.paths if each.endswith(".py") and not is_test_file(each)]
    steps = (each for each in reversed(run.history.entries) if isinstance(each, Step))
    written = [each.path for step in steps for each in step.revisions if each.path in run.paths]
    named = named_paths(run, run.history.requests[-1].text)
    known = [*dict.fromkeys(named + written + modules * (len(modules) <= FEW_MODULES))]
    known = [each for each in known if each != path and not is_secret(each, run.workspace.root)]
    if language(path) == "python":
        pages = [each for each in known if _is_rendered(each, run.peek(path))]
        others = pages[:1] + [each for each in known if each in modules]
    else:
        others = [each for each in known if each in modules and _is_rendered(path, run.peek(each))]
    return [*filter(None, (_shown(run, each) for each in others[: 2 * MOST_SHOWN]))][:MOST_SHOWN]


def _is_rendered(path: str, code: str) -> bool:
    return is_page(path) and "render" in code and PurePosixPath(path).name in code


def _shown(run: Run, path: str) -> Related | None:
    fits, text = run.budget.within(run.budget.window // 12), run.peek(path).strip()
    if not fits(text):
        starts = ("<form", "<input", "<textarea", "<select") if is_page(path) else _HEADS
        text = "\n".join(line for line in text.split("\n") if line.lstrip().startswith(starts))
    is_shown = text and fits(text) and "```" not in text
    return Related(path, language(path), text) if is_shown else None
