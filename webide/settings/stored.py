"""What the settings page has saved. Flags and environment variables win over it."""

import json
import tempfile
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from webide.core.errors import WebideError
from webide.settings import GROUPS, Settings

FILE_NAME = "settings.json"
EDITABLE = {name for g in GROUPS for name, field in g.model_fields.items() if field.title}


class _Stored(BaseModel):
    version: Literal[1] = 1
    values: dict[str, Any] = {}


def load_settings(**flags: Any) -> Settings:
    given = Settings(**flags)
    path = given.home / FILE_NAME
    saved = {name: value for name, value in _read(path).values.items() if name in EDITABLE}
    return _checked(saved | given.model_dump(exclude_unset=True), f"{path}: ")


def save_settings(current: Settings, changes: dict[str, Any]) -> Settings:
    """Returns `current` with the changes, which are kept for later launches too."""
    if unknown := sorted(changes.keys() - EDITABLE):
        raise WebideError(f"There is no setting called {unknown[0]}.")
    changed = _checked(current.model_dump(exclude_unset=True) | changes)
    path = current.home / FILE_NAME
    try:
        with FileLock(path.with_suffix(".lock")):
            stored = _read(path)
            stored.values |= changed.model_dump(mode="json", include=set(changes))
            with tempfile.NamedTemporaryFile("wb", dir=path.parent, delete=False) as file:
                file.write(stored.model_dump_json(indent=2).encode())
            Path(file.name).replace(path)
    except OSError as error:
        raise WebideError(f"Cannot save {path}: {error.strerror}.") from error
    return changed


def _read(path: Path) -> _Stored:
    try:
        return _Stored.model_validate(json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return _Stored()
    except ValidationError as error:
        raise WebideError(f"{path} is damaged, or comes from a newer webide.") from error
    except (OSError, ValueError) as error:
        raise WebideError(f"Cannot read {path}: {error}") from error


def _checked(values: dict[str, Any], source: str = "") -> Settings:
    try:
        return Settings(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"]))
        raise WebideError(f"{source}{name}: {fault['msg']}") from error
