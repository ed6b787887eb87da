"""Later attempts are written side by side, and those that are not needed are ended."""

import time
from dataclasses import replace
from itertools import count
from threading import Barrier, current_thread

from tests.support.small_model import SmallModel, do
from webide.core import events
from webide.core.backend import Completion

HEAD = 'def half(n):\n    """half(10) -> 5\n    """\n'


class InLanes(SmallModel):
    """No lane says anything until all three have been asked."""

    def __init__(self, in_lanes):
        super().__init__(do("a.py"), [HEAD + "    return n\n"], window=4096)
        self.in_lanes, self.seeds, self.open = in_lanes, set(), 0
        self._together, self._numbers = Barrier(3, timeout=20), count()

    @property
    def info(self):
        return replace(super().info, lanes=3)

    def generate(self, request, listener, cancel):
        if not request.parallel:
            return super().generate(request, listener, cancel)
        self.open += 1
        self.seeds.add(request.sampling.seed)
        self._together.wait()
        written = next(
            n
            for n, text in enumerate(self.in_lanes(next(self._numbers)), 1)
            if listener.on_text(text)
        )
        self.open -= 1
        return Completion("complete", 0, 0, written, 0.0)


def test_attempts_in_lanes_are_judged_in_turn(agent):
    agent.plant("a.py", HEAD + "    pass\n")
    bodies = ["n - 1", "n // 2", "n >> 1"]
    model = InLanes(lambda lane: [f"    return {bodies[lane]}\n", "\nprint(", "half(2))\n```\n"])
    run = agent(backend=model, strategy="auto")
    report = run.ask("Fill it in")
    assert (report.status, report.verified, len(model.seeds), model.open) == ("done", True, 3, 0)
    assert run.text("a.py") in [f"{HEAD}    return {each}\n" for each in bodies[1:]]
    assert len(run.logged(events.CandidateJudged)) >= 3


def test_a_lane_that_is_still_writing_is_ended_once_two_attempts_agree(agent):
    def lane(number):
        yield "    return n // 2\n"
        while current_thread().name == "attempt_1":  # The last in turn.
            time.sleep(0.01)
            yield " "
        yield "```\n"

    agent.plant("a.py", HEAD + "    pass\n")
    run = agent(backend=(model := InLanes(lane)), strategy="auto")
    assert (run.ask("Fill it in").verified, model.open) == (True, 0)
