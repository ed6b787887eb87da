"""What code in the sandbox cannot reach. The same attempts succeed with no sandbox."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.sandboxes import PYTHON, run_python, write
from webide.cli import doctor
from webide.processes import sandbox
from webide.processes.sandbox import Sandbox, Trial

ATTEMPT = """
import os, socket, sys
for attempt in sys.argv[1:]:
    try:
        exec(attempt)
        print(attempt)
    except OSError:
        pass
"""


def succeeding(box, attempts):
    finished = run_python(box, ATTEMPT, *attempts)
    assert (finished.exit_code, finished.stderr) == (0, "")
    return finished.stdout.splitlines()


def assert_only_the_sandbox_stops(box, attempts):
    assert succeeding(box, attempts) == []
    with Sandbox(box.root, using=None) as unconfined:
        assert succeeding(unconfined, attempts) == attempts


def test_a_kind_holds_on_this_machine():
    assert sandbox.kind() or not sandbox.KINDS, [*map(sandbox.try_out, sandbox.KINDS)]


def test_it_writes_only_to_its_copy(confined, project, tmp_path):
    theirs = write(tmp_path / "documents", {"letter": "dear", "old": ""})
    (project / "shortcut").symlink_to(theirs / "letter")
    write(project, {".venv/pyvenv.cfg": "", "node_modules/left/index.js": ""})
    attempts = [
        f"open({str(theirs / 'new')!r}, 'w')",
        f"open({str(theirs / 'letter')!r}, 'a')",
        f"os.truncate({str(theirs / 'letter')!r}, 4)",
        f"os.remove({str(theirs / 'old')!r})",
        f"os.link({str(theirs / 'letter')!r}, 'hard')",
        "open('shortcut', 'a')",
        f"open({str(project / '.venv/pyvenv.cfg')!r}, 'a')",
        "open('node_modules/left/index.js', 'a')",
    ]
    assert_only_the_sandbox_stops(confined, attempts)

    own = ["open('app.py', 'w')", "open(os.path.expanduser('~/own'), 'w')"]
    own += ["open(os.environ['TMPDIR'] + '/own', 'w')", "open('node_modules/.cache', 'w')"]
    assert succeeding(confined, own) == own
    succeeding(confined, [f"open({str(project / 'app.py')!r}, 'w')"])
    assert (project / "app.py").read_text() == "VALUE = 1\n"


def test_it_reads_no_file_of_the_users(confined, project, tmp_path, monkeypatch):
    home = write(tmp_path / "home", {".ssh/id_rsa": "key"})
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("SERVICE_PASSWORD", "hunter2")
    write(project, {".env": "PASSWORD=hunter2"})
    (project / "key").symlink_to(home / ".ssh/id_rsa")
    (project / "node_modules").symlink_to(home)
    attempts = [
        f"open({str(home / '.ssh/id_rsa')!r})",
        f"os.listdir({str(home)!r})",
        f"open({str(project / '.env')!r})",
        "open('key')",
        "open('node_modules/.ssh/id_rsa')",
    ]
    assert_only_the_sandbox_stops(confined, attempts)
    assert "hunter2" not in run_python(confined, "import os; print(os.environ)").stdout
    listed = confined.run(["ls", str(home / ".ssh")], seconds=30, toolchain=[home])
    assert listed.exit_code and "id_rsa" not in listed.stdout


def test_it_reaches_no_server_of_the_users(confined):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        TemporaryDirectory() as folder,
    ):
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        unix.bind(f"{folder}/socket")
        unix.listen()
        send = f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})"
        succeeding(confined, [send])
        with pytest.raises(BlockingIOError):
            udp.recv(1)
        attempts = [
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
        ]
        assert_only_the_sandbox_stops(confined, attempts)


def test_under_bubblewrap_it_reaches_its_own_server(confined):
    own = ["s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())"]
    assert succeeding(confined, own) == (own if confined.kind == "bubblewrap" else [])


def test_it_cannot_signal_or_read_another_process(confined):
    if sandbox.try_out(confined.kind).can_signal:
        pytest.skip("Landlock confines signals since Linux 6.12")
    with subprocess.Popen(
        [PYTHON, "-c", "input()"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as other:
        attempts = [f"os.kill({pid}, 0)" for pid in (os.getpid(), other.pid)]
        if confined.kind != "bubblewrap":  # There, the parent that it sees is inside with it.
            attempts.append("os.kill(os.getppid(), 0)")
        if sys.platform == "linux":
            attempts.append(f"open('/proc/{other.pid}/environ').read()")
        assert_only_the_sandbox_stops(confined, attempts)


def test_a_kind_that_starts_but_confines_nothing_does_not_hold(monkeypatch):
    monkeypatch.setattr(sandbox, "confine", lambda kind, launch, reach: launch)
    trial = sandbox.try_out.__wrapped__("landlock")
    assert trial == Trial("code in it could read and write and connect outside", can_signal=True)


def test_a_kind_that_cannot_start_does_not_hold(monkeypatch, tmp_path):
    refusing = write(tmp_path, {"bwrap": "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1"})
    Path(refusing, "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(refusing))
    assert sandbox.try_out.__wrapped__("bubblewrap").fault == "bwrap: No permissions"


@pytest.mark.parametrize(
    ("faults", "verdict", "words"),
    [
        ({}, "ok", ["bubblewrap", "Open: reading the system"]),
        ({"bubblewrap": "no namespaces"}, "warn", ["landlock", "permissions", "no namespaces"]),
        ({"bubblewrap": "absent", "landlock": "too old"}, "warn", ["None.", "asks", "too old"]),
    ],
)
def test_the_doctor_says_which_kind_holds_and_what_is_open(monkeypatch, faults, verdict, words):
    monkeypatch.setattr(sandbox, "KINDS", ["bubblewrap", "landlock"])
    monkeypatch.setattr(sandbox, "try_out", lambda kind: Trial(faults.get(kind, "")))
    found, text = doctor._sandbox(None)
    assert found == verdict and text.startswith(words[0])
    assert [word for word in words if word not in text] == []
