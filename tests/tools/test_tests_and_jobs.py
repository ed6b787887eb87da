from threading import Event

from webide.checks.tests.bench import TestBench

TESTS = """\
def test_good():
    open("made.txt", "w").close()


def test_bad():
    assert 1 + 1 == 3
"""


def test_the_tests_run_on_a_copy_and_those_that_fail_are_named(call, root):
    assert "No tests" in call("run_tests").summary
    (root / "tests").mkdir()
    (root / "tests/test_a.py").write_text(TESTS)
    assert call("run_tests").status == "denied"
    with TestBench(root, Event()) as bench:
        call.context["bench"] = lambda: bench
        outcome = call("run_tests", tests=["tests"])
        assert (outcome.status, outcome.summary) == ("failed", "Tests: 1 failed, 1 passed.")
        assert outcome.detail.startswith("tests/test_a.py::test_bad failed:\n  tests/test_a.py:6")
        one = call("run_tests", tests=["tests/test_a.py::test_good"])
        assert (one.status, one.summary) == ("ok", "Tests: 1 passed.")
        assert call("run_tests", tests=["tests/test_a.py::test_absent"]).status == "failed"
    assert not (root / "made.txt").exists()


def test_a_job_is_read_waited_for_and_stopped(call, root):
    call("run_command", command="until [ -e go ]; do sleep 0.1; done; seq 900", timeout=0.1)
    call("run_command", command="sleep 600", timeout=0.1)
    assert call("read_job", job=1).summary.endswith("is running. It has printed nothing.")
    (root / "go").touch()
    ended = call("read_job", job=1, wait=60)
    assert "exit code 0" in ended.summary and ended.detail.endswith("899\n900")
    assert ended.detail.startswith("[The start is in .webide/output/")
    assert call("stop_job", job=2).summary == "Stopped job 2, `sleep 600`."
    assert not any(job.running for job in call.jobs.infos())
    assert call("stop_job", job=3).summary == "There is no job 3. The jobs are: 1, 2."
