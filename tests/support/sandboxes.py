"""Projects for the sandbox, and the kinds that it can be tried under here."""

import sys
from pathlib import Path

import pytest

from webide.processes import sandbox

PYTHON = str(Path(sys.executable).resolve())


def holding(kind):
    """Skips the test where this kind of sandbox does not hold."""
    if kind and (fault := sandbox.try_out(kind).fault):
        pytest.skip(f"{kind} does not hold here: {fault}")
    return kind


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    return root


def run_python(box, code, *arguments, seconds=30, **options):
    command = [PYTHON, "-S", "-c", code, *map(str, arguments)]
    return box.run(command, seconds=seconds, toolchain=[Path(sys.base_prefix)], **options)
