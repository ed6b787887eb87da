"""Puts a model into the library. It gets its name by one rename, once it is whole and checked."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from webide.core.errors import Cancelled, NotFound, WebideError
from webide.core.setup import ModelStatus
from webide.models.catalog import BY_NAME, CATALOG, HubSource
from webide.models.child import exclusively, python_module, run_child
from webide.models.disk import require_space
from webide.models.gguf_file import PART, model_name, parts_of, read_model
from webide.models.library import Library

Source = HubSource | Path

_HUB_ADDRESS = re.compile(
    r"(?:https://huggingface\.co/)?(?P<repo>\w[\w.-]*/\w[\w.-]*)"
    r"(?:/(?:(?:blob|resolve)/main/)?(?P<file>\w[\w./-]*\.gguf))?/?"
)
_NAME = re.compile(r"\w[\w.+-]{0,99}")
_SCRATCH_PREFIX = ".partial-"
_COPY_BYTES = 2**24


class EngineMissing(WebideError):
    """llama.cpp is not there, so no model can be converted or loaded."""


def parse_source(text: str) -> Source:
    # Windows puts quotes around a copied path. os.path takes any text without raising.
    if os.path.exists(path := os.path.expanduser(text.strip('"'))):  # noqa: PTH110, PTH111
        return Path(path).absolute()
    address = _HUB_ADDRESS.fullmatch(text)
    if not address or address["repo"].endswith(".gguf"):
        raise NotFound(
            f"{text} is not a file, a folder or a Hugging Face repository such as OWNER/MODEL."
        )
    return HubSource(address["repo"], address["file"])


def name_for(source: Source) -> str:
    for entry in CATALOG:
        if entry.source == source:
            return entry.name
    path = Path(
        os.path.normpath(source if isinstance(source, Path) else source.file or source.repo)
    )
    return re.sub(r"[^\w.+]+", "-", model_name(path).lower().removesuffix(".gguf")).strip("-.+")[
        :100
    ]


@dataclass(frozen=True)
class Installer:
    library: Library
    report: Callable[[ModelStatus], None]
    wait_for_engine: Callable[[Event], None]
    cancel: Event

    def pull(self, name: str) -> Path:
        """Fetches a catalog model, unless a whole copy is installed."""
        if name not in BY_NAME:
            raise NotFound(
                f"The catalog has no model {name}. See `webide models list`, or use "
                "`webide models import` for any other model."
            )
        if not self._is_whole(name):
            self._install(name, BY_NAME[name].source)
        return self.library.path(name)

    def add(self, name: str, source: Source) -> Path:
        if not _NAME.fullmatch(name) or PART.search(f"{name}.gguf"):
            raise WebideError(f"{name!r} cannot name a model. Give --name letters and digits.")
        if name in BY_NAME and BY_NAME[name].source == source:
            return self.pull(name)
        if self.library.path(name).exists() or not self._install(name, source):
            raise WebideError(
                f"A model named {name} is installed. Remove it first, or import this one with "
                "`webide models import SOURCE --name OTHER`."
            )
        return self.library.path(name)

    def _is_whole(self, name: str) -> bool:
        try:
            read_model(self.library.path(name))
        except WebideError:
            return False
        return True

    def _install(self, name: str, source: Source) -> bool:
        """Returns False if another process installed that name first."""
        folder = self.library.folder
        waiting = ModelStatus(
            state="downloading", name=name, detail="Waiting for another webide's download to end"
        )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with exclusively(folder / ".lock", lambda: self.report(waiting), self.cancel):
                if self._is_whole(name):
                    return False
                for stale in folder.glob(f"{_SCRATCH_PREFIX}*"):  # Left by a power cut.
                    shutil.rmtree(stale, ignore_errors=True)
                with tempfile.TemporaryDirectory(
                    prefix=_SCRATCH_PREFIX, dir=folder, ignore_cleanup_errors=True
                ) as scratch:
                    self._publish(name, self._prepare(name, source, Path(scratch)))
        except (Cancelled, EngineMissing):
            raise
        except (WebideError, OSError) as error:
            raise WebideError(f"Cannot install {name}. {error}") from error
        return True

    def _prepare(self, name: str, source: Source, scratch: Path) -> Path:
        if isinstance(source, HubSource):
            size = BY_NAME[name].download_bytes if name in BY_NAME else None
            status = ModelStatus(
                state="downloading", name=name, detail=f"From {source.repo}", download_bytes=size
            )
            path = self._work(status, scratch, "download", source.repo, source.file or "")
        else:
            path = source if source.is_dir() else self._copy(name, source, scratch)
        if not path.is_dir():
            return path
        self.wait_for_engine(self.cancel)
        status = ModelStatus(state="converting", name=name, detail="Converting to GGUF")
        return self._work(status, scratch, "convert", str(path), name)

    def _publish(self, name: str, file: Path) -> None:
        read_model(file)
        for part in reversed(parts_of(file)):  # The first part is what makes it installed.
            with part.open("r+b") as opened:
                os.fsync(opened.fileno())
            number = PART.search(part.name)
            part.replace(self.library.folder / f"{name}{number[0] if number else ''}.gguf")

    def _copy(self, name: str, source: Path, scratch: Path) -> Path:
        read_model(source)
        size, done = sum(part.stat().st_size for part in parts_of(source)), 0
        require_space(scratch, size)
        for part in parts_of(source):
            with part.open("rb") as reader, (scratch / part.name).open("wb") as writer:
                while chunk := reader.read(_COPY_BYTES):
                    if self.cancel.is_set():
                        raise Cancelled("Cancelled.")
                    done += writer.write(chunk)
                    status = ModelStatus(state="converting", name=name, detail="Copying")
                    self.report(status.model_copy(update={"progress": done / size}))
        return scratch / source.name

    def _work(self, status: ModelStatus, scratch: Path, task: str, *arguments: str) -> Path:
        said: dict[str, Any] = {"bytes": status.download_bytes, "noise": "it was killed"}

        def on_line(line: str) -> None:
            if line.startswith('{"'):
                said.update(json.loads(line))
                update = {"progress": said.get("progress"), "download_bytes": said["bytes"]}
                self.report(status.model_copy(update=update))
            elif line:
                said["noise"] = line

        self.report(status)
        command = [*python_module("webide.models.worker"), task, str(scratch), *arguments]
        run_child(command, scratch, on_line, self.cancel)
        if "result" not in said:
            raise WebideError(said.get("error") or f"The {task} step ended early: {said['noise']}")
        return Path(said["result"])
