"""Renders pages for one run. The browser starts when the first page needs it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, TypeVar

from webide.checks.page_use import PageUse
from webide.checks.steps import Step
from webide.core.errors import Cancelled, WebideError
from webide.core.events import NoteAdded
from webide.core.outcome import Problem
from webide.settings import Settings

if TYPE_CHECKING:
    from webide.checks.page import PageChecker

T = TypeVar("T")

SERVER_PATIENCE_SECONDS = 30.0  # A dev server may compile a page when it is first asked for.


class PageChecks:
    def __init__(
        self,
        root: Path,
        settings: Settings,
        tell: Callable[[NoteAdded], None],
        cancel: Event,
        own_ports: Callable[[], Mapping[int, str]],
        site_root: str | None = None,
    ) -> None:
        self._root = root
        self._settings = settings
        self._tell = tell
        self._cancel = cancel
        self._checker: PageChecker | None = None
        self._own_ports = own_ports
        self._site_root = site_root
        self._available = settings.render_pages

    def check(self, path: str, text: str) -> list[Problem]:
        found = self._look(lambda at: at.check(self._root, path, text, cancel=self._cancel))
        return found or []

    def use(self, path: str, overlay: Mapping[str, str]) -> PageUse | None:
        return self._look(lambda at: at.use(self._root, path, overlay, cancel=self._cancel))

    def try_behaviour(
        self, path: str, text: str, kind: str, selectors: Sequence[str]
    ) -> str | None:
        return self._look(
            lambda at: at.try_behaviour(
                self._root, path, text, kind, selectors, cancel=self._cancel
            )
        )

    def _look(self, work: Callable[["PageChecker"], T]) -> T | None:
        """Without a working browser it finds nothing, and the user is told so once."""
        if not self._available:
            return None
        try:
            return work(self._browser())
        except Cancelled:
            raise
        except WebideError as error:
            self._available = False
            self._tell(NoteAdded(title="Pages are checked for syntax only", text=str(error)))
            return None

    def drive(self, path: str, steps: Sequence[Step]) -> str:
        return self._browser().drive(self._root, path, steps, cancel=self._cancel)

    def drive_server(self, url: str, steps: Sequence[Step]) -> str:
        """In a browser of its own, so that the checks' browser never has any network."""
        from webide.checks.dev_server import check_is_own
        from webide.checks.page import PageChecker

        check_is_own(url, ports := self._own_ports())
        with PageChecker(self._settings, SERVER_PATIENCE_SECONDS, ports) as browser:
            return browser.drive_server(self._root, url, steps, cancel=self._cancel)

    def _browser(self) -> "PageChecker":
        from webide.checks.page import PageChecker

        self._checker = self._checker or PageChecker(self._settings, site_root=self._site_root)
        return self._checker

    def close(self) -> None:
        if self._checker:
            self._checker.close()
