"""Several attempts at one region, written side by side in the model's lanes.

A batch of four tokens costs little more than one. The first attempt is shown as it is written,
and each of the others when its turn comes.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Event

from webide.agent.run import Doing
from webide.agent.tasks import drafts, writing
from webide.agent.tasks.task import Attempts
from webide.agent.tasks.writing import SAMPLING_TEMPERATURE, Answer, Brief, EndOf, Region
from webide.context.passages import fence_for


def samples(brief: Brief, region: Region) -> Attempts:
    run, tokens = brief.run, writing.tokens_for(brief.run, region.shown)
    count = min(run.backend.info.lanes, run.affordable(run.backend.info.lanes * tokens) // tokens)
    # Only the attempt that is shown can go on past a full window.
    if count < 2 or run.budget.room_after(region.prompt) < 2 * tokens:
        yield writing.rewrite(brief, region, SAMPLING_TEMPERATURE)
        return
    is_over = Event()
    with ThreadPoolExecutor(count - 1, thread_name_prefix="attempt") as pool:
        try:
            writers = (partial(_unseen, brief, region, lane, is_over) for lane in range(1, count))
            answers = [pool.submit(region.answer, each) for each in writers]
            yield writing.rewrite(brief, region, SAMPLING_TEMPERATURE, in_lane=True)
            for answer in answers:
                yield writing.rewritten(brief, region, answer.result())
        finally:
            is_over.set()


def _unseen(
    brief: Brief, region: Region, lane: int, is_over: Event, opening: str, end_of: EndOf | None
) -> Answer:
    path, text, end = region.place.path, opening, None
    reader = drafts.reader_for(path, fence_for(region.shown), opening)

    def on_text(piece: str) -> bool:
        nonlocal text, end
        text += reader.feed(piece)
        end = end_of(text) if end_of else None
        return reader.closed or end is not None or is_over.is_set()

    completion = brief.run.generate(
        replace(region.prompt, prefill=region.prompt.prefill + opening),
        Doing("drafting", f"Changing {path}"),
        on_text,
        max_tokens=writing.tokens_for(brief.run, region.shown),
        temperature=SAMPLING_TEMPERATURE,
        must_continue=True,
        side_call=True,
        parallel=True,
        variant=lane,
    )
    if completion.reason == "ended":
        text += reader.end_turn()
    return text[:end], reader.closed or end is not None
