"""Finds a browser that can render pages for the checks."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from webide.settings import Settings

_COMMANDS = (
    # A headless shell has no windows to build, so it opens a page at half the cost.
    "chromium-headless-shell",
    "chrome-headless-shell",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
    "chromium",
    "chromium-browser",
)
_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_FILES = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_LINUX_FILES = ("/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium")
_PLAYWRIGHT_FILES = (
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
    "chromium_headless_shell-*/*/*headless?shell",
    "chromium_headless_shell-*/*/*headless?shell.exe",
)

# Without -P, a playwright.py in the current folder would run.
INSTALL_COMMAND = (sys.executable, "-P", "-m", "playwright", "install", "--only-shell", "chromium")


def find_browser(settings: Settings) -> Path | None:
    """The browser in the settings, else an installed one, else Playwright's own download."""
    if settings.chromium:
        found = shutil.which(settings.chromium.expanduser())
        return Path(found) if found else None
    return next((path for path in _candidates() if path.is_file()), None)


def browser_advice(settings: Settings) -> str:
    """What to tell the user when `find_browser` finds nothing."""
    if settings.chromium:
        return f"WEBIDE_CHROMIUM names {settings.chromium}, which is not a program."
    python, *arguments = INSTALL_COMMAND
    command = " ".join((f'"{python}"' if " " in python else python, *arguments))
    return (
        "No browser was found, so pages are checked for syntax only. "
        f"Install Chrome, Edge or Chromium, or run: {command}"
    )


def _candidates() -> Iterator[Path]:
    yield from (Path(found) for command in _COMMANDS if (found := shutil.which(command)))
    yield from _usual_places()
    downloads = os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or platformdirs.user_cache_path(
        "ms-playwright", appauthor=False, opinion=False
    )
    for pattern in _PLAYWRIGHT_FILES:
        yield from sorted(Path(downloads).glob(pattern), reverse=True)


def _usual_places() -> Iterator[Path]:
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        yield from (folder / f"{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS)
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        if base := os.environ.get(variable):
            yield from (Path(base, file) for file in _WINDOWS_FILES)
    yield from map(Path, _LINUX_FILES)
