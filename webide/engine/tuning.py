"""Chooses threads, flash attention and batch size by timing them, once for a model and machine."""

import statistics
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import ValidationError

from webide.core.errors import OutOfMemory
from webide.core.record import Record
from webide.engine.threads import ThreadGovernor

if TYPE_CHECKING:
    from webide.engine.llama_cache import LlamaCache

WINDOW = 1024
READING_SECONDS = 3.0  # For each setting tried.
SLOWEST_TOKEN = 0.5  # With a slower model, measuring would take minutes.
CLEAR_WIN = 0.95  # A usual setting gives way only to one that is faster by more than noise.
TOKEN = 100


class Tuning(Record):
    version: Literal[1] = 1
    threads: int
    flash_attention: bool
    batch: int
    batch_costs: dict[int, float] = {2: 1.6, 4: 2.1, 8: 3.6, 16: 5.5}  # noqa: RUF012
    measured: bool = False

    def describe(self) -> str:
        how = "measured here" if self.measured else "not measured"
        return (
            f"Up to {self.threads} threads, flash attention "
            f"{'on' if self.flash_attention else 'off'}, batches of {self.batch}: {how}."
        )


Opener = Callable[[Tuning], "LlamaCache"]


def tuned(file: Path, usual: Tuning, open_cache: Opener, may_choose_flash: bool) -> Tuning:
    with suppress(OSError, ValidationError):
        return Tuning.model_validate_json(file.read_bytes())
    governor = ThreadGovernor(None)

    def quiet() -> bool:
        """On a busy machine the figures would be another program's doing."""
        return governor.measure() == governor.most

    time.sleep(0.2)
    with suppress(OutOfMemory, OSError):
        if quiet() and (tuning := _measure(usual, open_cache, may_choose_flash, quiet)):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(tuning.model_dump_json())
            return tuning
    return usual


def _measure(
    usual: Tuning, open_cache: Opener, may_choose_flash: bool, quiet: Callable[[], bool]
) -> Tuning | None:
    with closing(open_cache(usual)) as cache:
        _step(cache, 1, times=1)  # The weights may still be on the disk.
        if (single := _step(cache, 1, times=3)) > SLOWEST_TOKEN:
            return usual
        costs = {size: round(_step(cache, size, times=3) / single, 2) for size in (2, 4, 8, 16)}
        best = usual.model_copy(update={"threads": _threads(cache, usual.threads)})
    depth = int(min(WINDOW - 16, max(64, READING_SECONDS / (costs[16] * single / 16))))
    fastest = _cost(open_cache, best, depth)
    changes: list[dict[str, object]] = [{"batch": 512 if usual.batch < 512 else 128}]
    changes += [{"flash_attention": not usual.flash_attention}] * may_choose_flash
    for change in changes:
        if not quiet():
            return None
        other = best.model_copy(update=change)
        if (cost := _cost(open_cache, other, depth)) < fastest * CLEAR_WIN:
            best, fastest = other, cost
    return best.model_copy(update={"batch_costs": costs, "measured": True}) if quiet() else None


def _threads(cache: "LlamaCache", cores: int) -> int:
    """Writing waits on memory, so fewer threads than cores can be faster."""
    times = {}
    for count in {cores, max(1, cores * 3 // 4), max(1, cores // 2)}:
        cache.threads = lambda: (count, count)  # noqa: B023 (used at once)
        times[count] = _step(cache, 1, times=5) * (CLEAR_WIN if count == cores else 1)
    return min(times, key=lambda count: times[count])


def _cost(open_cache: Opener, tuning: Tuning, depth: int) -> float:
    """The time to read two tokens and write one, as an agent's work roughly has them."""
    with closing(open_cache(tuning)) as cache:
        started = time.perf_counter()
        for start in range(0, depth, tuning.batch):
            cache.read(0, [TOKEN] * min(tuning.batch, depth - start), lambda: False)
        cache.wait()
        return 2 * (time.perf_counter() - started) / depth + _step(cache, 1, times=9)


def _step(cache: "LlamaCache", size: int, times: int) -> float:
    def once() -> float:
        started = time.perf_counter()
        cache.advance({0: [TOKEN] * size})
        cache.wait()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(times))
