"""Uses the pages that a change touches, as a person would."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath

from webide.agent.run import Doing, Run
from webide.agent.verify.routes import app_module
from webide.agent.verify.syntax import brought
from webide.agent.verify.verdict import Change, Fault, Level, Verdict, fault
from webide.checks.fault import shorten
from webide.checks.page_use import PageUse
from webide.checks.templates import is_template
from webide.core.errors import WebideError
from webide.outlines.pieces import is_page, language
from webide.tools.phrases import counted

MOST_PAGES = 3
MOST_PAGES_SEARCHED = 40
NO_EFFECT = "no_effect"
_STYLING = re.compile(r"""<style.*?</style>|\s(?:class|style)=(?:"[^"]*"|'[^']*')""", re.DOTALL)
_LEVELS = {
    "script_error": Level.BREAKS,
    **dict.fromkeys(("bad_value", "form_reloads"), Level.FAILS),
    **dict.fromkeys(("dead_control", "empty_selector", "missing_asset"), Level.INERT),
}


def check(run: Run, change: Change) -> Verdict:
    verdict, seen = Verdict(), []
    earlier = {path: text for path, text in change.before.items() if text is not None}
    for page in _pages(run, change):
        run.show(Doing("checking", f"Using {page}"))
        if is_template(change.after.get(page, "")) and app_module(run, change.after):
            continue  # The check that visits the app sees it filled in.
        if not (after := run.pages.use(page, change.after)):
            continue
        is_new = change.before.get(was := change.moved.get(page, page), "") is None
        before = None if is_new else run.pages.use(was, earlier)
        problems = brought(list(before.problems) if before else [], list(after.problems))
        problems = [each for each in problems if each.message != after.not_checked]
        # A lost picture was a fault before too, as an empty file stood in for it.
        lost = tuple(f"{shorten(path)} " for path in change.removed)
        problems += [p for p in after.problems if p.message.startswith(lost) and p not in problems]
        # The error that the user sent along is the one to mend.
        sent = "".join(each.evidence for each in run.history.requests[-1].references)
        stays = [p for p in after.problems if p.kind == "script_error" and _is_in(p.message, sent)]
        is_dead = is_new and 2 * after.reacted < after.pressed
        levels = _LEVELS | ({"dead_control": Level.FAILS} if is_dead else {})
        faults = [Fault(levels.get(each.kind, Level.DOUBTFUL), each) for each in problems]
        faults += [Fault(Level.FAILS, each) for each in stays if each not in problems]
        verdict += Verdict(
            (_told(page, after, faults),), tuple(faults), behaviour=after.observations
        )
        seen.append(
            bool(before and not after.not_checked and before.appearance == after.appearance)
        )
    is_restyling = seen and all(seen) and not change.removed
    if is_restyling and all(_only_restyles(change, path) for path in change.after):
        message = "The change makes no difference to how the page looks."
        verdict += Verdict(
            faults=(fault(Level.DOUBTFUL, next(iter(change.after)), NO_EFFECT, message),)
        )
    return verdict


def _only_restyles(change: Change, path: str) -> bool:
    before, after = (
        _STYLING.sub("", text or "") for text in (change.before[path], change.after[path])
    )
    return language(path) == "css" or (is_page(path) and before == after)


def _is_in(message: str, evidence: str) -> bool:
    said = evidence.strip().partition("\n")[0].rpartition("Error: ")[2]
    return bool(said) and said in message


def _pages(run: Run, change: Change) -> list[str]:
    """Those that changed, then those that name a stylesheet or script that did, or a lost file."""
    pages = [path for path in change.after if is_page(path)]
    loaded = (path for path in change.after if language(path) in ("css", "javascript"))
    names = [PurePosixPath(path).name for path in (*loaded, *change.removed)]
    for page in islice(filter(is_page, run.paths if names else ()), MOST_PAGES_SEARCHED):
        with suppress(WebideError):
            if page not in pages and any(name in run.workspace.peek(page) for name in names):
                pages.append(page)
    return pages[:MOST_PAGES]


def _told(page: str, use: PageUse, faults: list[Fault]) -> str:
    if use.not_checked:
        return f"{page}: {use.not_checked}"
    done = [f"Loaded {page}"]
    done += [f"filled {counted(use.fields, 'field')}"] if use.fields else []
    done += [f"pressed {counted(use.pressed, 'control')}"] if use.pressed else []
    listed = " and ".join(filter(None, [", ".join(done[:-1]), done[-1]]))
    found = counted(len(faults), "problem") if faults else "no new errors"
    return f"{listed}: {found if faults or use.problems else 'no errors'}."
