"""Which state folder, under `projects/`, belongs to which of the user's folders.

State follows a folder's fingerprint, not its path. State whose folder is gone is never handed to
another folder unasked, and its permissions never at all.
"""

import json
import os
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from webide.core.errors import NotFound, WebideError
from webide.settings.side_files import SideFile
from webide.store.fingerprint import Fingerprint, fingerprint
from webide.store.permissions import Permissions, PermissionStore

HISTORY = "history.sqlite3"

Migration = Callable[[Path, Path], None]  # It is given the state's folder, then the user's.


class Owner(BaseModel):
    version: Literal[1] = 1
    path: str  # Where it was last opened.
    fingerprint: Fingerprint | None  # None: the state has been detached.
    browser_key: str = ""  # What a browser keeps its unsaved text and tabs under.

    def is_folder(self, root: Path, found: Fingerprint) -> bool:
        """With no time of birth, an equal inode elsewhere may be a stranger's."""
        return self.fingerprint == found and bool(found.born or self.path == str(root))

    @property
    def is_present(self) -> bool:
        with suppress(OSError):
            return self.fingerprint == fingerprint(Path(self.path))
        return False


class _Upgrade(BaseModel):
    version: Literal[1] = 1
    time: int  # In nanoseconds. A folder that is younger was never opened by the first release.


class StateFolders:
    def __init__(self, home: Path) -> None:
        self.folder = home / "projects"
        self._upgrade = SideFile(self.folder / "upgrade.json", _Upgrade)

    def owners(self) -> dict[Path, Owner]:
        states = (found.parent for found in sorted(self.folder.glob("*/folder.json")))
        return {state: owner for state in states if (owner := _record(state).read())}

    def upgrade(self, known: Callable[[], Iterable[Path]], migrate: Migration) -> None:
        """Once: claims the first release's state for the folders whose paths are known."""
        with self._upgrade.locked():
            if self._upgrade.read() is None:
                for root in known():
                    with suppress(OSError, WebideError):  # It is tried again when it is opened.
                        self._claim_by_path(root, fingerprint(root), migrate)
                self._upgrade.write(_Upgrade(time=time.time_ns()))

    def of(self, root: Path, migrate: Migration) -> Path:
        """The folder's state, which is made if it has none."""
        found = _fingerprint(root)
        with self._upgrade.locked():
            state = next((s for s, o in self.owners().items() if o.is_folder(root, found)), None)
            state = state or self._claim_by_path(root, found, migrate) or self._new(root)
            _assign(state, root, found)
            return state

    def detached(self) -> dict[Path, str]:
        """State whose folder is gone from its last path, with that path.

        The path is empty where it is not known, as for state from the first release.
        """
        owners = {
            found.parent: _record(found.parent).read() for found in self.folder.glob(f"*/{HISTORY}")
        }
        return {
            state: owner.path if owner else ""
            for state, owner in sorted(owners.items())
            if not (owner and owner.is_present)
        }

    def reattach(self, name: str, root: Path) -> None:
        """Swaps the folder's state for a detached one. The folder keeps its own permissions."""
        found, state = _fingerprint(root), self.folder / name
        with self._upgrade.locked():
            if state not in self.detached():
                raise NotFound("Those conversations are gone, or their folder is back.")
            PermissionStore(state).replace(Permissions())
            for other, owner in self.owners().items():
                if owner.is_folder(root, found):
                    PermissionStore(state).replace(PermissionStore(other).read())
                    PermissionStore(other).replace(Permissions())
                    _assign(other, root, None)
            _assign(state, root, found)

    def _claim_by_path(self, root: Path, found: Fingerprint, migrate: Migration) -> Path | None:
        """The first release named state by its folder's path, and recorded no owner."""
        state = self.folder / _key(root)
        if not state.is_dir() or _record(state).read():
            return None
        upgrade = self._upgrade.read()
        if _record(state).path.exists():  # Damaged, so whose permissions these were is not known.
            _assign(state, root, None)
            PermissionStore(state).replace(Permissions())
        elif upgrade and found.born > upgrade.time:
            _assign(state, root, None)
            return None
        else:
            migrate(state, root)
        _assign(state, root, found)
        return state

    def _new(self, root: Path) -> Path:
        state = self.folder / _key(root)
        if state.exists():
            state = self.folder / secrets.token_hex(8)
        try:
            state.mkdir(mode=0o700)
        except OSError as error:
            raise WebideError(f"Cannot make {state}: {error.strerror}.") from error
        return state


def browser_key(state: Path) -> str:
    owner = _record(state).read()
    return (owner and owner.browser_key) or state.name


def _assign(state: Path, root: Path, found: Fingerprint | None) -> None:
    old = _record(state).read()
    # Browsers have always used the path, so the state that is named for a path has it for good.
    first_key = str(root) if state.name == _key(root) else state.name
    key = (old and old.browser_key) or first_key
    new = Owner(path=str(root), fingerprint=found, browser_key=key)
    if new != old:
        _record(state).write(new)


def logged(state: Path, type: str, limit: int = -1) -> list[Any]:
    """Events as plain JSON, from a history of any version, which is not migrated for it."""
    address = f"{(state / HISTORY).absolute().as_uri()}?mode=rw"
    query = "SELECT data FROM events WHERE type = ? ORDER BY id LIMIT ?"
    with (
        suppress(sqlite3.Error, ValueError),
        closing(sqlite3.connect(address, uri=True, timeout=30)) as history,
    ):
        return [json.loads(data) for (data,) in history.execute(query, (type, limit))]
    return []  # Opening the project is what reports a damaged history.


def holds_work(state: Path) -> bool:
    """Conversations or deleted items. Only a browser knows of unsaved text."""
    return any(state.glob("trash/*")) or bool(logged(state, "run_started", limit=1))


def _record(state: Path) -> SideFile[Owner]:
    return SideFile(state / "folder.json", Owner)


def _key(root: Path) -> str:
    return sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:16]


def _fingerprint(root: Path) -> Fingerprint:
    try:
        return fingerprint(root)
    except OSError as error:
        raise WebideError(f"Cannot open {root}: {error.strerror}.") from error
