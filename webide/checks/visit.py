"""One page, open in a fresh browser profile, and what it has said so far."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from playwright.async_api import (
    Browser,
    CDPSession,
    Dialog,
    Error,
    Page,
    ViewportSize,
)

from webide.checks.fault import shorten
from webide.checks.site import IN_PAGE, IN_PAGE_URL, ORIGIN, Site

T = TypeVar("T")

DESKTOP = ViewportSize(width=1280, height=800)
PHONE = ViewportSize(width=375, height=740)
MAX_RECORDS = 200  # A page may throw or log on every frame.


class Frozen(Exception):
    """The page stopped answering."""


class ScriptError(NamedTuple):
    path: str
    line: int | None
    message: str
    action: str  # What was being done to the page; empty while it loaded.


class Visit:
    def __init__(self, page: Page, devtools: CDPSession, site: Site, patience: float) -> None:
        self.page = page
        self._devtools = devtools
        self.site = site
        self.action = ""
        self.errors: list[ScriptError] = []
        self.output: list[str] = []  # Console lines and dialogs.
        self._patience = patience
        self._frame: str | None = None

    async def load(self) -> None:
        self.page.on("dialog", self._on_dialog)
        self.page.on("console", lambda message: self._on_console(message.type, message.text))
        # Playwright's own error event lacks the place of a syntax error.
        self._devtools.on("Runtime.exceptionThrown", self._on_exception)
        await self._send("Runtime.enable")
        await self.bounded(self.page.goto(self.site.url, wait_until="commit"))

    async def call(self, module: str, function: str, argument: object = None) -> Any:
        """Runs a function of `in_page/<module>.js` on the page's document.

        It runs in a world of its own, because pages define globals such as `scrollTo`.
        """
        if self._frame is None:
            self._frame = (await self._send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        world = await self._send(
            "Page.createIsolatedWorld", frameId=self._frame, worldName="webide"
        )
        script = (
            f"import('{IN_PAGE_URL}{module}.js')"
            f".then((module) => module.{function}({json.dumps(argument)}))"
        )
        return await self.evaluate(script, contextId=world["executionContextId"])

    async def evaluate(self, script: str, **options: object) -> Any:
        """Without a `contextId`, runs among the page's own scripts."""
        options |= {"awaitPromise": True, "returnByValue": True, "userGesture": True}
        reply = await self._send("Runtime.evaluate", expression=script, **options)
        if "exceptionDetails" in reply:
            raise Error(reply["result"].get("description", "A check failed in the page."))
        return reply["result"].get("value")

    async def _send(self, method: str, **parameters: object) -> dict[str, Any]:
        return await self.bounded(self._devtools.send(method, parameters))

    async def resize(self, size: ViewportSize) -> None:
        await self.bounded(self.page.set_viewport_size(size))
        await self.call("page", "settle")

    async def bounded(self, step: Awaitable[T]) -> T:
        try:
            return await asyncio.wait_for(step, self._patience)
        except TimeoutError:
            raise Frozen from None

    def _on_exception(self, event: dict[str, Any]) -> None:
        details = event["exceptionDetails"]
        thrown = details.get("exception", {})
        message = str(thrown.get("description") or thrown.get("value") or details["text"])
        frames = [*details.get("stackTrace", {}).get("callFrames", []), details]
        path, line = self.site.path, None
        for frame in frames:
            if file := self.site.source_of(frame.get("url", "")):
                path, line = file, frame["lineNumber"] + 1
                break
        message = shorten(message.split("\n    at ")[0].replace(f"{ORIGIN}/", ""), 200)
        if len(self.errors) < MAX_RECORDS:
            self.errors.append(ScriptError(path, line, message, self.action))

    def _on_console(self, level: str, text: str) -> None:
        if not text.startswith("Failed to load resource"):  # The site says which, and why.
            self._record(f"console.{level}: {text}")

    async def _on_dialog(self, dialog: Dialog) -> None:
        self._record(f"{dialog.type}, answered OK: {dialog.message}")
        with suppress(Error):
            await dialog.accept(dialog.default_value or "1")

    def _record(self, line: str) -> None:
        if len(self.output) < MAX_RECORDS:
            self.output.append(shorten(line, 200))


@asynccontextmanager
async def open_visit(browser: Browser, site: Site, patience: float) -> AsyncIterator[Visit]:
    context = await browser.new_context(
        viewport=DESKTOP,
        service_workers="block",  # Their requests would pass the routing by.
        accept_downloads=False,
        bypass_csp=True,  # Or a page's own policy could shut the checks out.
        permissions=["clipboard-read", "clipboard-write"],
    )

    try:
        await site.serve(context)
        await context.add_init_script(path=IN_PAGE / "watch.js")
        page = await context.new_page()
        yield Visit(page, await context.new_cdp_session(page), site, patience)
    finally:
        with suppress(Error):
            await context.close()  # This also ends a script that never would.
