"""How many threads to compute with.

ggml's threads spin at every barrier, so one thread more than there are free cores slows all of
them down. The count follows what other programs, such as the browser, leave free.
"""

import os
import time
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.5


def usable_cores() -> int:
    limits = [psutil.cpu_count(logical=False) or os.cpu_count() or 1]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    container_limit = Path("/sys/fs/cgroup/cpu.max")
    if container_limit.exists():
        quota, period = container_limit.read_text().split()
        if quota != "max":
            limits.append(int(quota) // int(period))
    return max(1, min(limits))


def threads_for(cores: int, processors: int, busy_elsewhere: float) -> int:
    """Other programs may take spare hyperthreads, and a little more, before we give way."""
    return max(1, min(cores, round(processors - busy_elsewhere)))


class ThreadGovernor:
    def __init__(self, fixed: int | None) -> None:
        self.most = self._threads = fixed or usable_cores()
        self._fixed = fixed is not None
        self._last = self._clocks()

    def threads(self) -> int:
        elapsed = time.monotonic() - self._last[0]
        if not self._fixed and elapsed >= SAMPLE_SECONDS:
            free = self.measure()
            # After a pause the sample says nothing about the present.
            self._threads = free if elapsed < 10 * SAMPLE_SECONDS else self.most
        return self._threads

    def measure(self) -> int:
        """The threads that other programs have left room for since the last look."""
        before, self._last = self._last, self._clocks()
        elapsed, idle, own = (now - then for now, then in zip(self._last, before, strict=True))
        processors = os.cpu_count() or 1
        return threads_for(self.most, processors, processors - (idle + own) / max(elapsed, 1e-3))

    @staticmethod
    def _clocks() -> tuple[float, float, float]:
        times = psutil.cpu_times()
        return time.monotonic(), times.idle + getattr(times, "iowait", 0), time.process_time()
