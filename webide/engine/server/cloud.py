"""The user's confirmations that a server may pass a model's prompts on to a cloud."""

from pathlib import Path
from typing import Literal

from webide.core.errors import Refused
from webide.core.record import Record
from webide.settings import Settings
from webide.settings.side_files import SideFile

FILE_NAME = "cloud-models.json"


class CloudModel(Record):
    server: str
    model: str
    host: str  # Where it really runs.


class _Confirmed(Record):
    version: Literal[1] = 1
    models: tuple[CloudModel, ...] = ()


def is_confirmed(model: CloudModel, settings: Settings) -> bool:
    return settings.allow_cloud or model in _read(settings.home / FILE_NAME)


def require_confirmed(model: CloudModel, settings: Settings) -> None:
    if not is_confirmed(model, settings):
        raise Refused(
            f"{model.model} runs at {model.host}, so your prompts and files would leave this "
            "machine. Confirm that once under “Use a server”, or set `WEBIDE_ALLOW_CLOUD=1`."
        )


def confirm(model: CloudModel, home: Path) -> None:
    with (file := SideFile(home / FILE_NAME, _Confirmed)).locked():
        file.write(_Confirmed(models=tuple(dict.fromkeys([*_read(file.path), model]))))


def _read(path: Path) -> tuple[CloudModel, ...]:
    return (SideFile(path, _Confirmed).read() or _Confirmed()).models
