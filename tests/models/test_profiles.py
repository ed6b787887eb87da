import pytest

from webide.core.backend import Prompt, Request, Sampling
from webide.models.profiles import read_profiles


@pytest.mark.parametrize("thinking", [False, True])
def test_smollm3_is_sampled_as_its_model_card_says(tmp_path, thinking):
    profile, _ = read_profiles(tmp_path).pick("renamed", "smollm3")
    sampling = profile.adjust(Request(Prompt((), thinking=thinking), 9)).sampling
    assert (sampling.temperature, sampling.top_p, sampling.min_p) == (0.6, 0.95, 0)


def test_the_most_likely_answer_can_still_be_asked_for(tmp_path):
    profile, _ = read_profiles(tmp_path).pick("smollm3-3b")
    assert profile.adjust(Request(Prompt(()), 9, Sampling(temperature=0))).sampling.temperature == 0
