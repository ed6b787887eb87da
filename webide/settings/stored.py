"""What the settings page has saved. Flags and environment variables win over it.

People also write this file by hand. What cannot be used is named, passed over and left in it.
"""

import json
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError

from webide.core.atomic_move import write_over
from webide.core.errors import WebideError
from webide.settings import GROUPS, Settings, side_files
from webide.settings.advice import advice

FILE_NAME = "settings.json"
EDITABLE = {name for g in GROUPS for name, field in g.model_fields.items() if field.title}
_VERSION = 1


class _Damaged(WebideError):
    pass


class _BadValue(WebideError):
    """It does not name the setting, since the page shows it beside the field."""


def load_settings(**flags: Any) -> Settings:
    given = Settings(**flags)
    path = given.home / FILE_NAME
    try:
        saved = _values(_read(path))
    except WebideError as error:
        side_files.report(path, f"{error} The default settings are in use.")
        return given
    wins, usable = given.model_dump(exclude_unset=True), {}
    for name, value in saved.items():
        try:
            _require_editable(name)
            _checked({name: value} | wins)
            usable[name] = value
        except WebideError as error:
            cause = f"{name}: {error}" if isinstance(error, _BadValue) else str(error)
            side_files.report(path, f"{path}: {cause.rstrip('.')}. It was passed over.")
    return _checked(usable | wins)


def save_settings(current: Settings, changes: dict[str, Any]) -> Settings:
    """Returns `current` with the changes, which are kept for later launches too."""
    for name in changes:
        _require_editable(name)
    changed = _checked(current.model_dump(exclude_unset=True) | changes)
    path = current.home / FILE_NAME
    try:
        with FileLock(path.with_suffix(".lock")):
            try:
                stored = _read(path)
            except _Damaged:
                side_files.set_aside(path, "A new one holds the setting that you changed.")
                stored = {}
            stored = {"version": _VERSION, "values": {}, **stored}
            for name, value in changed.model_dump(mode="json", include=set(changes)).items():
                (stored if name in stored else stored["values"])[name] = value
            write_over(path, json.dumps(stored, indent=2).encode())
    except OSError as error:
        raise WebideError(f"Cannot save {path}: {error.strerror}.") from error
    return changed


def _values(stored: dict[str, Any]) -> dict[str, Any]:
    """Those under `values`, and those at the top level, where other editors keep theirs."""
    top = {name: value for name, value in stored.items() if name not in ("version", "values")}
    return {**stored.get("values", {}), **top}


def _require_editable(name: str) -> None:
    if name not in Settings.model_fields:
        raise WebideError(f"There is no setting called {name}.")
    if name not in EDITABLE:
        raise WebideError(f"{name} is set by the environment variable WEBIDE_{name.upper()}.")


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise WebideError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise _Damaged(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(stored, dict) or not isinstance(stored.get("values", {}), dict):
        raise _Damaged(f"{path} does not hold an object of settings.")
    if stored.get("version", _VERSION) != _VERSION:
        raise WebideError(f"{path} is for another webide: this one reads version {_VERSION}.")
    return stored


def _checked(values: dict[str, Any]) -> Settings:
    try:
        return Settings(**values)
    except ValidationError as error:
        raise _BadValue(advice(error)) from error
