"""A test script that is `vitest`, with any arguments."""

from collections.abc import Sequence
from pathlib import Path

from webide.checks.tests.javascript import Command, Package
from webide.checks.tests.toolchain import GUEST

# In the copy, because Vite loads nothing from outside the project.
_REPORTER = ".webide-reporter.mjs"
_OVERRULED = ("--watch", "--ui", "--coverage", "--bail=", "--reporter=")


def command(package: Package, only: Sequence[str], report: Path) -> Command | None:
    if package.words[:1] != ["vitest"]:
        return None
    own = [
        word
        for word in package.words[1:]
        if word not in ("run", "watch", "dev") and not word.startswith(_OVERRULED)
    ]
    ours = [f"--reporter=./{_REPORTER}", "--coverage.enabled=false"]
    reporter = {_REPORTER: (GUEST / "vitest-reporter.mjs").read_text("utf-8")}
    return Command(["vitest.mjs", "run", *only, *own, *ours], needs="vitest", files=reporter)
