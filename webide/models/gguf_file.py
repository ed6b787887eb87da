"""Checks that a file is a whole GGUF model, from its header alone."""

import math
import os
import struct
from pathlib import Path
from typing import BinaryIO

from webide.core.errors import NotFound, WebideError

_STRING, _ARRAY = 8, 9
_SCALARS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_DEFAULT_ALIGNMENT = 32
_LONGEST_NAME = 2**16
_MOST_ITEMS = 2**22  # The largest vocabularies have about a tenth as many merges.


class _Header:
    """`gguf.GGUFReader` builds an array for every token, which takes seconds. This skips them."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = os.fstat(file.fileno()).st_size

    def number(self, code: str) -> int:
        layout = f"<{code}"
        value: int = struct.unpack(layout, self._file.read(struct.calcsize(layout)))[0]
        return value

    def count(self, most: int = _MOST_ITEMS) -> int:
        if (count := self.number("Q")) > most:
            raise ValueError(count)
        return count

    def name(self) -> bytes:
        return self._file.read(self.count(_LONGEST_NAME))

    def value(self, kind: int) -> int | None:
        """Returns a scalar, and skips anything else."""
        if kind == _STRING:
            self._file.seek(self.count(self.size), os.SEEK_CUR)
        elif kind == _ARRAY:
            item, length = self.number("I"), self.count()
            if item == _STRING:
                for _ in range(length):
                    self.value(item)
            else:
                self._file.seek(length * struct.calcsize(_SCALARS[item]), os.SEEK_CUR)
        else:
            return self.number(_SCALARS[kind])
        return None

    def tensor_end(self) -> int:
        from gguf import GGML_QUANT_SIZES

        self.name()
        if (dimensions := self.number("I")) > 4:
            raise ValueError(dimensions)
        elements = math.prod(self.number("Q") for _ in range(dimensions))
        kind, offset = self.number("I"), self.number("Q")
        # llama.cpp may know types that the gguf package does not, and is left to judge those.
        block, block_bytes = GGML_QUANT_SIZES.get(kind, (1, 0))  # type: ignore[call-overload]
        return int(offset + elements // block * block_bytes)


def check_gguf(path: Path) -> int:
    """Raises a `WebideError` that names what is wrong. Returns how many files the model spans."""
    try:
        with path.open("rb") as file:
            return _check(path, file)
    except FileNotFoundError:
        raise NotFound(f"There is no file {path}. Choose another model.") from None
    except OSError as error:
        raise WebideError(f"Cannot read {path}: {error.strerror}.") from error
    except (struct.error, KeyError, ValueError):
        raise WebideError(
            f"{path} is incomplete or damaged: its header cannot be read. Download it again."
        ) from None


def _check(path: Path, file: BinaryIO) -> int:
    if file.read(4) != b"GGUF":
        raise WebideError(
            f"{path} is not a GGUF file. Choose a .gguf model, or convert a safetensors "
            "checkpoint with `webide models import FOLDER`."
        )
    header = _Header(file)
    if (version := header.number("I")) < 2:
        raise WebideError(f"{path} is in the retired GGUF version {version}. Get a newer build.")
    tensors, fields = header.count(), header.count()
    values = {header.name(): header.value(header.number("I")) for _ in range(fields)}
    files = values.get(b"split.count") or 1
    if not tensors:
        if files == 1:
            raise WebideError(f"{path} holds no weights. Choose a whole model's GGUF file.")
        return files
    data_bytes = max(header.tensor_end() for _ in range(tensors))
    padding = -file.tell() % (values.get(b"general.alignment") or _DEFAULT_ALIGNMENT)
    if header.size < (expected := file.tell() + padding + data_bytes):
        raise WebideError(
            f"{path} is incomplete: it has {header.size:,} of {expected:,.0f} bytes, as after an "
            "interrupted download. Download it again."
        )
    return files
