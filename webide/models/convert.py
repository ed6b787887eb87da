"""Turns a Llama or SmolLM3 checkpoint into an unquantized GGUF, one tensor in memory at once."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np
from gguf import GGMLQuantizationType as GgmlType
from numpy.typing import NDArray

from webide.core.errors import WebideError
from webide.models.checkpoint import (
    USE_A_GGUF,
    LlamaConfig,
    Rope,
    StoredTensor,
    list_tensors,
    read_config,
)
from webide.models.vocabulary import add_vocabulary

_DTYPES: dict[str, np.dtype[Any]] = {
    "BF16": np.dtype(ml_dtypes.bfloat16),
    "F16": np.dtype(np.float16),
    "F32": np.dtype(np.float32),
}


@dataclass(frozen=True)
class _Tensor:
    name: str
    shape: tuple[int, ...]
    dtype: str
    read: Callable[[], NDArray[Any]]


def convert(folder: Path, target: Path, name: str, on_progress: Callable[[float], None]) -> int:
    """Writes `target` and returns the model's number of parameters."""
    config = read_config(folder)
    tensors = _plan(config, list_tensors(folder))
    writer = gguf.GGUFWriter(target, config.model_type)
    writer.add_name(name)
    _add_hyperparameters(writer, config)
    add_vocabulary(writer, folder, config.vocab_size)
    for tensor in tensors:
        dtype = _DTYPES[tensor.dtype]
        size = math.prod(tensor.shape) * dtype.itemsize
        writer.add_tensor_info(tensor.name, tensor.shape, dtype, size, GgmlType[tensor.dtype])
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, tensor in enumerate(tensors, 1):
            writer.write_tensor_data(tensor.read().astype(_DTYPES[tensor.dtype], copy=False))
            on_progress(done / len(tensors))
    finally:
        writer.close()
    return sum(math.prod(tensor.shape) for tensor in tensors)


def _add_hyperparameters(writer: gguf.GGUFWriter, config: LlamaConfig) -> None:
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.kv_heads)
    writer.add_key_length(config.head_size)
    writer.add_value_length(config.head_size)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_dimension_count(config.head_size)
    writer.add_rope_freq_base(config.rope_base)
    if config.rope and config.rope.kind == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(config.rope.factor)


def _plan(config: LlamaConfig, stored: dict[str, StoredTensor]) -> list[_Tensor]:
    expected = _expected_shapes(config)
    if config.tie_word_embeddings:
        # llama.cpp falls back to the embeddings when a model has no output matrix.
        del expected["lm_head.weight"]
        stored.pop("lm_head.weight", None)
    if missing := expected.keys() - stored.keys():
        raise WebideError(f"The checkpoint lacks the tensor {min(missing)}. Download it again.")
    for name, tensor in stored.items():
        if name in expected and tensor.shape != expected[name]:
            raise WebideError(
                f"The tensor {name} has shape {tensor.shape}, but config.json implies "
                f"{expected[name]}. The files are not from the same model."
            )
    tensors = [
        _translate(config, tensor)
        for name, tensor in stored.items()
        if not name.endswith(".rotary_emb.inv_freq")  # A cache that old checkpoints saved.
    ]
    if config.rope and config.rope.kind == "llama3":
        factors = _llama3_rope_factors(config, config.rope)
        tensors.append(_Tensor("rope_freqs.weight", factors.shape, "F32", lambda: factors))
    return tensors


def _expected_shapes(config: LlamaConfig) -> dict[str, tuple[int, ...]]:
    hidden, inner = config.hidden_size, config.intermediate_size
    queries = config.num_attention_heads * config.head_size
    keys = config.kv_heads * config.head_size
    layer: dict[str, tuple[int, ...]] = {
        "input_layernorm": (hidden,),
        "self_attn.q_proj": (queries, hidden),
        "self_attn.k_proj": (keys, hidden),
        "self_attn.v_proj": (keys, hidden),
        "self_attn.o_proj": (hidden, queries),
        "post_attention_layernorm": (hidden,),
        "mlp.gate_proj": (inner, hidden),
        "mlp.up_proj": (inner, hidden),
        "mlp.down_proj": (hidden, inner),
    }
    return {
        "model.embed_tokens.weight": (config.vocab_size, hidden),
        "model.norm.weight": (hidden,),
        "lm_head.weight": (config.vocab_size, hidden),
    } | {
        f"model.layers.{index}.{name}.weight": shape
        for index in range(config.num_hidden_layers)
        for name, shape in layer.items()
    }


def _translate(config: LlamaConfig, stored: StoredTensor) -> _Tensor:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    name = names.get_name(stored.name, try_suffixes=(".weight", ".bias"))
    if name is None or stored.dtype not in _DTYPES:
        raise WebideError(
            f"The tensor {stored.name} ({stored.dtype}) cannot be converted. {USE_A_GGUF}"
        )
    # llama.cpp wants norms and biases in full precision.
    dtype = "F32" if len(stored.shape) == 1 else stored.dtype
    if ".attn_q." in name or ".attn_k." in name:
        return _Tensor(
            name, stored.shape, dtype, lambda: _interleave(stored.read(), config.head_size)
        )
    return _Tensor(name, stored.shape, dtype, stored.read)


def _interleave(rows: NDArray[Any], head_size: int) -> NDArray[Any]:
    """transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    halves = rows.reshape(-1, 2, head_size // 2, *rows.shape[1:])
    return halves.swapaxes(1, 2).reshape(rows.shape)


def _llama3_rope_factors(config: LlamaConfig, rope: Rope) -> NDArray[Any]:
    """What each rotation's frequency is divided by: fast ones by 1, slow ones by the factor."""
    frequencies = config.rope_base ** -(np.arange(0, config.head_size, 2) / config.head_size)
    turns = rope.original_max_position_embeddings * frequencies / (2 * math.pi)
    kept = np.interp(turns, [rope.low_freq_factor, rope.high_freq_factor], [0, 1])
    return np.asarray(1 / (kept + (1 - kept) / rope.factor))
