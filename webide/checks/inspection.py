"""Looks at a rendered page, tries its controls, and words what is wrong."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from webide.checks.fault import shorten
from webide.checks.site import Site
from webide.checks.visit import DESKTOP, PHONE, Frozen, Visit
from webide.core.outcome import Problem
from webide.core.record import Record

MAX_OF_A_KIND = 5
MAX_CONTROLS = 40
CONTROL_SECONDS = 8.0
TICK_SECONDS = 1.2  # A clock or countdown does nothing, right or wrong, until its first second.
FROZEN = "The page stops responding: a script never finishes, as in an endless loop."

# What a page throws because the checks have no network, camera or user.
_NOT_THE_PAGES_FAULT = re.compile(r"NotAllowedError|Failed to fetch|Requested device not found")

# What a script throws when a library that it uses did not load. `null` is a missing element.
_LACKS_A_LIBRARY = re.compile(r"not defined|undefined|is not a (function|constructor)")
_BEHAVIOUR = ("script", "fetch", "xhr", "websocket")


class Measurement(Record):
    text: str  # As a reader sees it on a desktop, after scrolling through the page.
    readable_share: float | None  # Of the judged characters, those at a contrast of 3 or more.
    judged_characters: int
    unjudged_characters: int  # Over an image, or under a filter.
    background: str  # The colour behind most of the text, as #rrggbb.
    screenshots: tuple[Path, ...] = ()


async def find_problems(visit: Visit) -> list[Problem]:
    site = visit.site
    problems: list[Problem] = []
    try:
        await _load_and_scroll(visit)
        problems += await find_broken_references(visit)
        problems += _low_contrast(site, await visit.call("contrast", "measure"))
        await visit.resize(PHONE)
        problems += _overflow(site, await visit.call("overflow", "culprits"))
        await _try_controls(visit)
        if any("setInterval" in text for text in site.sources.values()):
            await asyncio.sleep(TICK_SECONDS)
        problems += await find_empty_selectors(visit)
    except Frozen:
        problems.insert(0, frozen(visit))
    return with_errors(visit, problems)


async def find_broken_references(visit: Visit) -> list[Problem]:
    routes_by_hash = await visit.evaluate("__webideWatch.routesByHash()")
    return [
        *_dead_links(visit.site, await visit.call("page", "links", routes_by_hash)),
        *_broken_images(visit.site, await visit.call("page", "brokenImages")),
        *_repeated_ids(visit.site, await visit.call("page", "repeatedIds")),
    ]


async def find_empty_selectors(visit: Visit) -> list[Problem]:
    misses = await visit.evaluate("__webideWatch.misses()")
    if not misses:
        return []
    return list(_empty_selectors(visit.site, await visit.call("page", "stillEmpty", misses)))


def frozen(visit: Visit) -> Problem:
    message = f"After {visit.action}: {FROZEN}" if visit.action else FROZEN
    return Problem(path=visit.site.path, kind="script_error", message=message)


def with_errors(visit: Visit, problems: list[Problem]) -> list[Problem]:
    """What the page threw and failed to load, then `problems`: the first few of each kind."""
    return _first_of_each_kind([*_script_errors(visit), *_failed_requests(visit.site), *problems])


def offline_note(site: Site) -> str:
    """Empty unless the page's behaviour depends on something outside the project."""
    needed = site.lost(*_BEHAVIOUR)
    return _offline(needed[0]) if needed else ""


def _offline(url: str) -> str:
    return f"Could not be checked offline: the page needs {shorten(url)}, outside the project."


async def measure_page(visit: Visit, screenshots: Path | None) -> Measurement:
    await _load_and_scroll(visit)
    contrast = await visit.call("contrast", "measure")
    lines = await visit.call("page", "visibleLines")
    files = []
    if screenshots:
        for name, size in (("desktop", DESKTOP), ("phone", PHONE)):
            await visit.resize(size)
            await visit.call("page", "scrollThrough")
            files.append(screenshots / f"{name}.png")
            await visit.page.screenshot(path=files[-1], full_page=True, animations="disabled")
    return Measurement(
        text="\n".join(lines),
        readable_share=contrast["readable"] / contrast["judged"] if contrast["judged"] else None,
        judged_characters=contrast["judged"],
        unjudged_characters=contrast["unjudged"],
        background=contrast["background"],
        screenshots=tuple(files),
    )


async def try_behaviour(visit: Visit, kind: str, selectors: Sequence[str]) -> str | None:
    """What failed to happen. On a phone, because only there does a menu fold away."""
    await visit.bounded(visit.page.set_viewport_size(PHONE))
    try:
        await visit.load()
        behaviour = {"kind": kind, "selectors": selectors}
        failure: str | None = await visit.call("behaviours", "failure", behaviour)
    except Frozen:
        return FROZEN
    return failure


async def _load_and_scroll(visit: Visit) -> None:
    await visit.load()
    await visit.call("page", "scrollThrough")


async def _try_controls(visit: Visit) -> None:
    """At both widths, since a menu button shows only on a phone."""
    await visit.evaluate("__webideWatch.holdStill()")
    deadline = time.monotonic() + CONTROL_SECONDS
    for size in (PHONE, DESKTOP):
        await visit.resize(size)
        for _ in range(MAX_CONTROLS):
            action = time.monotonic() < deadline and await visit.call("controls", "chooseNext")
            if not action:
                break
            visit.action = action
            await visit.call("controls", "useChosen")
        visit.action = ""


def _script_errors(visit: Visit) -> Iterator[Problem]:
    lost_a_library = visit.site.lost("script")
    seen = set()
    for path, line, message, action in visit.errors:
        if (path, line, message) in seen or _NOT_THE_PAGES_FAULT.search(message):
            continue
        seen.add((path, line, message))
        if not (lost_a_library and _LACKS_A_LIBRARY.search(message)):
            text = f"After {action}: {message}" if action else message
            yield Problem(path=path, kind="script_error", message=text, line=line)


def _failed_requests(site: Site) -> Iterator[Problem]:
    for path in site.missing:
        message = f"{shorten(path)} is loaded by the page but does not exist."
        yield _where_named(site, path.rpartition("/")[2], "missing_asset", message)
    for url, kind in site.outside.items():
        message = f"{shorten(url)} is outside the project, so it does not load offline."
        message = _offline(url) if kind in _BEHAVIOUR else message
        address = re.split(r"[&#%]", url.partition("//")[2])[0].rstrip("/")
        yield _where_named(site, address, "outside_request", message)


def _where_named(site: Site, name: str, kind: str, message: str) -> Problem:
    pattern = re.compile(rf"(?<![\w-]){re.escape(name)}")
    for path, text in site.sources.items():
        if match := pattern.search(text):
            line = text.count("\n", 0, match.start()) + 1
            return Problem(path=path, kind=kind, message=message, line=line)
    return Problem(path=site.path, kind=kind, message=message)


def _at(site: Site, element: dict[str, Any], kind: str, message: str) -> Problem:
    return Problem(path=site.path, kind=kind, message=message, line=element["line"])


def _dead_links(site: Site, links: list[dict[str, Any]]) -> Iterator[Problem]:
    for link in links:
        start = f'The link to "{shorten(link["href"])}" leads nowhere'
        if link["missingId"]:
            message = f'{start}: no element has id="{shorten(link["missingId"])}".'
            yield _at(site, link, "dead_anchor", message)
        elif (path := site.project_path(link["url"])) and site.lacks(path):
            yield _at(site, link, "dead_anchor", f"{start}: there is no such file.")


def _broken_images(site: Site, images: list[dict[str, Any]]) -> Iterator[Problem]:
    for image in images:
        if image["url"] not in site.outside and site.project_path(image["url"]) not in site.missing:
            message = f'src="{shorten(image["src"], 40)}" is not an image.'
            yield _at(site, image, "missing_asset", message)


def _repeated_ids(site: Site, elements: list[dict[str, Any]]) -> Iterator[Problem]:
    for element in [] if site.lost("script") else elements:  # A framework may keep only one.
        message = f'id="{shorten(element["id"])}" is used twice. Each id must be unique.'
        yield _at(site, element, "duplicate_id", message)


def _low_contrast(site: Site, contrast: dict[str, Any]) -> Iterator[Problem]:
    for text in contrast["unreadable"]:
        message = (
            f"The text of {text['name']} is unreadable: {text['color']} on {text['background']} "
            f"has contrast {int(text['ratio'] * 10) / 10}, and needs 3."
        )
        yield _at(site, text, "contrast", message)


async def find_cut_off(visit: Visit) -> list[Problem]:
    return [
        _at(visit.site, box, "overflow", f"{box['name']} is wider than the window, and is cut off.")
        for box in await visit.call("overflow", "cutOff")
    ]


def _overflow(site: Site, culprits: list[dict[str, Any]]) -> Iterator[Problem]:
    for culprit in culprits:
        message = (
            f"{culprit['name']} reaches {culprit['right']}px, "
            f"so a {PHONE['width']}px phone scrolls sideways."
        )
        yield _at(site, culprit, "overflow", message)


def _empty_selectors(site: Site, found: dict[str, Any]) -> Iterator[Problem]:
    files = (text for path, text in site.sources.items() if path.endswith((".js", ".mjs")))
    scripts = "\n".join((*found["inlineScripts"], *files))
    for miss in found["misses"]:
        path = site.project_path(miss["url"]) or site.path
        # A script that several pages share rightly looks for what only some of them have.
        if path != site.path and (path.endswith(".min.js") or site.has_other_pages()):
            continue
        if miss["tooEarly"]:
            cause = "runs before that element exists. Put the script at the end of <body>."
        elif _may_match_later(miss["selector"], scripts):
            continue
        else:
            cause = "matches no element."
        message = f"{shorten(miss['call'])} {cause}"
        yield Problem(path=path, kind="empty_selector", message=message, line=miss["line"])


def _may_match_later(selector: str, scripts: str) -> bool:
    """Whether it asks about a state, or about something that a script can make."""
    if re.search(r":|\[(?!data-)", selector):
        return True
    makers = {
        "": r"(?:<|createElement\(.)",
        ".": r"(?:\bclass(?:Name|List)?\b)[^\n;]{0,200}?(?<![.#\w-])",
        "#": r"\bid\b[^\n;]{0,200}?(?<![.#\w-])",
        "[": r"(?<!\[)",
    }
    for mark, name in re.findall(r"([.#\[]?)([\w-]+)", re.sub(r"=[^\]]*", "", selector)):
        stem = re.sub(r"\d+$", "", name)  # `row-3` is made as `row-${n}`.
        if re.search(rf"{makers[mark]}{re.escape(stem)}(?![a-zA-Z_-])", scripts):
            return True
    return "[data-" in selector and re.search(r"dataset\.\w+\s*=[^=]", scripts) is not None


def _first_of_each_kind(problems: list[Problem]) -> list[Problem]:
    counts: Counter[str] = Counter()
    kept = []
    for problem in dict.fromkeys(problems):
        counts[problem.kind] += 1
        if counts[problem.kind] <= MAX_OF_A_KIND:
            kept.append(problem)
    return kept
