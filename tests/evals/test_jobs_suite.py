"""Each job's checks refuse its starting project, and accept a right answer."""

from collections import Counter
from pathlib import Path

import pytest
import yaml

from webide.core import events
from webide.evals.assertions.behaviour import Behaviour
from webide.evals.evidence import Evidence
from webide.evals.player import plant, read_files
from webide.evals.suite_loader import load_suite
from webide.evals.trial import Exchange, Trial

JOBS = load_suite("jobs")
SOLUTIONS = yaml.safe_load(Path(__file__).with_name("job_solutions.yaml").read_bytes())


def solve(root, files):
    for path, change in files.items():
        text = change
        if isinstance(change, dict):
            text = (root / path).read_bytes().decode()
            for old, new in change.items():
                text = text.replace(old, new)
        (root / path).write_bytes(text.encode())


def without_waiting(assertion):
    is_waiting = isinstance(assertion, Behaviour)
    return assertion.model_copy(update={"timeout": 0.01}) if is_waiting else assertion


def test_there_are_three_jobs_of_each_kind_and_one_load_of_the_model():
    assert list(Counter(job.kind for job in JOBS).values()) == [3] * 7
    assert all(job.name.startswith(f"{job.kind}-") and job.window == 4096 for job in JOBS)


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.name)
def test_the_start_fails_and_a_solution_passes(job, tmp_path, checker):
    root, files = tmp_path / "project", dict(SOLUTIONS[job.name])
    reply = files.pop("reply", "")
    plant(job, root)
    start = read_files(root)

    def failures(assertions, said):
        run = Exchange(start, read_files(root), [events.ReplyGrew(text=said)])
        evidence = Evidence(Trial(root, job.window, [run]), checker, tmp_path)
        checks = (assertion.check(evidence, "") for assertion in assertions)
        return (check for check in checks if check.verdict == "failed")

    assert next(failures(map(without_waiting, job.expect), "Done."), None)
    solve(root, files)
    assert list(failures(job.expect, reply)) == []
    assert job.bare == (next(iter(files)) if len(files) == 1 else None)
