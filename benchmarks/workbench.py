"""How the workbench scales, in headless Chromium with a scripted model.

python benchmarks/workbench.py [FILES]
"""

import statistics
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from webide.checks.browser import find_browser
from webide.conversation.project import Project
from webide.engine.fixed_source import FixedSource
from webide.engine.scripted import ScriptedBackend
from webide.settings import Settings
from webide.web.server import Server
from webide.wiring import open_project

LONG_FILE = "".join(f"value_{number} = {number}\n" for number in range(5_000))
# From each key to the frame after it.
KEY_CLOCK = """window.keyTimes = [];
addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(
  () => setTimeout(() => keyTimes.push(performance.now() - timeStamp))), true)"""
QUICK_OPEN = """async (query) => {
  const { get } = await import("/static/js/core/api.js");
  const started = performance.now();
  await get("paths", { query });
  return performance.now() - started;
}"""


@contextmanager
def serving(root: Path, replies: Iterable[str], pace: float = 0) -> Iterator[tuple[Project, str]]:
    settings = Settings(home=root.with_name("home"), followups=False)
    backend = ScriptedBackend(replies, window=131_072, seconds_per_token=pace)
    with (
        closing(open_project(root, settings, FixedSource(backend))) as project,
        closing(Server(project, settings, 0)) as server,
    ):
        project.start_watching()
        server.start()
        yield project, server.url


def seconds_until(page: Page, url: str, selector: str) -> float:
    started = time.perf_counter()
    page.goto(url)
    page.locator(selector).first.wait_for()
    return time.perf_counter() - started


def many_files(browser: Browser, root: Path, count: int) -> None:
    for number in range(count):
        folder = root / f"area{number // 1000}" / f"part{number // 50}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"module{number}.py").touch()
    with serving(root, []) as (_, url), browser.new_page() as page:
        tree = seconds_until(page, url, "[role=treeitem]")
        page.evaluate(QUICK_OPEN, "")
        queries = ("module77", "a1p2m", "part19", "mod9999.py", "zzz")
        quick = statistics.median(page.evaluate(QUICK_OPEN, query) for query in queries)
        memory = psutil.Process().memory_info().rss / 1e6
    print(f"{count} files: tree {tree:.2f} s, quick open {quick:.0f} ms, server {memory:.0f} MB")


def typing(browser: Browser, root: Path) -> None:
    root.mkdir()
    (root / "long.py").write_text(LONG_FILE)
    appended = f"Action: append_to_file long.py\n```\n{LONG_FILE}```"
    with serving(root, [appended], 1 / 30) as (project, url), browser.new_page() as page:
        project.trust.grant_for_process()  # So that the language server runs.
        page.goto(url)
        page.get_by_role("treeitem").click()
        project.conversation().send("Add more")
        page.get_by_text("The agent is writing this file").wait_for()
        page.locator(".cm-line").first.click()
        page.evaluate(KEY_CLOCK)
        page.keyboard.type("# a comment that is typed while the model writes " * 2, delay=80)
        times = sorted(page.evaluate("keyTimes"))
    median, worst = statistics.median(times), times[len(times) * 95 // 100]
    print(f"Typing: median {median:.0f} ms a key, 95th percentile {worst:.0f} ms")


def long_conversation(browser: Browser, root: Path, events: int) -> None:
    root.mkdir()
    with serving(root, repeat("Action: reply\nThat is **one** way to do it.")) as (project, url):
        runner = project.new_conversation()
        while runner.state.seq < events:
            runner.send("And then?")
            runner.wait()
    with serving(root, []) as (_, url), browser.new_page() as page:
        print(f"{events} events: open in {seconds_until(page, url, '.closing'):.2f} s")


if __name__ == "__main__":
    files = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=find_browser(Settings()))
        for size in (10, files // 10, files):
            many_files(browser, Path(folder, f"files{size}"), size)
        typing(browser, Path(folder, "typing"))
        for size in (200, 2_000):
            long_conversation(browser, Path(folder, f"events{size}"), size)
