"""Time, memory, processes and output are capped, and nothing is left, with or without a kind."""

import os
import subprocess
import sys
import uuid
from pathlib import Path
from threading import Event, Thread

import psutil
import pytest

from tests.support.sandboxes import PYTHON, run_python
from tests.support.waiting import until
from webide.core.errors import Cancelled
from webide.processes.capped import OUTPUT_BYTES, Caps
from webide.processes.sandbox import Sandbox
from webide.processes.scratch import Scratch

# A grandchild that has left the session, lost its parent and ignores a polite request.
DAEMON = """
import os, signal, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        open(sys.argv[2], "w").close()
        time.sleep(120)
    os._exit(0)
while not os.path.exists(sys.argv[2]):
    time.sleep(0.01)
"""
STAY = "time.sleep(120)"


def alive(mark):
    return [
        each for each in psutil.process_iter(["cmdline"]) if mark in (each.info["cmdline"] or ())
    ]


def test_nothing_outlives_the_command_its_time_or_stop(project, any_kind):
    mark, cancel = uuid.uuid4().hex, Event()
    with Sandbox(project, cancel, using=any_kind) as box:
        finished = run_python(box, DAEMON, mark, box.exchange / "first")
        assert (finished.exit_code, finished.timed_out, alive(mark)) == (0, False, [])

        finished = run_python(box, DAEMON + STAY, mark, box.exchange / "second", seconds=0.3)
        assert finished.timed_out and finished.exit_code and not alive(mark)

        started = box.exchange / "third"
        Thread(target=lambda: (until(started.exists), cancel.set())).start()
        with pytest.raises(Cancelled):
            run_python(box, DAEMON + STAY, mark, started)
        assert not alive(mark)
    assert not box.exchange.parent.exists()


def test_a_killed_webide_leaves_no_process_and_no_copy(project, best_or_none):
    mark = uuid.uuid4().hex
    code = f"""if True:
        import sys, pathlib
        from webide.processes.sandbox import Sandbox
        box = Sandbox(pathlib.Path({str(project)!r}), using={best_or_none!r})
        print(box.exchange, flush=True)
        command = [{PYTHON!r}, "-c", {DAEMON + STAY!r}, {mark!r}, str(box.exchange / "started")]
        box.run(command, seconds=120, toolchain=[pathlib.Path(sys.base_prefix)])
    """
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True
    ) as webide:
        try:
            exchange = Path(webide.stdout.readline().strip())
            until((exchange / "started").exists)
            assert alive(mark)
        finally:
            webide.kill()
    until(lambda: not exchange.parent.exists() and not alive(mark))


def test_a_copy_left_by_a_power_cut_goes_at_the_next_start(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    left, in_use = tmp_path / "webide-sandbox-left", Scratch()
    (left / "project").mkdir(parents=True)
    for folder in (left, in_use.path):
        os.utime(folder, (0, 0))
    Scratch().close()
    assert list(tmp_path.iterdir()) == [in_use.path]
    in_use.close()


def test_memory_processes_and_files_are_capped(project, best_or_none):
    caps = Caps(memory=100 * 2**20, processes=8, file_size=2**20)
    with Sandbox(project, using=best_or_none, caps=caps) as box:
        greedy = run_python(box, "import time; held = b'x' * 200 * 2**20; time.sleep(60)")
        assert "MemoryError" in greedy.stderr or "memory" in greedy.exceeded
        together = "import os, time; os.fork(); held = b'x' * 60 * 2**20; time.sleep(60)"
        assert run_python(box, together).exceeded == "more than 100 MB of memory"
        many = box.run(["sh", "-c", "for i in $(seq 12); do sleep 60 & done; wait"], seconds=30)
        assert many.exceeded == "more than 8 processes"
        assert "too large" in run_python(box, "open('big', 'wb').write(bytes(2**21))").stderr


def test_input_arrives_and_long_output_keeps_its_ends(project):
    with Sandbox(project) as box:
        code = "print(input()); print('x' * 5_000_000); print('end'); raise SystemExit(3)"
        finished = run_python(box, code, stdin="début\n")
        assert box.run(["no-such-program"], seconds=30).exit_code
    assert finished.exit_code == 3 and len(finished.stdout) < OUTPUT_BYTES + 100
    assert finished.stdout.startswith("début\n") and finished.stdout.endswith("x\nend\n")
    assert "bytes left out" in finished.stdout
