import sys

from webide.checks import browser
from webide.checks.browser import browser_advice, find_browser
from webide.settings import Settings

SUFFIX = ".exe" if sys.platform == "win32" else ""


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


def test_the_setting_beats_path_which_beats_playwrights_download(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr(browser, "_usual_places", list)
    unset = Settings(chromium=None)
    assert find_browser(unset) is None
    assert "-m playwright install" in browser_advice(unset)

    download = program(tmp_path / "chromium_headless_shell-9/linux/chrome-headless-shell")
    assert find_browser(unset) == download
    installed = program(tmp_path / f"bin/chromium{SUFFIX}")
    assert find_browser(unset) == installed
    shell = program(tmp_path / f"bin/chromium-headless-shell{SUFFIX}")
    assert find_browser(unset) == shell
    chosen = program(tmp_path / f"mine{SUFFIX}")
    assert find_browser(Settings(chromium=chosen)) == chosen
    assert find_browser(Settings(chromium=tmp_path / "absent")) is None
