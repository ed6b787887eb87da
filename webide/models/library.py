"""The installed models, `<models_dir>/<name>.gguf`, and the one that the user chose last."""

import json
import os
from pathlib import Path

from webide.core.errors import NotFound, WebideError
from webide.core.setup import ModelChoice
from webide.models import catalog
from webide.settings import Settings

_CHOICE_VERSION = 1


class Library:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.models_dir.absolute()
        self.memory = catalog.machine_memory()
        self._choice_file = settings.home / "model-choice.json"

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.gguf"

    def installed(self) -> list[str]:
        """Names, the best default first."""
        names = (path.stem for path in self.folder.glob("[!.]*.gguf") if path.is_file())
        return sorted(names, key=self._rank)

    def _rank(self, name: str) -> tuple[bool, bool, int, str]:
        entry = catalog.BY_NAME.get(name)
        if entry is None:
            return False, False, len(catalog.CATALOG), name
        too_large = not entry.fits(self.memory)
        return too_large, entry.role == "last_resort", catalog.CATALOG.index(entry), name

    def locate(self, model: str) -> Path:
        """The file for a name or a path. A catalog model's file may not be there yet."""
        if model in catalog.BY_NAME or model in self.installed():
            return self.path(model)
        # Windows puts quotes around a copied path. os.path takes any text without raising.
        path = os.path.expanduser(model.strip('"'))  # noqa: PTH111
        if os.path.isdir(path):  # noqa: PTH112
            raise WebideError(
                f"{model} is a folder. Name a GGUF file, or convert a checkpoint with "
                "`webide models import FOLDER`."
            )
        if not os.path.isfile(path):  # noqa: PTH113
            raise NotFound(
                f"{model} is neither a model's name nor a file. "
                "`webide models list` shows the names."
            )
        return Path(path).absolute()

    def choices(self) -> tuple[ModelChoice, ...]:
        installed = self.installed()
        listed = (
            ModelChoice(
                name=entry.name,
                description=entry.description,
                download_bytes=entry.download_bytes,
                fits=entry.fits(self.memory),
                installed=entry.name in installed,
            )
            for entry in catalog.CATALOG
        )
        imported = (
            ModelChoice(
                name=name, description="Imported", download_bytes=0, fits=True, installed=True
            )
            for name in installed
            if name not in catalog.BY_NAME
        )
        return (*listed, *imported)

    def remove(self, name: str) -> None:
        """Takes a name and never a path, so it cannot delete a file outside the library."""
        if name not in self.installed():
            raise NotFound(f"No installed model is named {name}. See `webide models list`.")
        try:
            self.path(name).unlink()
        except OSError as error:
            raise WebideError(
                f"Cannot remove {name}: {error.strerror}. Stop any webide that is using it."
            ) from error

    def remembered(self) -> Path | None:
        try:
            stored = json.loads(self._choice_file.read_bytes())
        except (OSError, ValueError):
            return None
        match stored:
            case {"version": version, "file": str(file)} if version == _CHOICE_VERSION:
                return self.folder / file
        return None

    def remember(self, path: Path) -> None:
        # An installed model is stored by its file name, so that the home folder can be moved.
        file = path.name if path.parent == self.folder else str(path)
        self._choice_file.parent.mkdir(parents=True, exist_ok=True)
        draft = self._choice_file.with_suffix(f".{os.getpid()}.tmp")
        draft.write_text(json.dumps({"version": _CHOICE_VERSION, "file": file}), encoding="utf-8")
        draft.replace(self._choice_file)
