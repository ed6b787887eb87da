"""What each kind of sandbox is told, so that a command reaches only what it should."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from webide.processes.capped import Launch

Kind = Literal["bubblewrap", "landlock", "sandbox-exec"]

# Not /usr whole, nor /opt: people keep projects in /usr/src, and homes in /usr/home.
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "include")
_SYSTEM = [
    *(Path(base, part) for base in ("/", "/usr", "/usr/local") for part in _PARTS),
    *map(Path, ("/etc", "/nix/store", "/sys/devices/system/cpu")),
]
_DEVICES = [Path("/dev", name) for name in ("null", "zero", "full", "random", "urandom")]
_MACOS = ["/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot", "/Library/Apple"]
_MACOS += ["/Library/Frameworks", "/Library/Developer", "/Applications/Xcode.app", "/dev/fd"]
_MACOS += ["/private/var/db/timezone", "/opt/homebrew", "/usr/local/Cellar", "/usr/local/opt"]


@dataclass(frozen=True)
class Reach:
    """Each mapping goes from where the command sees a folder to where it really is.

    Only bubblewrap can make the two differ.
    """

    writable: Mapping[Path, Path]
    readable: Mapping[Path, Path]


def confine(kind: Kind | None, launch: Launch, reach: Reach) -> Launch:
    match kind:
        case "bubblewrap":
            command = [*_bubblewrap(reach), "--chdir", str(launch.folder), "--", *launch.command]
            return replace(launch, command=command, folder=Path("/"))
        case "landlock":
            # Landlock itself keeps other processes' memory, environment and files out of /proc.
            readable = _existing([*_SYSTEM, Path("/proc"), *reach.readable])
            writable = _existing([*_DEVICES, *reach.writable])
            rules = [*(f"r:{path}" for path in readable), *(f"w:{path}" for path in writable)]
            return replace(launch, rules=rules)
        case "sandbox-exec":
            command = ["/usr/bin/sandbox-exec", "-p", _seatbelt_profile(reach), *launch.command]
            return replace(launch, command=command)
        case None:
            return launch


def is_system(path: Path) -> bool:
    return any(map(path.is_relative_to, _SYSTEM))


def _existing(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if path.exists()]


def _bubblewrap(reach: Reach) -> Iterator[str]:
    yield shutil.which("bwrap") or "bwrap"
    yield from ("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent")
    yield from ("--proc", "/proc", "--dev", "/dev")
    mounts = [(path, "--ro-bind", path) for path in _existing(_SYSTEM)]
    mounts += [(seen, "--ro-bind-try", real) for seen, real in reach.readable.items()]
    mounts += [(seen, "--bind", real) for seen, real in reach.writable.items()]
    # A folder is mounted before those inside it, which it would otherwise hide.
    for seen, option, real in sorted(mounts):
        yield from (option, str(real), str(seen))
    yield from ("--remount-ro", "/dev", "--remount-ro", "/")


def _seatbelt_profile(reach: Reach) -> str:
    def under(paths: Sequence[Path]) -> str:
        quoted = (json.dumps(str(path.resolve()), ensure_ascii=False) for path in paths)
        return " ".join(f"(subpath {path})" for path in quoted)

    readable = [*_SYSTEM, *map(Path, _MACOS), *reach.readable]
    return f"""(version 1)
        (deny default)
        (allow process-fork process-exec sysctl-read file-read-metadata ipc-posix-sem)
        (allow signal process-info* (target same-sandbox))
        (allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
        (allow file-read* file-map-executable (literal "/") {under(readable)})
        (allow file* {under([*_DEVICES, *reach.writable])})"""
