import pytest

from webide.core.backend import ModelInfo, Prompt, Request, Sampling
from webide.models.profiles import read_profiles


@pytest.mark.parametrize("thinking", [False, True])
def test_smollm3_is_sampled_as_its_model_card_says(tmp_path, thinking):
    profile, _ = read_profiles(tmp_path).pick("renamed", "smollm3")
    sampling = profile.adjust(Request(Prompt((), thinking=thinking), 9)).sampling
    assert (sampling.temperature, sampling.top_p, sampling.min_p) == (0.6, 0.95, 0)


@pytest.mark.parametrize(
    ("names", "thinking", "card"),
    [
        ("qwen3-4b qwen3", False, (0.7, 0.8, 20, 0)),
        ("qwen3-coder-30b qwen3moe", False, (0.7, 0.8, 20, 0)),
        ("qwen3.6-35b qwen35moe", False, (0.7, 0.8, 20, 0)),
        ("qwen3.5-9b qwen35", True, (0.6, 0.95, 20, 0)),
        ("Qwen3-4B-Thinking-2507 qwen3", False, (0.6, 0.95, 20, 0)),
        ("DeepSeek-R1-Distill-Qwen-7B qwen2", True, (0.6, 0.95, 40, 0)),
        ("gemma-4-26b gemma4", True, (1, 0.95, 64, 0)),
        ("renamed gpt-oss", False, (1, 1, 100, 0)),
    ],
)
def test_a_family_is_sampled_as_its_model_card_says(tmp_path, names, thinking, card):
    profile, _ = read_profiles(tmp_path).pick(*names.split())
    sampling = profile.adjust(Request(Prompt((), thinking=thinking), 9)).sampling
    assert (sampling.temperature, sampling.top_p, sampling.top_k, sampling.min_p) == card


@pytest.mark.parametrize(
    ("name", "has_tokens", "fills"),
    [("qwen2.5-coder-7b", True, True), ("qwen3-4b", True, False), ("my-coder", False, False)],
)
def test_ghost_text_needs_the_tokens_and_training_on_them(tmp_path, name, has_tokens, fills):
    profile, _ = read_profiles(tmp_path).pick(name)
    assert profile.describe(ModelInfo(name, 2048, 1, has_tokens)).fills_in_middle is fills


def test_the_most_likely_answer_can_still_be_asked_for(tmp_path):
    profile, _ = read_profiles(tmp_path).pick("smollm3-3b")
    assert profile.adjust(Request(Prompt(()), 9, Sampling(temperature=0))).sampling.temperature == 0


def test_no_built_in_value_undoes_one_of_the_users(tmp_path):
    (tmp_path / "profiles.toml").write_text("[qwen]\ntop_p = 0.5\nmin_temperature = 0.9\n")
    profile, _ = read_profiles(tmp_path).pick("qwen3-4b")
    plain, thinking = (profile.adjust(Request(Prompt((), thinking=e), 9)) for e in (False, True))
    assert (plain.sampling.temperature, thinking.sampling.top_p) == (0.9, 0.5)
