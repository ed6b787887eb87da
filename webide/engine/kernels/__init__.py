"""Switches the matrix kernels in this folder, which an engine has if webide compiled it.

They take Q4_K and Q6_K weights, which stay mapped, and attention over a 16-bit cache. In a mixture
of experts or a file of another format, they take only attention and what llama.cpp has not
repacked. `CMAKE_ARGS=-DWEBIDE_NO_KERNELS=ON` leaves them out.
"""

from pathlib import Path

import llama_cpp as llama

from webide.models.gguf_file import read_model
from webide.models.llama_parameters import ggml_library

# What a batch of tokens costs with them, against one, until that has been measured.
BATCH_COSTS = {2: 1.2, 4: 1.5, 8: 2.3, 16: 4.1}
_FILE_TYPES = (
    llama.LLAMA_FTYPE_MOSTLY_Q4_K_S,
    llama.LLAMA_FTYPE_MOSTLY_Q4_K_M,
    llama.LLAMA_FTYPE_MOSTLY_Q6_K,
)


def switch(on: bool) -> bool:
    """For the whole process. False where there are none: they need AVX2."""
    use = getattr(ggml_library("ggml-cpu"), "webide_use_kernels", None)
    if use:
        use(on)
    return bool(use)


def take_the_weights(path: Path) -> bool:
    """Then the weights must stay as the file has them. Experts never reach the kernels."""
    fields = read_model(path).fields
    has_experts = fields.get(f"{fields.get('general.architecture')}.expert_count")
    return fields.get("general.file_type") in _FILE_TYPES and not has_experts
