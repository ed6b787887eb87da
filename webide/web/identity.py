"""The token and ports that outlive a restart, so that a bookmark keeps working."""

import hmac
import os
import secrets
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import Field, ValidationError

from webide.core.atomic_move import write_over
from webide.core.errors import WebideError
from webide.core.record import Record
from webide.settings.side_files import set_aside

FILE_NAME = "server.json"


class Identity(Record):
    version: Literal[1]
    token: str = Field(pattern=r"^[A-Za-z0-9_-]{32,}$")
    port: int = Field(default=7340, ge=1, le=65535)
    preview_port: int = Field(default=7440, ge=1, le=65535)

    def preview_key(self, root: Path) -> str:
        """The preview's host names are made from it, so that each opens one project only."""
        message = b"preview:" + os.fsencode(root)
        return hmac.new(self.token.encode(), message, "sha256").hexdigest()[:32]


def load_identity(home: Path) -> Identity:
    """The stored identity, made on first use."""
    path = home / FILE_NAME
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):  # Two first launches must agree on a token.
            if path.exists():
                if stored := _read(path):
                    return stored
                set_aside(path, "There is a new token, so older links to the IDE no longer work.")
            save_identity(home, made := Identity(version=1, token=secrets.token_urlsafe(32)))
            return made
    except OSError as error:
        raise WebideError(
            f"Cannot use {path}: {error.strerror}. Set WEBIDE_HOME to a folder you can write to."
        ) from error


def _read(path: Path) -> Identity | None:
    """None if it is damaged."""
    try:
        return Identity.model_validate_json(path.read_bytes() if path.is_file() else b"")
    except ValidationError as error:
        if any(e["loc"] == ("version",) and isinstance(e["input"], int) for e in error.errors()):
            raise WebideError(f"{path} was written by a newer webide. Update webide.") from error
        return None


def save_identity(home: Path, identity: Identity) -> None:
    write_over(home / FILE_NAME, identity.model_dump_json(indent=2).encode())
