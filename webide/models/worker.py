"""The child process that downloads or converts, so the server never loads those libraries.

It prints one JSON object a line: `progress` with or without `bytes`, then `result` or `error`.
"""

import json
import shutil
import sys
from pathlib import Path

from webide.core.errors import WebideError
from webide.models.catalog import HubSource
from webide.models.disk import require_space

_WRITING_SHARE = 0.2  # Of a conversion's time. Quantizing takes the rest.
_SPACE_PER_WEIGHT_BYTE = 1.55  # The unquantized GGUF, and an 8-bit one beside it.


def _say(**message: object) -> None:
    print("\n" + json.dumps(message), flush=True)  # A library may have left a line unfinished.


def _download(scratch: Path, repo: str, file: str) -> Path:
    from webide.models.hub import download

    folder = scratch / "download"
    folder.mkdir()
    return download(
        HubSource(repo, file or None),
        folder,
        lambda done, total: _say(progress=done / max(total, 1), bytes=total),
    )


def _convert(scratch: Path, checkpoint: str, name: str) -> Path:
    from webide.models.checkpoint import list_tensors, read_config
    from webide.models.convert import convert
    from webide.models.quantize import quantize

    folder, full, small = Path(checkpoint), scratch / "full.gguf", scratch / "small.gguf"
    downloaded = folder.is_relative_to(scratch)
    read_config(folder)
    if not downloaded:
        shards = {tensor.shard for tensor in list_tensors(folder).values()}
        require_space(scratch, sum(s.stat().st_size for s in shards) * _SPACE_PER_WEIGHT_BYTE)
    parameters = convert(folder, full, name, lambda done: _say(progress=done * _WRITING_SHARE))
    if downloaded:
        shutil.rmtree(folder)
    quantize(
        full,
        small,
        parameters,
        lambda done: _say(progress=_WRITING_SHARE + done * (1 - _WRITING_SHARE)),
    )
    return small


def _main(task: str, scratch: str, *arguments: str) -> None:
    try:
        work = _download if task == "download" else _convert
        _say(result=str(work(Path(scratch), *arguments)))
    except (WebideError, OSError) as error:
        _say(error=str(error))


if __name__ == "__main__":
    _main(*sys.argv[1:])
