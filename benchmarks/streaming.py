"""How fast tokens reach a browser, against a bare `llama_decode` loop; and how fast webide starts.

python benchmarks/streaming.py PATH_TO_GGUF
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import llama_cpp
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from webide.checks.browser import find_browser
from webide.engine.threads import usable_cores
from webide.settings import Settings

ROUNDS = 3
TOKENS = 150
DEPTH = 130  # About where a small page starts, after its prompt.
REQUEST = "Can you build a weather page?"
# Notes when each piece of the draft arrives in the page.
STOPWATCH = """
window.arrivals = [];
window.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data }) => {
      if (data.includes('"op":"append"')) window.arrivals.push(performance.now());
    });
  }
};
"""
UNTIL_CLOSED = """
new Promise((go) => setInterval(() => document.querySelector(".closing") && go(), 1000))
"""


def bare_rate(model: llama_cpp.Llama, tokens: int) -> float:
    model.reset()
    model.eval([1000] * DEPTH)
    token = (llama_cpp.llama_token * 1)(1000)
    started = time.perf_counter()
    for _ in range(tokens):
        llama_cpp.llama_decode(model.ctx, llama_cpp.llama_batch_get_one(token, 1))
    return tokens / (time.perf_counter() - started)


@contextmanager
def opened(browser: Browser, model: str) -> Iterator[tuple[Page, float, int]]:
    """The IDE's page, the seconds from launch until it took input, and the server's process id."""
    with TemporaryDirectory() as home, TemporaryDirectory() as folder, browser.new_page() as page:
        page.add_init_script(STOPWATCH)
        flags = ["--no-browser", "--port", "0", "--context", "2048", "--seed", "1"]
        started = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", "webide", folder, "--model", model, *flags],
            env=os.environ
            | {"WEBIDE_HOME": home, "WEBIDE_FOLLOWUPS": "0", "WEBIDE_RUN_TOKENS": str(TOKENS)},
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                assert server.stdout
                page.goto(next(line for line in server.stdout if "#token=" in line).strip())
                page.wait_for_selector(".examples")
                yield page, time.perf_counter() - started, server.pid
            finally:
                server.terminate()


def browser_rate(page: Page) -> tuple[float, int]:
    page.get_by_role("textbox", name="Message").fill(REQUEST)
    page.keyboard.press("Enter")
    # Playwright's own waiting polls, which would take time from the model.
    page.evaluate(UNTIL_CLOSED)
    arrivals = page.evaluate("arrivals")
    return (len(arrivals) - 1) / (arrivals[-1] - arrivals[0]) * 1000, len(arrivals)


def main(path: str) -> None:
    cores = usable_cores()
    model = llama_cpp.Llama(path, n_ctx=2048, n_threads=cores, n_threads_batch=cores, verbose=False)
    ratios, launches = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(Settings()))
        for _ in range(ROUNDS):
            with opened(browser, path) as (page, seconds, _):
                rate, tokens = browser_rate(page)
            bare = bare_rate(model, tokens)
            print(f"{tokens} tokens: page {rate:.1f}/s, bare {bare:.1f}/s; up in {seconds:.2f} s")
            ratios.append(rate / bare)
            launches.append(seconds)
        with opened(browser, __file__) as (_, _, pid):  # Not a model, so none is loaded.
            megabytes = psutil.Process(pid).memory_info().rss / 1e6
    print(f"median share of the bare loop: {statistics.median(ratios):.2f}")
    print(f"median seconds until usable: {statistics.median(launches):.2f}")
    print(f"server without a model: {megabytes:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1])
