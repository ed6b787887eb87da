"""What tells one folder from every other: a move keeps it, and no copy has it.

Nothing is read from inside the folder, since a download could bring that along.

FAT renumbers inodes, so a folder there needs reattaching after each mount. NFS 3 has no time of
birth, so one needs it after a rename, and a new folder with the same path and inode passes for it.
"""

import ctypes
import os
import struct
import sys
from pathlib import Path

from webide.core.record import Record

# From statx(2). Its structure is the same on every architecture.
_AT_FDCWD, _STATX_BTIME, _STATX_BYTES, _BTIME_OFFSET = -100, 0x800, 256, 80


class Fingerprint(Record):
    """Linux gives a deleted folder's inode to the next one, so the inode alone is not enough."""

    inode: int
    born: int  # In nanoseconds since 1970. 0 where the file system does not record it.


def fingerprint(folder: Path) -> Fingerprint:
    status = folder.stat()
    if sys.platform == "linux":
        born = _born_on_linux(folder)
    else:
        created = status.st_ctime if sys.platform == "win32" else 0
        born = int(getattr(status, "st_birthtime", created) * 1e9)
    return Fingerprint(inode=status.st_ino, born=max(born, 0))


def _born_on_linux(folder: Path) -> int:
    """Python's `stat` does not have it there."""
    statx, found = getattr(ctypes.CDLL(None), "statx", None), ctypes.c_buffer(_STATX_BYTES)
    if statx is None or statx(_AT_FDCWD, os.fsencode(folder), 0, _STATX_BTIME, found):
        return 0
    (known,) = struct.unpack_from("=I", found)
    seconds, nanoseconds = struct.unpack_from("=qI", found, _BTIME_OFFSET)
    return int(seconds * 10**9 + nanoseconds) if known & _STATX_BTIME else 0
