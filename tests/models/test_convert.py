import ctypes
import io
import math
from contextlib import closing

import llama_cpp
import numpy as np
import pytest
import sentencepiece

from tests.models.tiny_models import (
    BYTE_LEVEL,
    CONFIG,
    TEMPLATE,
    write_checkpoint,
    write_json,
    write_tokenizer,
)
from webide.core.errors import WebideError
from webide.models.convert import convert

LLAMA3_ROPE = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
SMOLLM3 = {
    "model_type": "smollm3",
    "num_hidden_layers": 4,
    "num_key_value_heads": 2,
    "no_rope_layers": [1, 1, 1, 0],
}
LLAMA3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}|"
    r" ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def converted(folder, **options):
    convert(folder, folder / "out.gguf", "tiny", lambda done: None)
    path = str(folder / "out.gguf")
    return closing(llama_cpp.Llama(path, n_ctx=256, n_threads=1, verbose=False, **options))


def rope_frequencies(config, head):
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    for index in range(0, head, 2):
        frequency = rope.get("rope_theta", config["rope_theta"]) ** (-index / head)
        slowed = frequency / rope.get("factor", 1)
        if rope.get("rope_type") != "llama3":
            yield slowed
            continue
        turns = rope["original_max_position_embeddings"] * frequency / math.tau
        share = min(1, max(0, (turns - 1) / (4 - 1)))
        yield share * frequency + (1 - share) * slowed


def reference_logits(config, weights, tokens):
    """The model as transformers defines it, for the last token."""
    heads, count = config["num_attention_heads"], len(tokens)
    head = config.get("head_dim", config["hidden_size"] // heads)
    angles = np.tile(np.outer(range(count), list(rope_frequencies(config, head))), 2)

    def norm(x, name):
        return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5) * weights[f"{name}.weight"]

    def project(x, name):
        return x @ weights[f"{name}.weight"].T

    def split(x):
        x = x.reshape(count, -1, head).swapaxes(0, 1)
        return x.repeat(heads // len(x), axis=0)

    def rotate(x):
        turned = np.concatenate([-x[..., head // 2 :], x[..., : head // 2]], -1)
        return x * np.cos(angles) + turned * np.sin(angles)

    x = weights["model.embed_tokens.weight"][tokens]
    for index in range(config["num_hidden_layers"]):
        layer = f"model.layers.{index}"
        h = norm(x, f"{layer}.input_layernorm")
        q, k, v = (split(project(h, f"{layer}.self_attn.{part}_proj")) for part in "qkv")
        if config.get("no_rope_layers", [1] * (index + 1))[index]:
            q, k = rotate(q), rotate(k)
        scores = np.tril(np.exp(q @ k.swapaxes(1, 2) / math.sqrt(head)))
        mixed = (scores / scores.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(count, -1)
        x = x + project(mixed, f"{layer}.self_attn.o_proj")
        h = norm(x, f"{layer}.post_attention_layernorm")
        gate, up = project(h, f"{layer}.mlp.gate_proj"), project(h, f"{layer}.mlp.up_proj")
        x = x + project(gate / (1 + np.exp(-gate)) * up, f"{layer}.mlp.down_proj")
    output = "model.embed_tokens" if config["tie_word_embeddings"] else "lm_head"
    return project(norm(x, "model.norm"), output)[-1]


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"dtype": np.float16, "shards": 3},
        {"dtype": np.float32, "num_key_value_heads": 2, "tie_word_embeddings": False},
        {"head_dim": 32, "num_key_value_heads": 1},
        {"rope_scaling": LLAMA3_ROPE},
        {"rope_parameters": LLAMA3_ROPE | {"rope_theta": 90.0}},
        {"rope_scaling": {"type": "linear", "factor": 4.0}},
        SMOLLM3,
    ],
    ids=lambda variant: "+".join(variant) or "plain",
)
def test_llama_cpp_computes_what_the_checkpoint_defines(tmp_path, variant):
    config, weights = write_checkpoint(tmp_path, **variant)
    tokens = np.random.default_rng(1).integers(0, 256, 40).tolist()
    with converted(tmp_path) as model:
        model.eval(tokens)
        pointer = ctypes.cast(llama_cpp.llama_get_logits_ith(model.ctx, -1), ctypes.c_void_p)
        logits = np.frombuffer(ctypes.string_at(pointer, 4 * config["vocab_size"]), np.float32)
    np.testing.assert_allclose(logits, reference_logits(config, weights, tokens), atol=0.08)


def sequence(*steps):
    return {"type": "Sequence", "pretokenizers": list(steps)}


def split_by(pattern):
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
    return sequence(split, BYTE_LEVEL | {"use_regex": False})


@pytest.mark.parametrize(
    ("pre_tokenizer", "digits"),
    [
        (BYTE_LEVEL, [257, 257]),
        (sequence({"type": "Digits", "individual_digits": True}, BYTE_LEVEL), [49, 50, 49, 50]),
        (split_by(LLAMA3_SPLIT), [257, 49, 50]),
    ],
)
def test_text_is_split_as_the_tokenizer_says(tmp_path, pre_tokenizer, digits):
    write_checkpoint(tmp_path)
    write_tokenizer(tmp_path, pre_tokenizer)
    with converted(tmp_path, vocab_only=True) as model:
        assert model.tokenize(b"ab1212<|end|>", special=True) == [256, *digits, 259]
        assert model.tokenize(b"<|end|>") == list(b"<|end|>")
        assert model.token_eos() == 259
        assert model.metadata["tokenizer.chat_template"] == TEMPLATE


def test_sentencepiece_tokenizes_the_same_after_conversion(tmp_path):
    write_checkpoint(tmp_path)
    (tmp_path / "tokenizer.json").unlink()
    trained = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["the quick brown fox jumps over the lazy dog"] * 9),
        model_writer=trained,
        model_type="bpe",
        vocab_size=300,
        byte_fallback=True,
        minloglevel=2,
    )
    (tmp_path / "tokenizer.model").write_bytes(trained.getvalue())
    original = sentencepiece.SentencePieceProcessor(model_proto=trained.getvalue())
    text = "the lazy fox 🦊"
    with converted(tmp_path, vocab_only=True) as model:
        assert model.tokenize(text.encode()) == original.encode(text, add_bos=True)


def reconfigure(**changes):
    return lambda folder: write_json(folder / "config.json", CONFIG | changes)


def cut_weights(folder):
    path = folder / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-1])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (reconfigure(model_type="qwen3"), "architecture is 'qwen3'.*GGUF"),
        (reconfigure(quantization_config={"bits": 4}), "already quantized"),
        (reconfigure(rope_scaling={"rope_type": "yarn"}), "rope_scaling.rope_type"),
        (reconfigure(model_type="smollm3", no_rope_layers=[0, 1]), "every fourth layer"),
        (reconfigure(model_type="smollm3", no_rope_layer_interval=2), "every fourth layer"),
        (reconfigure(model_type="smollm3", use_sliding_window=True), "use_sliding_window"),
        (reconfigure(num_hidden_layers=3), "lacks the tensor model.layers.2"),
        (reconfigure(num_hidden_layers=1), "model.layers.1.* cannot be converted"),
        (reconfigure(tie_word_embeddings=False), "lacks the tensor lm_head"),
        (reconfigure(intermediate_size=128), "not from the same model"),
        (cut_weights, "model.safetensors is damaged or incomplete"),
        (lambda folder: (folder / "model.safetensors").unlink(), "Only safetensors"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json is not valid"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokenizer.json"),
        (lambda folder: (folder / "tokenizer.json").write_text("{}"), "tokenizer is unreadable"),
        (lambda folder: write_tokenizer(folder, split_by(r"\w+")), "known kind of byte-level"),
        (lambda folder: write_checkpoint(folder, dtype=np.int8), r"\(I8\) cannot be converted"),
    ],
)
def test_what_cannot_be_converted_is_refused_with_the_cause(tmp_path, damage, cause):
    write_checkpoint(tmp_path)
    damage(tmp_path)
    with pytest.raises(WebideError, match=cause):
        convert(tmp_path, tmp_path / "out.gguf", "tiny", lambda done: None)
    assert not (tmp_path / "out.gguf").exists()
