"""The files in which a conversation's cache outlives a restart. They hold its every token."""

from contextlib import suppress
from pathlib import Path

FOLDER = "caches"


def erase_caches(home: Path) -> None:
    """Also keeps any running webide from storing the cache that it holds now."""
    folder = home / FOLDER
    with suppress(OSError):  # The others are still tried.
        _marker(folder).touch()
    for file in folder.glob("*"):
        with suppress(OSError):
            file.unlink()


def last_erasure(cache_file: Path) -> int:
    """Differs after each `erase_caches`."""
    with suppress(OSError):
        return _marker(cache_file.parent).stat().st_mtime_ns
    return 0


def _marker(folder: Path) -> Path:
    return folder.with_suffix(".erased")
