"""Random-weight checkpoints and GGUF files small enough to make in every test."""

import json

import gguf
import ml_dtypes
import numpy as np
from gguf.vocab import bytes_to_unicode
from safetensors.numpy import save_file

CONFIG = {
    "model_type": "llama",
    "vocab_size": 320,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 4,
    "max_position_embeddings": 2048,
    "rms_norm_eps": 1e-5,
    "rope_theta": 500.0,
    "tie_word_embeddings": True,
}
TEMPLATE = "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>{% endfor %}"
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True}


def write_json(path, content):
    path.write_text(json.dumps(content), encoding="utf-8")


def write_checkpoint(folder, shards=1, dtype=ml_dtypes.bfloat16, **overrides):
    """Returns the config and the weights, as they were stored but in double precision."""
    folder.mkdir(parents=True, exist_ok=True)
    config = CONFIG | overrides
    write_json(folder / "config.json", config)
    write_tokenizer(folder)
    weights = {name: values.astype(dtype) for name, values in random_weights(config).items()}
    if shards == 1:
        save_file(weights, folder / "model.safetensors")
    else:
        places = {name: f"model-{i % shards}.safetensors" for i, name in enumerate(weights)}
        for file in set(places.values()):
            save_file({n: w for n, w in weights.items() if places[n] == file}, folder / file)
        write_json(folder / "model.safetensors.index.json", {"weight_map": places})
    return config, {name: values.astype(np.float64) for name, values in weights.items()}


def random_weights(config):
    hidden, inner = config["hidden_size"], config["intermediate_size"]
    head = config.get("head_dim", hidden // config["num_attention_heads"])
    queries, keys = head * config["num_attention_heads"], head * config["num_key_value_heads"]
    shapes = {"model.embed_tokens": (config["vocab_size"], hidden), "model.norm": (hidden,)}
    if not config["tie_word_embeddings"]:
        shapes["lm_head"] = (config["vocab_size"], hidden)
    for index in range(config["num_hidden_layers"]):
        for name, shape in {
            "input_layernorm": (hidden,),
            "post_attention_layernorm": (hidden,),
            "self_attn.q_proj": (queries, hidden),
            "self_attn.k_proj": (keys, hidden),
            "self_attn.v_proj": (keys, hidden),
            "self_attn.o_proj": (hidden, queries),
            "mlp.gate_proj": (inner, hidden),
            "mlp.up_proj": (inner, hidden),
            "mlp.down_proj": (hidden, inner),
        }.items():
            shapes[f"model.layers.{index}.{name}"] = shape
    random = np.random.default_rng(0)
    return {
        f"{name}.weight": random.normal(len(shape) == 1, 0.15, shape)
        for name, shape in shapes.items()
    }


def write_tokenizer(folder, pre_tokenizer=BYTE_LEVEL, **extra):
    """Byte b is token b. Tokens 256 and 257 are `ab` and `12`; 258 and 259 are special."""
    letters = bytes_to_unicode()
    vocab = {letters[byte]: byte for byte in range(256)} | {"ab": 256, "12": 257}
    write_json(
        folder / "tokenizer.json",
        {
            "model": {"type": "BPE", "vocab": vocab, "merges": [["a", "b"], ["1", "2"]]},
            "pre_tokenizer": pre_tokenizer,
            "added_tokens": [
                {"id": 258, "content": "<|start|>", "special": True},
                {"id": 259, "content": "<|end|>", "special": True},
            ],
            **extra,
        },
    )
    write_json(
        folder / "tokenizer_config.json",
        {"bos_token": "<|start|>", "eos_token": "<|end|>", "chat_template": TEMPLATE},
    )


def write_gguf(path, architecture="llama", floats=4096, **fields):
    """A whole GGUF file, though no model that could run."""
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(path, architecture)
    writer.add_token_list(["a", "b"])
    writer.add_token_scores([0.0, 1.0])
    for key, value in fields.items():
        writer.add_uint16(key.replace("_", "."), value)
    if floats:
        writer.add_tensor("token_embd.weight", np.ones((floats // 32, 32), np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
