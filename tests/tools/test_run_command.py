import os
import re
import shutil
import sys
import threading

import psutil
import pytest

from tests.support.waiting import until
from webide.processes import output, screen
from webide.processes.shell import describe_system

posix_only = pytest.mark.skipif(os.name == "nt", reason="Written for a POSIX shell.")

STUBBORN_FAMILY = """
import os, signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sleep = [sys.executable, "-c", "import time; time.sleep(60)"]
child = subprocess.Popen(sleep, start_new_session=True)
print(os.getpid(), child.pid)
time.sleep(60)
"""


@pytest.fixture
def script(call, root):
    def run(source, **arguments):
        (root / "script.py").write_text(source, encoding="utf-8")
        return call("run_command", command=f'"{sys.executable}" script.py', **arguments)

    return run


def alive(pids):
    found = psutil.process_iter(["status"])
    return [each for each in found if str(each.pid) in pids and each.info["status"] != "zombie"]


def test_output_is_streamed_and_a_non_zero_exit_fails(call, script):
    pieces = []
    call.context["on_output"] = pieces.append
    outcome = script("print('\\x1b[31mñ 🦊\\x1b[0m'); raise SystemExit('broken')")
    assert (outcome.status, outcome.detail) == ("failed", "ñ 🦊\nbroken")
    assert outcome.summary.endswith("failed with exit code 1.")
    assert "".join(pieces) == "ñ 🦊\nbroken\n"
    assert ([asked.kind for asked in call.asked], call.jobs.infos()) == (["command"], ())


def test_a_script_that_asks_for_input_gets_its_end(script):
    assert "EOFError" in script("input()").detail


def test_webides_own_variables_never_reach_a_command(script, monkeypatch):
    monkeypatch.setenv("WEBIDE_TOKEN", "made-up")
    monkeypatch.setenv("COLOUR", "green")
    source = "import os; print(os.getenv('WEBIDE_TOKEN'), os.getenv('COLOUR'))"
    assert script(source).detail == "None green"


@posix_only
def test_the_shell_that_is_named_is_the_one_that_runs(call):
    assert call("run_command", command='basename "$0"').detail == describe_system()[1]


@posix_only
def test_python_runs_where_only_python3_exists(call, tmp_path, monkeypatch):
    (tmp_path / "python3").symlink_to(os.path.realpath(sys.executable))
    (tmp_path / "bash").symlink_to(shutil.which("bash"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert call("run_command", command="python -c 'print(6 * 7)'").detail == "42"


def test_a_server_becomes_a_visible_job_before_its_timeout(call, script):
    source = """
import os, socket, time
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], os.getpid())
time.sleep(60)
"""
    outcome = script(source, timeout=600)
    port, pid = outcome.detail.split()
    assert f"listening on port {port}, and goes on as background job 1" in outcome.summary
    assert [(job.id, job.running) for job in call.job_changes[0]] == [(1, True)]
    call.jobs.stop(1)
    assert not alive([pid])
    until(lambda: not call.job_changes[-1][0].running)


def test_a_slow_command_becomes_a_job_whose_output_can_be_read_later(call, root, script):
    source = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.02)\nprint('late')"
    outcome = script(source, timeout=0.1)
    assert "has not finished after 0.1 s" in outcome.summary
    (root / "go").touch()
    until(lambda: call.jobs.infos()[0].exit_code == 0)
    assert call.jobs.infos()[0].output_tail == "late\n"
    kept = re.search(r"goes to (\S+)\.", outcome.summary)[1]
    assert call("read_file", path=kept).detail == "late\n"


@posix_only
def test_a_process_that_the_shell_leaves_behind_is_a_job_too(call):
    outcome = call("run_command", command="sleep 60 >/dev/null 2>&1 & echo $!")
    assert "left a process running" in outcome.summary
    assert alive([outcome.detail])
    call.jobs.stop_all()
    assert not alive([outcome.detail])


def test_stop_ends_children_too_even_those_that_resist(call, script):
    cancel = threading.Event()
    call.context.update(cancel=cancel, on_output=lambda text: text.endswith("\n") and cancel.set())
    outcome = script(STUBBORN_FAMILY)
    assert (outcome.status, len(outcome.detail.split())) == ("cancelled", 2)
    assert not alive(outcome.detail.split())


def test_one_line_of_five_megabytes_is_capped_and_can_be_read_on(call, script):
    pieces = []
    call.context["on_output"] = pieces.append
    outcome = script("print('START' + 'x' * 5_000_000 + 'END')")
    assert outcome.detail.startswith("STARTx") and outcome.detail.endswith("xEND")
    assert len(call.counted) < 12 and max(call.counted) < 3_000
    assert len("".join(pieces)) < 60_000
    kept, line = re.search(r"Read (\S+) from start_line (\d+)", outcome.detail).groups()
    assert call("read_file", path=kept, start_line=int(line)).view.lines == 25_001
    assert call("read_file", path=kept, start_line=25_001).detail == "xxxxxEND\n"


def test_reading_on_starts_at_the_first_line_left_out(call, script):
    detail = script("for n in range(1, 2001): print(n)").detail
    last, kept, line = re.search(r"(\d+)\n\[.* Read (\S+) from start_line (\d+)", detail).groups()
    assert call("read_file", path=kept, start_line=int(line)).detail.startswith(
        f"{int(last) + 1}\n"
    )


def test_endless_output_keeps_only_its_start_and_end(root, monkeypatch):
    monkeypatch.setattr(output, "MAX_HEAD_BYTES", 4)
    monkeypatch.setattr(output, "MAX_TAIL_CHARACTERS", 3)
    printed = output.Output(root)
    for byte in "é\x1b[1m\r\nabcdefgh".encode():
        printed.add(bytes([byte]))
    assert printed.text() == "é\na\n[4 characters were not kept]\nfgh"


@posix_only
def test_the_result_says_that_cd_does_not_carry_over(call, root):
    (root / "api").mkdir()
    assert (
        "next command starts in the project folder" in call("run_command", command="cd api").summary
    )
    assert "`cd`" not in call("run_command", command="touch made cd.txt").summary
    assert (root / "made").exists()


@posix_only
def test_no_command_waits_on_an_editor_or_a_pager(call, monkeypatch):
    for name in ("EDITOR", "VISUAL", "GIT_EDITOR", "PAGER"):
        monkeypatch.setenv(name, "sleep 60;")
    steps = """git init -qb main; git config user.name t; git config user.email t@example.invalid
    git config core.editor 'sleep 60;'; git config sequence.editor 'sleep 60;'
    echo 0 > a; git add a; git commit -qm base; git branch side; echo 1 > a; git commit -qam one
    git checkout -q side; echo 2 > a; git commit -qam two
    git rebase main >/dev/null 2>&1; echo 3 > a; git add a"""
    call("run_command", command=steps)
    for each in (
        "git rebase --continue",
        "git rebase -i HEAD~",
        "git -p log -1 | $PAGER",
        "$VISUAL a",
    ):
        assert "succeeded" in call("run_command", command=each, timeout=10).summary
    assert "failed with exit code" in call("run_command", command="vi a", timeout=10).summary
    assert "empty commit message" in call("run_command", command="git commit --allow-empty").detail


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("a\tb  \r\n\x1b[1;31mred\x1b(B\x1b[m\n", "a\tb  \nred\n"),
        ("".join(f"\r{n}% done" for n in range(101)) + "\nok\n", "100% done\nok\n"),
        ("working...\r\x1b[Kdone\nab\bc", "done\nac"),
        ("a: 0\nb: 0\n" + "\x1b[2A\x1b[2Ka: 9\n\x1b[2Kb: 9\n" * 3, "a: 9\nb: 9\n"),
        ("old\n\x1b[2J\x1b[H\x1b[?25lnew\x1b[?25h", "new"),
        ("\x1b]8;;file:///a\x1b\\a.py\x1b]8;;\x1b\\ \x1b]0;title\x07ok", "a.py ok"),
        ("x\r⚠\ufe0f 金额 🦊 end\x1b[1;2;3A\x1b[9K\x1b[?4h\x1b still", "⚠ 金额 🦊 end still"),
        ("x\r" + "line\n" * 120, "line\n" * 120),
    ],
    ids=["colours", "bar", "erased", "cursor up", "cleared", "links", "odd codes", "scrolled"],
)
@pytest.mark.parametrize("piece", [1, 9999])
def test_the_model_reads_what_a_terminal_would_show(root, printed, shown, piece):
    held, data = output.Output(root), printed.encode()
    for at in [*range(0, len(data), piece), len(data)]:
        held.add(data[at : at + piece])
    assert held.text() == held.end(9999) == shown


def test_a_bar_before_the_emulated_end_is_shown_once_too(monkeypatch):
    monkeypatch.setattr(screen, "MAX_EMULATED_CHARACTERS", 8)
    assert screen.as_shown("1%\r99%\r\x1b[Kall\nnext\nab\rc\n") == "all\nnext\ncb\n"


def test_a_long_output_leads_with_what_failed(call, script):
    source = """
for n in range(3000):
    print("a.c:7:2: error: no such name" if n in (1500, 1600) else f"test_error_{n} ok", end="")
    print("\\r" if n < 100 else "\\n", end="")
raise SystemExit(2)
"""
    detail = script(source).detail
    title, *around = detail.split("\n")[:6]
    assert (title, around[2]) == ("What failed, by line:", "1401: a.c:7:2: error: no such name")
    assert detail.count("no such name") == 1 and detail.endswith("test_error_2999 ok")
    kept = re.search(r"Read (\S+) from", detail)[1]
    assert call("read_file", path=kept, start_line=1401).detail.startswith("a.c:7:2")
