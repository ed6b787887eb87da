"""The user's confirmations that a server may pass a model's prompts on to a cloud."""

import tempfile
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import ValidationError

from webide.core.errors import Refused, WebideError
from webide.core.record import Record
from webide.settings import Settings
from webide.settings.side_files import set_aside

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
    path = home / FILE_NAME
    try:
        with FileLock(path.with_suffix(".lock")):
            confirmed = _Confirmed(models=tuple(dict.fromkeys([*_read(path), model])))
            with tempfile.NamedTemporaryFile("wb", dir=home, delete=False) as file:
                file.write(confirmed.model_dump_json(indent=2).encode())
            Path(file.name).replace(path)
    except OSError as error:
        raise WebideError(f"Cannot save {path}: {error.strerror}.") from error


def _read(path: Path) -> tuple[CloudModel, ...]:
    try:
        return _Confirmed.model_validate_json(path.read_bytes()).models
    except ValidationError:
        set_aside(path, "You will be asked again about models in a cloud.")
    except OSError:
        pass
    return ()
