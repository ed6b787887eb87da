"""Puts a finished file into its place."""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

# On Windows a virus scanner or the indexer holds a new file for a moment, which forbids renaming.
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0, 2.0) if sys.platform == "win32" else ()


def move_over(source: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def write_over(target: Path, data: bytes) -> None:
    """All of the data or none. Only its owner can read the file, which suits keys and tokens."""
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=target.name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        move_over(Path(name), target)
    finally:
        Path(name).unlink(missing_ok=True)
