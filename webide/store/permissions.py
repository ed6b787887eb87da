"""What the user has allowed for one project. It is kept beside the project's history."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from webide.settings.side_files import SideFile
from webide.store.fingerprint import Fingerprint

FILE_NAME = "permissions.json"


class StandingApproval(BaseModel):
    kind: str  # That of the question.
    subject: str
    detail: str = ""
    scripts: dict[str, str] = {}  # The files that it names, by path, each with its SHA-256.


class Permissions(BaseModel):
    version: Literal[1] = 1
    # "empty": webide saw the folder start from nothing, so nobody was asked.
    trust: Literal["restricted", "empty", "trusted"] = "restricted"
    own_repository: Fingerprint | None = None  # Of a `.git` that webide made.
    standing: dict[str, StandingApproval] = {}  # By `Approval.standing_key`.


class PermissionStore:
    """It reads the file each time, so what one webide takes back holds in every other."""

    def __init__(self, state_folder: Path) -> None:
        self._file = SideFile(state_folder / FILE_NAME, Permissions)

    @property
    def exists(self) -> bool:
        return self._file.path.exists()

    @property
    def is_sound(self) -> bool:
        return self._file.read() is not None

    def read(self) -> Permissions:
        return self._file.read() or Permissions()

    @contextmanager
    def changing(self) -> Iterator[Permissions]:
        with self._file.locked():
            yield (permissions := self.read())
            self._file.write(permissions)

    def take_back(self, key: str | None) -> None:
        """A standing approval, or with None the folder's trust. A server takes its tools along."""
        with self.changing() as permissions:
            if key is None:
                permissions.trust = "restricted"
                return
            tools = f"# tool {key.removeprefix('# server ')}/"
            permissions.standing = {
                other: each
                for other, each in permissions.standing.items()
                if other != key and not other.startswith(tools)
            }

    def replace(self, permissions: Permissions) -> None:
        with self._file.locked():
            self._file.write(permissions)
