"""Reads a Llama or SmolLM3 checkpoint: its `config.json` and its safetensors, one at a time."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import ml_dtypes  # noqa: F401  Importing it teaches numpy the bfloat16 type.
from numpy.typing import NDArray
from pydantic import (
    AliasChoices,
    BaseModel,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)
from safetensors import SafetensorError, safe_open

from webide.core.errors import WebideError

USE_A_GGUF = "Use a GGUF build of this model instead: `webide models import FILE.gguf`."

_NO_ROPE_INTERVAL = 4


class Rope(BaseModel):
    kind: Literal["default", "linear", "llama3"] = Field(
        default="default", validation_alias=AliasChoices("rope_type", "type")
    )
    rope_theta: PositiveFloat | None = None
    factor: PositiveFloat = 1.0
    low_freq_factor: PositiveFloat = 1.0
    high_freq_factor: PositiveFloat = 4.0
    original_max_position_embeddings: PositiveInt = 8192


class LlamaConfig(BaseModel):
    """SmolLM3 is a Llama in which some layers do not rotate their queries and keys."""

    model_type: Literal["llama", "smollm3"]  # The GGUF's architecture has the same name.
    vocab_size: PositiveInt
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    num_key_value_heads: PositiveInt | None = None
    head_dim: PositiveInt | None = None
    max_position_embeddings: PositiveInt = 2048
    rms_norm_eps: float = 1e-6
    hidden_act: Literal["silu"] = "silu"
    tie_word_embeddings: bool = False
    rope_theta: PositiveFloat = 10_000.0
    # transformers 5 renamed `rope_scaling` and moved `rope_theta` into it.
    rope: Rope | None = Field(
        default=None, validation_alias=AliasChoices("rope_parameters", "rope_scaling")
    )
    use_sliding_window: Literal[False] = False
    no_rope_layer_interval: PositiveInt = _NO_ROPE_INTERVAL
    no_rope_layers: list[int] | None = None  # Despite the name, 1 for a layer that rotates.

    @model_validator(mode="after")
    def _rotates_as_the_engine_does(self) -> Self:
        def every(interval: int) -> list[int]:
            return [int((layer + 1) % interval > 0) for layer in range(self.num_hidden_layers)]

        if (self.no_rope_layers or every(self.no_rope_layer_interval)) != every(_NO_ROPE_INTERVAL):
            raise ValueError("llama.cpp leaves RoPE out of every fourth layer, and of no other")
        if self.model_type == "smollm3" and self.rope and self.rope.kind == "llama3":
            raise ValueError("llama.cpp has no llama3 RoPE scaling for SmolLM3")
        return self

    @property
    def kv_heads(self) -> int:
        return self.num_key_value_heads or self.num_attention_heads

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def rope_base(self) -> float:
        return (self.rope and self.rope.rope_theta) or self.rope_theta


@dataclass(frozen=True)
class StoredTensor:
    name: str
    shard: Path
    shape: tuple[int, ...]
    dtype: str  # As safetensors spells it, such as BF16.

    def read(self) -> NDArray[Any]:
        # Opened anew each time: a mapping kept open would hold every page read so far in memory.
        with safe_open(self.shard, framework="numpy") as shard:
            values: NDArray[Any] = shard.get_tensor(self.name)
            return values


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise WebideError(f"The checkpoint has no {path.name}.") from None
    except ValueError as error:
        raise WebideError(f"The checkpoint's {path.name} is not valid JSON: {error}.") from None
    if not isinstance(content, dict):
        raise WebideError(f"The checkpoint's {path.name} is not a JSON object.")
    return content


def read_config(folder: Path) -> LlamaConfig:
    config = read_json(folder / "config.json")
    if config.get("model_type") not in ("llama", "smollm3"):
        raise WebideError(
            f"This checkpoint's architecture is {config.get('model_type')!r}, and only Llama "
            f"and SmolLM3 checkpoints can be converted. {USE_A_GGUF}"
        )
    if config.get("quantization_config"):
        raise WebideError(f"This checkpoint is already quantized for another engine. {USE_A_GGUF}")
    try:
        return LlamaConfig.model_validate(config)
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, e['loc'])) or 'layers'}: {e['msg']}" for e in error.errors()
        )
        raise WebideError(f"config.json cannot be converted ({faults}). {USE_A_GGUF}") from None


def list_tensors(folder: Path) -> dict[str, StoredTensor]:
    return {tensor.name: tensor for shard in _shards(folder) for tensor in _tensors_in(shard)}


def _shards(folder: Path) -> list[Path]:
    index = folder / "model.safetensors.index.json"
    if not index.exists():
        return [folder / "model.safetensors"]
    names = set(read_json(index).get("weight_map", {}).values())
    return [folder / Path(name).name for name in sorted(names)]


def _tensors_in(path: Path) -> list[StoredTensor]:
    try:
        with safe_open(path, framework="numpy") as shard:
            slices = {name: shard.get_slice(name) for name in shard.keys()}  # noqa: SIM118
            return [
                StoredTensor(name, path, tuple(view.get_shape()), view.get_dtype())
                for name, view in slices.items()
            ]
    except FileNotFoundError:
        raise WebideError(
            f"The checkpoint has no {path.name}. Only safetensors weights can be converted."
        ) from None
    except SafetensorError as error:
        raise WebideError(
            f"{path.name} is damaged or incomplete ({error}). Download it again."
        ) from None
