"""Plan, write, check: each part is written in a fresh window, checked, and retried a few times."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import takewhile

from webide.agent import steps, todos
from webide.agent.kit.sheet import Sheet, TooLong
from webide.agent.run import Doing, Run, Unfinishable
from webide.core import events
from webide.core.history import Step
from webide.core.outcome import Part, Problem

FEWEST_PARTS = 3
WRONG_BEHAVIOUR = "wrong_behaviour"


class PartWriter(ABC):
    parts_are_todos = True  # Not in a list of files, where the files are.

    def __init__(self, run: Run, step: Step) -> None:
        self.run = run
        self.step = step
        self.path = step.call.subject

    @abstractmethod
    def plan(self) -> list[Part]:
        """Empty when the file is better written whole."""

    @abstractmethod
    def part_for(self, text: str) -> Part:
        """The part for a todo that the user added or reworded."""

    @abstractmethod
    def open(self) -> None: ...

    @abstractmethod
    def lead_in(self, part: Part) -> str:
        """What stands between the draft so far and this part."""

    @abstractmethod
    def compose(self, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
        """Writes the part. It may run beside other parts, unless it `reads_draft`."""

    def attempts_for(self, part: Part) -> int:
        return self.run.policy.candidates

    def supplied(self) -> list[str]:
        """What of the finished file is the kit's, for the user."""
        return ["the stylesheet"]

    def reads_draft(self, part: Part) -> bool:
        return False

    def faults(self, part: Part) -> list[Problem]:
        """What is wrong with the part, now that the draft ends with it."""
        return []

    @abstractmethod
    def close(self) -> None: ...

    def pending(self) -> list[str]:
        if self.parts_are_todos:
            return todos.open_todos(self.run)
        return [part.text for part in (self.step.plan or ())[len(self.step.finished_parts) :]]

    def supply(self, text: str) -> None:
        if text:
            self.run.commit(events.BodyGrew(text=text, by_model=False))


class _Lanes:
    """Keeps the model's lanes busy with the parts that come next."""

    def __init__(self, writer: PartWriter) -> None:
        self._writer = writer
        self._count = writer.run.backend.info.lanes
        self._pool = ThreadPoolExecutor(self._count, thread_name_prefix="part")
        self._started: dict[Part, tuple[Sheet, Future[None]]] = {}

    def look_ahead(self, parts: Sequence[Part]) -> None:
        for part in [each for each in self._started if each not in parts]:
            self._drop(part)
        if self._count > 1:
            # More than the lanes hold, so that a short part's lane goes on to another.
            coming = parts[: 2 * self._count]
            for part in takewhile(lambda each: not self._writer.reads_draft(each), coming):
                if part not in self._started:
                    sheet = self._sheet(0)
                    future = self._pool.submit(self._writer.compose, sheet, part, [])
                    self._started[part] = sheet, future

    def write(self, part: Part, problems: list[Problem], attempt: int) -> None:
        """Adds the part to the draft, as it is written or all at once."""
        if attempt == 0 and part in self._started:
            sheet, future = self._started[part]
            sheet.enter_draft()
            future.result()
        else:
            sheet = self._sheet(attempt)
            sheet.enter_draft()
            self._writer.compose(sheet, part, problems)

    def close(self) -> None:
        self.look_ahead([])
        self._pool.shutdown()

    def _sheet(self, attempt: int) -> Sheet:
        writer = self._writer
        return Sheet(writer.run, writer.step, Doing("drafting", f"Writing {writer.path}"), attempt)

    def _drop(self, part: Part) -> None:
        sheet, future = self._started.pop(part)
        sheet.discard()
        future.cancel()


def write_in_parts(run: Run, step: Step, writer: PartWriter) -> None:
    if len(step.body) > step.settled:  # A resumed draft goes on from its last whole part.
        run.commit(events.BodyCut(length=step.settled))
    if writer.parts_are_todos and not step.finished_parts:
        todos.set_todos(run, (part.text for part in step.plan or ()))
    if not step.body:
        writer.open()
    with closing(_Lanes(writer)) as lanes:
        _write_open_parts(run, step, writer, lanes)
    writer.close()
    steps.execute(run, step, {"path": writer.path, "content": step.body})
    run.commit(events.KitUsed(path=writer.path, pieces=tuple(writer.supplied())))
    missing = [
        Problem(
            path=writer.path,
            kind="missing_part",
            message=f'"{part.text}" was left out. {part.problems[0].message}',
        )
        for part in step.finished_parts
        if not part.kept
    ]
    wrong = [problem for part in step.finished_parts if part.kept for problem in part.problems]
    steps.check_written(run, step, [*missing, *wrong])


def _write_open_parts(run: Run, step: Step, writer: PartWriter, lanes: _Lanes) -> None:
    parts = {part.text: part for part in step.plan or ()}
    limit = run.generated_tokens + run.settings.file_tokens
    while pending := writer.pending():
        if run.generated_tokens >= limit:
            raise Unfinishable(
                f"{writer.path} used its budget of {run.settings.file_tokens:,} tokens, with "
                f"{len(pending)} parts to go. Resume, or raise WEBIDE_FILE_TOKENS."
            )
        todos.mark(run, pending[0], "active")
        parts |= {text: writer.part_for(text) for text in pending if text not in parts}
        lanes.look_ahead([parts[text] for text in pending])
        _write_part(run, step, writer, lanes, parts[pending[0]])


def _write_part(run: Run, step: Step, writer: PartWriter, lanes: _Lanes, part: Part) -> None:
    problems: list[Problem] = []
    kept, attempts = False, writer.attempts_for(part)
    for attempt in range(attempts):
        length, is_last = len(step.body), attempt + 1 == attempts
        writer.supply(writer.lead_in(part))
        try:
            lanes.write(part, problems, attempt)
            problems = writer.faults(part)
        except TooLong:
            problems = [Problem(path=writer.path, kind="unfinished", message="It was too long.")]
        # A part that runs and gives a wrong result harms no other, so its last try stays.
        if kept := all(is_last and problem.kind == WRONG_BEHAVIOUR for problem in problems):
            break
        verdict = "Leaving out" if is_last else "Writing again"
        title, reasons = f"{verdict}: {part.text}", "\n".join(each.message for each in problems)
        run.commit(events.NoteAdded(title=title, text=f"{reasons}\n\n{step.body[length:]}"))
        run.commit(events.BodyCut(length=length))
        run.show(Doing("retrying", title))
    run.commit(events.PartFinished(text=part.text, problems=tuple(problems), kept=kept))
    todos.mark(run, part.text, "failed" if problems else "done")
