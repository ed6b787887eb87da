"""Runs real chat templates and tokenizers through the prompt builder. No weights are needed.

python benchmarks/templates.py FOLDER

FOLDER is `vendor/llama.cpp/models` of llama-cpp-python's source package.
"""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import llama_cpp as llama

from webide.core.backend import Message, Prompt
from webide.engine import llama_log
from webide.engine.chat_template import ChatTemplate
from webide.engine.llama_vocabulary import Vocabulary

NO_THOUGHT = "<think>\n\n</think>\n\n"
IM, GPT = "<|im_start|>assistant\n", "<|start|>assistant<|channel|>"
# A template, its vocabulary if there is one, and how a turn opens: plainly, and with a thought.
FAMILIES = (
    ("Qwen-Qwen2.5-7B-Instruct", "qwen2", IM, None),
    ("Qwen-Qwen3-0.6B", "qwen2", IM + NO_THOUGHT, IM + "<think>\n"),
    ("Qwen3.5-4B", "qwen35", IM + NO_THOUGHT, IM + "<think>\n"),
    ("meta-llama-Llama-3.1-8B-Instruct", "llama-bpe", "assistant<|end_header_id|>\n\n", None),
    ("google-gemma-2-2b-it", None, "<start_of_turn>model\n", None),
    ("google-gemma-4-31B-it", "gemma-4", "<channel|>", "<|turn>model\n<|channel>thought\n"),
    ("mistralai-Mistral-Nemo-Instruct-2407", "llama-spm", "[/INST]", None),
    ("microsoft-Phi-3.5-mini-instruct", "phi-3", "<|assistant|>\n", None),
    ("deepseek-ai-DeepSeek-R1-Distill-Qwen-32B", "qwen2", "</think>", "<｜Assistant｜><think>\n"),
    ("openai-gpt-oss-120b", None, GPT + "final<|message|>", GPT + "analysis<|message|>"),
)
TURNS = (("system", "RULES"), ("user", "FIRST"), ("assistant", "ANSWER"), ("user", "SECOND"))
PROMPT = Prompt(tuple(Message(*turn) for turn in TURNS))


def faults_of(template: ChatTemplate, opening: str, thinking: str | None) -> Iterator[str]:
    def text(**changes: object) -> str:
        return "".join(template.render(replace(PROMPT, **changes)))

    if re.findall("RULES|FIRST|ANSWER|SECOND", text()) != [content for _, content in TURNS]:
        yield "the turns are out of order"
    if not text().endswith(opening):
        yield f"the turn opens with {text()[-50:]!r}"
    if text(prefill="a {\n  ") != text() + "a {\n  ":
        yield "the prefill is changed"
    if not text().startswith(text(messages=PROMPT.messages[:2]).partition("FIRST")[0]):
        yield "a later prompt does not extend an earlier one"
    if template.thinks != bool(thinking):
        yield f"it is thought {'' if template.thinks else 'not '}to think"
    elif thinking:
        answered = text(thought="MUSING", prefill="X")
        if not text(thinking=True).endswith(thinking):
            yield f"a thought opens with {text(thinking=True)[-50:]!r}"
        if not (answered.startswith(text(thinking=True) + "MUSING") and answered.endswith("X")):
            yield "an answer does not extend its thought"
        if answered.partition("MUSING")[2].count(template.thought_closer) != 1:
            yield "a thought is not closed once"


def token_faults(template: ChatTemplate, vocabulary: Vocabulary, marks: list[str]) -> Iterator[str]:
    def control_tokens(text: str) -> list[int]:
        chunks = template.render(Prompt((Message("user", text),), text))
        return [t for c in chunks for t in vocabulary.tokenize(c) if t in vocabulary.control]

    if control_tokens(" ".join(marks[:300])) != control_tokens("plain"):
        yield "a control token in a message is not plain text"
    sample = "ñ 東京 🦊\n\tdef f():"
    if (
        b"".join(vocabulary.pieces[t] for t in vocabulary.tokenize_within(sample))
        != sample.encode()
    ):
        yield "text does not survive its tokens"


def check(folder: Path, name: str, vocabulary_name: str | None, *openings: str) -> list[str]:
    source = (folder / "templates" / f"{name}.jinja").read_text(encoding="utf-8")
    if not vocabulary_name:
        return list(faults_of(ChatTemplate(source, ()), *openings))
    parameters = llama.llama_model_default_params()
    parameters.vocab_only = True
    path = os.fsencode(folder / f"ggml-vocab-{vocabulary_name}.gguf")
    vocabulary = Vocabulary(llama.llama_model_load_from_file(path, parameters))
    marks = [llama.llama_vocab_get_text(vocabulary.pointer, t).decode() for t in vocabulary.control]
    template = ChatTemplate(source, marks)
    return [*faults_of(template, *openings), *token_faults(template, vocabulary, marks)]


if __name__ == "__main__":
    llama_log.listen()
    found = {family[0]: check(Path(sys.argv[1]), *family) for family in FAMILIES}
    for name, faults in found.items():
        print(f"{name}: {'; '.join(faults) or 'right'}")
    sys.exit(any(found.values()))
