"""Downloads a GGUF or a checkpoint from the Hugging Face Hub."""

import io
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]
from huggingface_hub.utils.tqdm import tqdm

from webide.core.errors import WebideError
from webide.models.catalog import HubSource
from webide.models.disk import require_space
from webide.models.gguf_file import PART, parts_of

_CHECKPOINT_FILES = (
    "config.json",
    "tokenizer*",
    "added_tokens.json",
    "merges.txt",
    "chat_template.*",
    "model*.safetensors",
    "model.safetensors.index.json",
)
_GGUF_CHOICES = ("*q4_k_m.gguf", "*q8_0.gguf", "*.gguf")

OnBytes = Callable[[int, int], None]  # Bytes so far, and in all.


def download(source: HubSource, folder: Path, on_bytes: OnBytes) -> Path:
    """Returns the GGUF file, or `folder` when it now holds a checkpoint."""
    try:
        return _download(source, folder, on_bytes)
    except HFValidationError:
        raise WebideError(f"{source.repo} is not a valid Hugging Face repository name.") from None
    except HfHubHTTPError as error:
        status = error.response.status_code
        advice = {
            401: " Check the name; a private or gated model needs HF_TOKEN.",
            403: " A gated model needs HF_TOKEN, or this network may block it.",
            404: " Check the name.",
        }.get(status, " Try again later.")
        raise WebideError(f"Hugging Face refused {source.repo} (HTTP {status}).{advice}") from None
    except (httpx.TransportError, OfflineModeIsEnabled) as error:
        raise WebideError(
            f"Cannot download from Hugging Face ({error}). Check the connection."
        ) from None


def _download(source: HubSource, folder: Path, on_bytes: OnBytes) -> Path:
    files = [source.file] if source.file else _choose_files(source.repo)
    is_checkpoint = "config.json" in files
    if not is_checkpoint:
        files = [part.as_posix() for part in parts_of(Path(files[0]))]
    sizes = {
        file: hub.get_hf_file_metadata(hub.hf_hub_url(source.repo, file)).size or 0
        for file in files
    }
    total = sum(sizes.values())
    if is_checkpoint:
        from webide.models.checkpoint import read_config

        # Refuse another architecture before fetching gigabytes of it.
        _fetch(source.repo, "config.json", folder, lambda received: None)
        read_config(folder)
    # A checkpoint and its unquantized GGUF lie side by side for a while.
    require_space(folder, total * 2 if is_checkpoint else total)
    done = 0

    def on_received(received: int) -> None:
        on_bytes(min(done + received, total), total)

    for file in files:
        on_received(0)
        _fetch(source.repo, file, folder, on_received)
        done += sizes[file]
    return folder if is_checkpoint else folder / files[0]


def _choose_files(repo: str) -> list[str]:
    files = [file.rfilename for file in hub.model_info(repo).siblings or []]
    checkpoint = [
        file
        for file in files
        if "/" not in file and any(fnmatch(file, wanted) for wanted in _CHECKPOINT_FILES)
    ]
    if "config.json" in checkpoint and any(file.endswith(".safetensors") for file in checkpoint):
        return checkpoint
    models = [f for f in files if Path(f) == parts_of(Path(f))[0] and "mmproj" not in f.lower()]
    for pattern in _GGUF_CHOICES:
        if len(found := [f for f in models if fnmatch(PART.sub("", f).lower(), pattern)]) == 1:
            return found
    if found:
        raise WebideError(f"{repo} has several GGUF files. Name one, as in {repo}/{found[0]}")
    raise WebideError(f"{repo} has neither a safetensors checkpoint nor a GGUF file.")


def _fetch(repo: str, file: str, folder: Path, on_received: Callable[[int], None]) -> None:
    most = 0

    class Progress(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def display(self, *args: Any, **options: Any) -> None:
            # The Xet protocol keeps two bars, for bytes received and bytes written.
            nonlocal most
            most = max(most, self.n)
            on_received(most)

    hub.hf_hub_download(repo, file, local_dir=folder, tqdm_class=Progress)
