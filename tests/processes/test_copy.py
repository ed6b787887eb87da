"""The copy is the project as it is now, under the overlay, whatever the last run did to it."""

import os

import pytest

from tests.support.sandboxes import run_python, write
from webide.core.errors import Refused
from webide.processes import listing
from webide.processes.listing import TooLarge
from webide.processes.sandbox import Sandbox


@pytest.fixture
def box(project):
    with Sandbox(project) as box:
        yield box


def shell(box, script):
    finished = box.run(["sh", "-ec", script], seconds=30)
    assert finished.exit_code == 0, finished.stderr
    return finished.stdout


def contents(box):
    return dict(line.split(":", 1) for line in shell(box, "grep -r '' *").splitlines())


def test_it_follows_the_disk_and_the_overlay_and_forgets_the_last_run(box, project):
    write(project, {"gone.txt": "gone", "lib/kept.txt": "kept", "lib/edited.txt": "old"})
    box.lay({"new/deep/file.txt": "new", "gone.txt": None, "app.py": "VALUE = 2"})
    assert contents(box) == {
        "app.py": "VALUE = 2",
        "new/deep/file.txt": "new",
        "lib/kept.txt": "kept",
        "lib/edited.txt": "old",
    }
    shell(box, "cp -p lib/kept.txt was; echo spoi > lib/kept.txt; touch -r was lib/kept.txt")
    shell(box, "mkdir -p junk/in; echo x > junk/in/x; chmod 0 junk/in junk lib; touch ~/trace")
    write(project, {"lib/edited.txt": "new"})
    box.lay({})
    assert contents(box) == {
        "app.py": "VALUE = 1",
        "gone.txt": "gone",
        "lib/kept.txt": "kept",
        "lib/edited.txt": "new",
    }
    assert shell(box, "ls ~; ls").split() == ["app.py", "gone.txt", "lib"]


def test_candidates_of_one_size_in_one_second_never_share_bytecode(box):
    code = "import os; os.utime('app.py', (0, 0)); import app; print(app.VALUE)"
    for value in "232":
        box.lay({"app.py": f"VALUE = {value}\n"})
        assert run_python(box, code).stdout == f"{value}\n"
        assert "app." in shell(box, "ls __pycache__")


def test_a_link_that_a_run_planted_is_never_followed(box, project, tmp_path):
    theirs = write(tmp_path / "documents", {"notes.txt": "mine"})
    write(project, {"lib/notes.txt": "old"})
    box.lay({})
    shell(box, f"rm -r lib; ln -s {theirs} lib; ln -s {theirs} __pycache__")
    shell(box, f"ln -sf {theirs}/notes.txt app.py; ln -s {theirs}/notes.txt {box.exchange}/report")
    assert box.read("report") == box.source("app.py") == box.source("lib/notes.txt") == ""
    box.lay({"lib/notes.txt": "new", "app.py": "new"})
    assert contents(box) == {"app.py": "new", "lib/notes.txt": "new"}
    assert [file.read_text() for file in theirs.iterdir()] == ["mine"]


def test_secrets_history_and_pipes_are_left_out(box, project):
    write(project, dict.fromkeys([".env", "keys/server.pem", ".git/config"], "hunter2"))
    write(project, {".env.example": "PASSWORD="})
    (project / "settings").symlink_to(project / ".env")
    os.mkfifo(project / "pipe")
    box.lay({})
    assert list(box.files) == [".env.example", "app.py", "settings"]
    assert shell(box, "grep -Rs hunter2 . || true") == ""


def test_links_in_the_project_and_in_a_workspace_lead_to_the_candidate(box, project):
    write(project, {"packages/core/index.js": "old", "node_modules/@scope/left/index.js": "left"})
    (project / "node_modules/@scope/core").symlink_to("../../packages/core")
    (project / "absolute").symlink_to(project / "packages/core/index.js")
    box.lay({"absolute": "new"})
    paths = "absolute packages/core/index.js node_modules/@scope/*/index.js"
    assert shell(box, f"cat {paths}") == "newnewnewleft"
    assert (project / "absolute").read_text() == "old"


def test_a_candidate_is_written_as_its_file_is_saved(box, project):
    (project / "old.py").write_bytes("\ufeffa = 'é'\r\nb = 1\r\n".encode("utf-16-le"))
    (project / "old.py").chmod(0o755)
    box.lay({"old.py": "a = 'è'\nb = 1\n"})
    found = run_python(box, "print(open('old.py', 'rb').read().hex())").stdout
    assert bytes.fromhex(found) == "\ufeffa = 'è'\r\nb = 1\r\n".encode("utf-16-le")
    shell(box, "test -x old.py")


@pytest.mark.parametrize("path", ["../x", "/x", "out/x", "node_modules/x.js", "app.py/x", ""])
def test_an_overlay_stays_in_the_projects_own_files(box, project, tmp_path, path):
    (project / "out").symlink_to(tmp_path)
    (project / "node_modules").mkdir()
    with pytest.raises(Refused):
        box.lay({path: "text"})


def test_past_its_limits_it_drops_ignored_files_and_then_refuses(box, project, monkeypatch):
    monkeypatch.setattr(listing, "MAX_FILES", 5)
    monkeypatch.setattr(listing, "MAX_FILE_BYTES", 100)
    write(project, {".gitignore": "built/", "built/0": "", "video": "x" * 101})
    box.lay({})
    assert list(box.files) == [".gitignore", "app.py", "built/0"]
    write(project, {f"built/{number}": "" for number in range(9)})
    box.lay({})
    assert list(box.files) == [".gitignore", "app.py"]
    write(project, {f"photos/{number}": "" for number in range(9)})
    with pytest.raises(TooLarge, match=r"limits are 5 files.*largest part is photos"):
        box.lay({})
