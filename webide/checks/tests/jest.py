"""A test script that is `jest`, with any arguments."""

from collections.abc import Sequence
from pathlib import Path

from webide.checks.tests.javascript import Command, Package
from webide.checks.tests.toolchain import GUEST

_OVERRULED = {"--watch", "--watchAll", "--coverage", "--bail", "--ci", "--forceExit"}


def command(package: Package, only: Sequence[str], report: Path) -> Command | None:
    if package.words[:1] != ["jest"]:
        return None
    own = [word for word in package.words[1:] if word not in _OVERRULED]
    ours = ["--ci", "--coverage=false", "--watchman=false", "--forceExit", "--passWithNoTests"]
    ours += [f"--reporters={GUEST / 'jest-reporter.cjs'}"]
    chosen = ["--runTestsByPath", *only] if only else []
    return Command(["bin/jest.js", *own, *ours, *chosen], needs="jest")
