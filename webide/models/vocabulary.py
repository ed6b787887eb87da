"""Writes a checkpoint's tokenizer and chat template into a GGUF."""

from pathlib import Path
from typing import Any

import gguf
from gguf import TokenType

from webide.core.errors import WebideError
from webide.models.checkpoint import USE_A_GGUF, read_json

_LLAMA3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# llama.cpp has the ways of splitting text built in and picks one by name. A wrong guess loads
# and then tokenizes badly, so a sequence of steps that is not listed here is refused.
_PRE_TOKENIZERS: dict[tuple[str, ...], str] = {
    ("gpt-2",): "gpt-2",
    ("digits", "gpt-2"): "smollm",
    (_LLAMA3_SPLIT,): "llama-bpe",
    (_LLAMA3_SPLIT.replace("{1,3}", ""),): "qwen2",
}

Token = tuple[str, float, TokenType]


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    try:
        _add_vocabulary(writer, folder, size)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise WebideError(f"The checkpoint's tokenizer is unreadable: {error!r}.") from error


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    sentencepiece = (folder / "tokenizer.model").exists()
    tokens = _sentencepiece(writer, folder) if sentencepiece else _byte_pairs(writer, folder)
    tokens |= _added_tokens(folder, tokens)
    # Embeddings are often padded beyond the vocabulary, and every row needs a token.
    rows = [tokens.get(i, (f"[PAD{i}]", 0.0, TokenType.UNUSED)) for i in range(size)]
    writer.add_token_list([text for text, _, _ in rows])
    writer.add_token_types([kind for _, _, kind in rows])
    if sentencepiece:
        writer.add_token_scores([score for _, score, _ in rows])
    special = gguf.SpecialVocab(folder, load_merges=not sentencepiece, n_vocab=size)
    special.add_special_token.setdefault("bos", sentencepiece)
    special.add_to_gguf(writer, quiet=True)


def _sentencepiece(writer: gguf.GGUFWriter, folder: Path) -> dict[int, Token]:
    writer.add_tokenizer_model("llama")
    pieces = gguf.SentencePieceVocab(folder).all_tokens()
    return {i: (text.decode(), score, kind) for i, (text, score, kind) in enumerate(pieces)}


def _byte_pairs(writer: gguf.GGUFWriter, folder: Path) -> dict[int, Token]:
    tokenizer = read_json(folder / "tokenizer.json")
    name = _PRE_TOKENIZERS.get(_split_steps(tokenizer["pre_tokenizer"]))
    if tokenizer["model"]["type"] != "BPE" or name is None:
        raise WebideError(
            "This checkpoint's tokenizer is neither SentencePiece (tokenizer.model) nor a known "
            f"kind of byte-level BPE. {USE_A_GGUF}"
        )
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(name)
    return {i: (text, 0.0, TokenType.NORMAL) for text, i in tokenizer["model"]["vocab"].items()}


def _split_steps(step: dict[str, Any] | None) -> tuple[str, ...]:
    match step:
        case {"type": "Sequence", "pretokenizers": steps}:
            return tuple(name for inner in steps for name in _split_steps(inner))
        case {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}:
            return (pattern,)
        case {"type": "Digits", "individual_digits": True}:
            return ("digits",)
        case {"type": "ByteLevel", "add_prefix_space": False, **options}:
            return ("gpt-2",) if options.get("use_regex", True) else ()
    return ("unknown",)


def _added_tokens(folder: Path, base: dict[int, Token]) -> dict[int, Token]:
    added: dict[int, dict[str, Any]] = {}
    if (path := folder / "tokenizer_config.json").exists():
        added |= {int(i): t for i, t in read_json(path).get("added_tokens_decoder", {}).items()}
    if (path := folder / "tokenizer.json").exists():
        added |= {token["id"]: token for token in read_json(path).get("added_tokens", [])}
    unknown = {i for i, (_, _, kind) in base.items() if kind == TokenType.UNKNOWN}
    return {
        i: (t["content"], 0.0, TokenType.CONTROL if t.get("special") else TokenType.USER_DEFINED)
        for i, t in added.items()
        if i not in unknown
    }
