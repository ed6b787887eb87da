from pathlib import Path

from webide.settings import Settings


def test_a_tilde_in_the_home_folder_is_expanded(monkeypatch):
    monkeypatch.setenv("WEBIDE_HOME", "~/ide")
    assert Settings().home == Path.home() / "ide"
