"""Uses a page as a person would, then looks at what changed."""

import asyncio
import re
import time
from abc import abstractmethod
from itertools import takewhile
from typing import Annotated, Literal

from playwright.async_api import Error, Locator, Page
from pydantic import Field, NonNegativeInt, PositiveInt

from webide.checks.fault import shorten
from webide.checks.visit import Visit
from webide.evals.assertions.base import FileAssertion, Finding
from webide.evals.evidence import Evidence
from webide.evals.schema import OneOrMore, Pattern, Strict, Text, by_key

STEP_MILLISECONDS = 2000
POLL_SECONDS = 0.1

_CARRY_FILE = """(name) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["sample"], name));
    return transfer;
}"""
# Playwright's own "visible" includes what is transparent or has slid off the side.
_COUNT_SHOWN = """(elements) => elements.filter((element) => {
    const box = element.getBoundingClientRect();
    const onPage = box.width && box.height && box.right > 0 && box.left < window.innerWidth;
    return onPage && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}).length"""
_STYLES = """(elements, name) =>
    elements.map((element) => window.getComputedStyle(element).getPropertyValue(name))"""


def _first(page: Page, selector: str) -> Locator:
    return page.locator(selector).locator("visible=true").first


class Step(Strict):
    @abstractmethod
    async def perform(self, page: Page) -> None: ...


class Click(Step):
    click: Text

    async def perform(self, page: Page) -> None:
        await _first(page, self.click).click()


class Fill(Step):
    fill: Text
    text: str

    async def perform(self, page: Page) -> None:
        await _first(page, self.fill).fill(self.text)
        await _first(page, self.fill).dispatch_event("keyup")  # Filters often listen to it alone.


class Drop(Step):
    drop: Text
    file_name: Text

    async def perform(self, page: Page) -> None:
        transfer = await page.evaluate_handle(_CARRY_FILE, self.file_name)
        for event in ("dragenter", "dragover", "drop"):
            await _first(page, self.drop).dispatch_event(event, {"dataTransfer": transfer})


class Scroll(Step):
    scroll: Text

    async def perform(self, page: Page) -> None:
        await page.locator(self.scroll).first.evaluate("(element) => element.scrollIntoView()")


class Viewport(Step):
    viewport: tuple[PositiveInt, PositiveInt]

    async def perform(self, page: Page) -> None:
        await page.set_viewport_size({"width": self.viewport[0], "height": self.viewport[1]})


class Effect(Strict):
    @abstractmethod
    async def read(self, page: Page) -> str: ...

    @abstractmethod
    def judge(self, before: str, after: str) -> Finding: ...


class ShowsText(Effect):
    text: Pattern
    within: Text = "body"

    async def read(self, page: Page) -> str:
        shown = page.locator(self.within).locator("visible=true")
        return "\n".join(await shown.all_inner_texts())

    def judge(self, before: str, after: str) -> Finding:
        found = re.search(self.text, after, re.IGNORECASE)
        return Finding(bool(found), f"shows {shorten(found[0] if found else after)!r}")


class Visible(Effect):
    visible: Text
    count: NonNegativeInt | Literal["some", "more", "fewer"] = "some"

    async def read(self, page: Page) -> str:
        return str(await page.locator(self.visible).evaluate_all(_COUNT_SHOWN))

    def judge(self, before: str, after: str) -> Finding:
        was, now = int(before), int(after)
        relations = {"some": now > 0, "more": now > was, "fewer": now < was}
        holds = now == self.count if isinstance(self.count, int) else relations[self.count]
        return Finding(holds, f"{was} then {now} of {self.visible} visible")


class StyleChanged(Effect):
    style_changed: Text
    of: Text = "body"

    async def read(self, page: Page) -> str:
        return ", ".join(await page.locator(self.of).evaluate_all(_STYLES, self.style_changed))

    def judge(self, before: str, after: str) -> Finding:
        measured = f"{self.style_changed} was {shorten(before)!r}, is {shorten(after)!r}"
        return Finding(before != after, measured)


class HasStyle(Effect):
    style: Text
    of: Text = "body"
    matching: Pattern

    async def read(self, page: Page) -> str:
        return "\n".join(await page.locator(self.of).evaluate_all(_STYLES, self.style))

    def judge(self, before: str, after: str) -> Finding:
        values = after.splitlines()
        holds = bool(values) and all(re.fullmatch(self.matching, value) for value in values)
        return Finding(holds, f"{self.style} of {self.of} is {shorten(', '.join(values))!r}")


_STEPS = {"click": Click, "fill": Fill, "drop": Drop, "scroll": Scroll, "viewport": Viewport}
_EFFECTS = {"text": ShowsText, "visible": Visible, "style_changed": StyleChanged, "style": HasStyle}


class Behaviour(FileAssertion):
    steps: OneOrMore[Annotated[Step, by_key(_STEPS)]]
    then: OneOrMore[Annotated[Effect, by_key(_EFFECTS)]]
    timeout: float = Field(default=3, gt=0, le=60)

    def judge(self, evidence: Evidence) -> Finding:
        return evidence.visit(self.file, self._try)

    async def _try(self, visit: Visit) -> Finding:
        visit.page.set_default_timeout(STEP_MILLISECONDS)
        await visit.load()
        # What a phone's layout changes by itself is not an effect of the steps after it.
        setup = list(takewhile(lambda step: isinstance(step, Viewport), self.steps))
        for step in setup:
            await visit.bounded(step.perform(visit.page))
        await visit.call("page", "settle")
        before = await self._read(visit)
        for step in self.steps[len(setup) :]:
            try:
                await visit.bounded(step.perform(visit.page))
            except Error as error:
                return Finding(False, f"{step} failed: {error.message.splitlines()[0]}")
        return await self._await_effects(visit, before)

    async def _await_effects(self, visit: Visit, before: list[str]) -> Finding:
        deadline = time.monotonic() + self.timeout
        while True:
            await asyncio.sleep(POLL_SECONDS)
            readings = zip(self.then, before, await self._read(visit), strict=True)
            findings = [effect.judge(was, now) for effect, was, now in readings]
            if visit.site.left_for:  # It was held back. A real browser would lose what it shows.
                return Finding(False, f"the page leaves for {visit.site.left_for[0]}")
            holds = all(finding.holds for finding in findings)
            if holds or time.monotonic() > deadline:
                return Finding(holds, "; ".join(finding.measured for finding in findings))

    async def _read(self, visit: Visit) -> list[str]:
        return [await visit.bounded(effect.read(visit.page)) for effect in self.then]
