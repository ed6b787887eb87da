"""A private temporary folder that is removed however webide ends.

A janitor, which is this file run as a script, waits on a pipe from webide and removes the folder
when the pipe closes. If the janitor dies too, as in a power cut, the next `Scratch` does it.
"""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

_PREFIX = "webide-sandbox-"
_SECONDS_TO_TAKE_THE_LOCK = 60


class Scratch:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        self._lock = _lock(self.path)
        janitor = [sys.executable, "-I", "-S", __file__, str(self.path)]
        if sys.platform != "win32":  # A shell does the waiting, since it starts in no time.
            janitor = ["/bin/sh", "-c", 'read dismissed || exec "$@"', "janitor", *janitor]
        self._janitor = subprocess.Popen(
            janitor,
            cwd=self.path.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        _remove_abandoned(self.path)

    def close(self) -> None:
        if self._janitor.returncode is None:
            os.close(self._lock)
            with suppress(OSError):
                remove(self.path)
            self._janitor.communicate(None if self.path.exists() else b"\n")


def remove(path: Path) -> None:
    """Removes whatever is there, though its permissions were taken away. Follows no link."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    path.chmod(stat.S_IRWXU)
    for folder, names, _ in os.walk(path):
        for child in (Path(folder, name) for name in names):
            if not child.is_symlink():
                child.chmod(stat.S_IRWXU)
    shutil.rmtree(path)


def _lock(folder: Path) -> int:
    """Raises OSError if the folder is in use."""
    if sys.platform == "win32":
        return os.open(folder / "lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _remove_abandoned(own: Path) -> None:
    for folder in own.parent.glob(_PREFIX + "*"):
        with suppress(OSError):
            found = folder.lstat()
            is_old = found.st_mtime < time.time() - _SECONDS_TO_TAKE_THE_LOCK
            if is_old and found.st_uid == own.stat().st_uid:
                os.close(_lock(folder))
                remove(folder)


def _keep_house(folder: Path) -> None:
    sys.stdin.buffer.read()
    # After a kill, the command may write for a moment more, until its warden has ended it.
    for _ in range(50):
        with suppress(OSError):
            remove(folder)
            return
        time.sleep(0.1)


if __name__ == "__main__":
    _keep_house(Path(sys.argv[1]))
