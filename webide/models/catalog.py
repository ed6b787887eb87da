"""The models that webide can fetch by name, best first, and which of them fit this machine.

The order is a judgement from their sizes and training. The file names and sizes of those that have
not been downloaded come from public references.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
# Firmware and graphics keep some memory, so an "8 GB" machine reports less.
_USABLE_SHARE = 0.85


@dataclass(frozen=True)
class HubSource:
    repo: str
    file: str | None = None  # A GGUF. Without one, the repository's own files decide.
    revision: str = "main"
    variant: str = ""  # Of its GGUFs, those with this quantization or in this folder.


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    source: HubSource
    download_bytes: int
    memory_gb: int  # Of the whole machine, which also runs a browser.
    # on_request: too large to fetch unasked, or too slow on a CPU.
    role: Literal["on_request", "default", "last_resort"]

    def fits(self, memory: int) -> bool:
        return memory >= self.memory_gb * 2**30 * _USABLE_SHARE


CATALOG = (
    Entry(
        "qwen3.6-35b",
        "Qwen3.6 35B-A3B: the strongest here, can think, for large machines",
        HubSource("unsloth/Qwen3.6-35B-A3B-GGUF", "Qwen3.6-35B-A3B-UD-Q4_K_M.gguf"),
        download_bytes=22_130_000_000,
        memory_gb=32,
        role="on_request",
    ),
    Entry(
        "qwen3-coder-30b",
        "Qwen3 Coder 30B-A3B: trained for code, for large machines",
        HubSource(
            "unsloth/Qwen3-Coder-30B-A3B-Instruct-GGUF", "Qwen3-Coder-30B-A3B-Instruct-Q4_K_M.gguf"
        ),
        download_bytes=18_600_000_000,
        memory_gb=32,
        role="on_request",
    ),
    Entry(
        "gemma-4-26b",
        "Gemma 4 26B-A4B: general, can think, quick for its size",
        HubSource("unsloth/gemma-4-26B-A4B-it-GGUF", "gemma-4-26B-A4B-it-UD-Q4_K_M.gguf"),
        download_bytes=16_950_000_000,
        memory_gb=24,
        role="on_request",
    ),
    Entry(
        "qwen3.5-9b",
        "Qwen3.5 9B: general, can think, slow without a GPU",
        HubSource("unsloth/Qwen3.5-9B-GGUF", "Qwen3.5-9B-Q4_K_M.gguf"),
        download_bytes=5_680_000_000,
        memory_gb=12,
        role="on_request",
    ),
    Entry(
        "qwen2.5-coder-7b",
        "Qwen2.5 Coder 7B: trained for code, slow without a GPU",
        HubSource("Qwen/Qwen2.5-Coder-7B-Instruct-GGUF", "qwen2.5-coder-7b-instruct-q4_k_m.gguf"),
        download_bytes=4_700_000_000,
        memory_gb=12,
        role="on_request",
    ),
    Entry(
        "qwen3.5-4b",
        "Qwen3.5 4B: can think, but reads its prompt again more often",
        HubSource("unsloth/Qwen3.5-4B-GGUF", "Qwen3.5-4B-Q4_K_M.gguf"),
        download_bytes=2_740_000_000,
        memory_gb=8,
        role="on_request",
    ),
    Entry(
        "qwen3-4b",
        "Qwen3 4B Instruct 2507: the best balance on a CPU",
        HubSource("unsloth/Qwen3-4B-Instruct-2507-GGUF", "Qwen3-4B-Instruct-2507-Q4_K_M.gguf"),
        download_bytes=2_500_000_000,
        memory_gb=8,
        role="default",
    ),
    Entry(
        "smollm3-3b",
        "SmolLM3 3B: general, can think, converted after download",
        HubSource("HuggingFaceTB/SmolLM3-3B"),
        download_bytes=6_170_000_000,
        memory_gb=8,
        role="on_request",  # Converting it needs over 12 GB of free disk.
    ),
    Entry(
        "qwen2.5-coder-1.5b",
        "Qwen2.5 Coder 1.5B: quick, for little memory",
        HubSource(
            "Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF", "qwen2.5-coder-1.5b-instruct-q4_k_m.gguf"
        ),
        download_bytes=1_120_000_000,
        memory_gb=4,
        role="default",
    ),
    Entry(
        "smollm2-1.7b",
        "SmolLM2 1.7B: small and general, converted after download",
        HubSource("HuggingFaceTB/SmolLM2-1.7B-Instruct"),
        download_bytes=3_430_000_000,
        memory_gb=4,
        role="default",
    ),
    Entry(
        "smollm2-360m",
        "SmolLM2 360M: only for the simplest requests",
        HubSource("HuggingFaceTB/SmolLM2-360M-Instruct"),
        download_bytes=726_000_000,
        memory_gb=2,
        role="last_resort",
    ),
    Entry(
        "smollm2-135m",
        "SmolLM2 135M: for trying webide out, too weak for real work",
        HubSource("HuggingFaceTB/SmolLM2-135M-Instruct"),
        download_bytes=272_000_000,
        memory_gb=1,
        role="last_resort",
    ),
)
BY_NAME = {entry.name: entry for entry in CATALOG}


def machine_memory() -> int:
    total = psutil.virtual_memory().total
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(total, int(limit)) if limit.isdigit() else total


def defaults(memory: int) -> list[Entry]:
    """What to try fetching on a first run, in order."""
    fitting = [entry for entry in CATALOG if entry.fits(memory)]
    return [entry for entry in fitting if entry.role == "default"] or fitting or [CATALOG[-1]]
