"""The model or server that the user chose last, kept for the next launch."""

import json
from pathlib import Path

from pydantic import SecretStr

from webide.core.atomic_move import write_over
from webide.core.setup import ServerChoice
from webide.settings import Settings

_VERSION = 1


def named_server(settings: Settings) -> ServerChoice | None:
    """The one in the flags or the environment."""
    if not settings.server:
        return None
    key = settings.server_key or SecretStr("")
    return ServerChoice(url=settings.server, model=settings.model or "", key=key)


class LastChoice:
    def __init__(self, settings: Settings, pending: bool = False) -> None:
        """A `pending` choice is one that has not loaded yet. The last that did stays beside it."""
        self._file = settings.home / f"model-choice{'-pending' * pending}.json"
        self._library = settings.models_dir.absolute()

    def read(self) -> Path | ServerChoice | None:
        try:
            stored = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            return None
        if not isinstance(stored, dict) or stored.get("version") != _VERSION:
            return None
        match stored:
            case {"file": str(file)}:
                return self._library / file
            case {"server": str(url), "model": str(model), "key": str(key)}:
                return ServerChoice(url=url, model=model, key=SecretStr(key))
        return None

    def clear(self) -> None:
        self._file.unlink(missing_ok=True)

    def write(self, choice: Path | ServerChoice) -> None:
        if isinstance(choice, Path):
            # An installed model is stored by its file name, so that the home folder can be moved.
            stored = {"file": choice.name if choice.parent == self._library else str(choice)}
        else:
            key = choice.key.get_secret_value()
            stored = {"server": choice.url, "model": choice.model, "key": key}
        self._file.parent.mkdir(parents=True, exist_ok=True)
        write_over(self._file, json.dumps({"version": _VERSION, **stored}).encode())
