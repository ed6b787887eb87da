"""The other Python modules that a piece of code has to agree with."""

from webide.agent.run import Run
from webide.checks.tests.bench import is_test_file
from webide.core.history import Step
from webide.files.secrets import is_secret

FEW_MODULES = 4
MOST_SHOWN = 2
_HEADS = ("@", "def ", "async def ", "class ")


def modules(run: Run, path: str) -> dict[str, str]:
    """Those that the conversation wrote, or any of a small project. A long one is outlined."""
    known = [each for each in run.paths if each.endswith(".py") and not is_test_file(each)]
    steps = (each for each in reversed(run.history.entries) if isinstance(each, Step))
    written = [each.path for step in steps for each in step.revisions if each.path in known]
    others = dict.fromkeys(written + known * (len(known) <= FEW_MODULES))
    fits, shown = run.budget.within(run.budget.window // 12), dict[str, str]()
    for other in (e for e in others if e != path and not is_secret(e, run.workspace.root)):
        whole = run.peek(other).strip()
        text = whole if fits(whole) else _signatures(whole)
        if text and fits(text) and "```" not in text and len(shown) < MOST_SHOWN:
            shown[other] = text
    return shown


def _signatures(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if line.lstrip().startswith(_HEADS))
