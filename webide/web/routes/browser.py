"""The offer to install a browser for the page checks, where there is none."""

import subprocess
import sys
from threading import Lock
from typing import Any

from flask import Blueprint

from webide.checks import browser
from webide.conversation.project import Project
from webide.core.errors import WebideError


def register(api: Blueprint, project: Project) -> None:
    installing = Lock()

    @api.get("/browser")
    def status() -> Any:
        settings = project.settings
        wanted = settings.render_pages and not settings.chromium
        return {"missing": wanted and not browser.find_browser(settings)}

    @api.post("/browser/install")
    def install() -> Any:
        with installing:
            ended = subprocess.run(
                browser.INSTALL_COMMAND,
                cwd=sys.prefix,  # Never the project, from which Python would import.
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
        if ended.returncode:
            said = (ended.stderr or ended.stdout).strip()[:300]
            raise WebideError(f"It could not be installed: {said} Chrome or Edge will do as well.")
        return status()
