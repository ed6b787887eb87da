"""What assertions may look at: the trial, its files and its rendered pages."""

from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from webide.checks.inspection import Measurement, find_problems
from webide.checks.page import PageChecker
from webide.checks.site import IN_PAGE_URL
from webide.checks.visit import Visit
from webide.core.errors import NotFound
from webide.core.outcome import Problem
from webide.core.record import Record
from webide.evals.trial import Trial
from webide.files.text import decode
from webide.outlines.pieces import is_page

T = TypeVar("T")

_SURVEY = Path(__file__).with_name("survey.js")


class Region(Record):
    label: str  # Its tag, id, classes and own heading.
    text: str
    parent: int | None  # The nearest region around it.
    holds: tuple[int, ...]  # How many visible elements match each selector that was asked for.


class Survey(Record):
    headings: tuple[tuple[int, str], ...]  # With their levels.
    regions: tuple[Region, ...]
    colors: tuple[tuple[int, int, int], ...]  # One for each use on a visible element.


class Evidence:
    """Methods raise `WebideError` when the file is missing or the page cannot be rendered."""

    def __init__(self, trial: Trial, browser: PageChecker, folder: Path) -> None:
        self.trial = trial
        self._browser = browser
        self._folder = folder
        # Several assertions share one rendering.
        self.problems = cache(self._problems)
        self.measurement = cache(self._measurement)
        self.survey = cache(self._survey)

    def data(self, path: str) -> bytes:
        if path not in self.trial.last.after:
            raise NotFound(f"there is no {path}")
        return self.trial.last.after[path]

    def text(self, path: str) -> str:
        return decode(path, self.data(path)).text

    def readable_text(self, path: str) -> str:
        return self.measurement(path).text if is_page(path) else self.text(path)

    def visit(self, path: str, work: Callable[[Visit], Awaitable[T]]) -> T:
        self.data(path)
        return self._browser.visit(self.trial.root, path, work)

    def _problems(self, path: str) -> list[Problem]:
        # Not `PageChecker.check`, which finds no fault in what looks like a server's template.
        return self.visit(path, find_problems)

    def _measurement(self, path: str) -> Measurement:
        self.data(path)
        screenshots = self._folder / "pages" / path
        return self._browser.measure(self.trial.root, path, screenshots=screenshots)

    def _survey(self, path: str, selectors: tuple[str, ...] = ()) -> Survey:
        async def work(visit: Visit) -> Survey:
            await visit.load()
            await visit.call("page", "scrollThrough")
            script = _SURVEY.read_text(encoding="utf-8")
            found = await visit.bounded(visit.page.evaluate(script, [IN_PAGE_URL, selectors]))
            return Survey.model_validate(found)

        return self.visit(path, work)
