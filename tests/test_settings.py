from pathlib import Path

import pytest

from webide.core.errors import WebideError
from webide.settings import Settings
from webide.settings.stored import save_settings


def test_a_tilde_in_the_home_folder_is_expanded(monkeypatch):
    monkeypatch.setenv("WEBIDE_HOME", "~/ide")
    assert Settings().home == Path.home() / "ide"


@pytest.mark.parametrize(
    ("name", "value", "sentence"),
    [
        ("context", "lots", "Enter a whole number of at least 1024, or leave it empty."),
        ("lanes", "9", "Enter a whole number from 1 to 4."),
        ("reply_tokens", None, "Enter a whole number of at least 1."),
        ("quiet_from", "late", "Enter a time of day, such as 22:00."),
        ("effort", "huge", "Choose one of: quick, normal, thorough."),
        ("time_zone", "Mars/Base", "There is no time zone called Mars/Base."),
    ],
)
def test_a_bad_value_gets_a_sentence(tmp_path, name, value, sentence):
    with pytest.raises(WebideError) as refusal:
        save_settings(Settings(home=tmp_path), {name: value})
    assert str(refusal.value) == sentence
