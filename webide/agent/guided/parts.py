"""Plan, write, check: each part is written in a fresh window, checked, and retried a few times."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from webide.agent import steps
from webide.agent.guided import briefs, todos
from webide.agent.run import Doing, Run, Unfinishable
from webide.core import events
from webide.core.backend import Prompt
from webide.core.history import Step
from webide.core.outcome import Part, Problem

FEWEST_PARTS = 3


class PartWriter(ABC):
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
    def attempt(self, part: Part, problems: list[Problem], number: int) -> list[Problem]:
        """Adds the part to the draft, and returns what is wrong with it."""

    @abstractmethod
    def close(self) -> None: ...

    def supply(self, text: str) -> None:
        self.run.commit(events.BodyGrew(text=text, by_model=False))

    def write(
        self,
        prompt: Prompt,
        part: Part,
        temperature: float,
        *,
        grammar: str | None = None,
        repetition_penalty: float = 0.0,
        end_of: Callable[[str], int | None] = lambda text: None,
    ) -> list[Problem]:
        """Streams one pass into the draft. `end_of(text)` says where its syntax has closed."""
        run, start = self.run, len(self.step.body)
        said = ""

        def on_text(text: str) -> bool:
            nonlocal said
            said += text
            end = end_of(said)
            if end is None:
                run.commit(events.BodyGrew(text=text))
            elif (kept := len(self.step.body) - start) < end:
                run.commit(events.BodyGrew(text=said[kept:end]))
            else:
                run.commit(events.BodyCut(length=start + end))
            return end is not None

        reason = run.generate(
            prompt,
            Doing("drafting", f"Writing {self.path}: {part.name or part.text}"),
            on_text,
            max_tokens=run.settings.part_tokens,
            temperature=temperature,
            repetition_penalty=repetition_penalty,
            grammar=grammar,
            must_continue=True,
            aside=True,
        ).reason
        if reason in ("ended", "complete"):
            return []
        return [briefs.too_long(self.path)]


def write_in_parts(run: Run, step: Step, writer: PartWriter) -> None:
    planned = {part.text: part for part in step.plan or ()}
    if len(step.body) > step.settled:  # A resumed draft goes on from its last whole part.
        run.commit(events.BodyCut(length=step.settled))
    if not step.finished_parts:
        todos.set_todos(run, planned)
    if not step.body:
        writer.open()
    limit = run.generated_tokens + run.settings.file_tokens
    while pending := todos.open_todos(run):
        if run.generated_tokens >= limit:
            raise Unfinishable(
                f"{writer.path} used its budget of {run.settings.file_tokens:,} tokens, with "
                f"{len(pending)} parts to go. Resume, or raise WEBIDE_FILE_TOKENS."
            )
        todos.mark(run, pending[0], "active")
        _write_part(run, step, writer, planned.get(pending[0]) or writer.part_for(pending[0]))
    writer.close()
    steps.execute(run, step, {"path": writer.path, "content": step.body})
    missing = [
        Problem(
            path=writer.path,
            kind="missing_part",
            message=f'"{part.text}" was left out. {part.problems[0].message}',
        )
        for part in step.finished_parts
        if not part.kept
    ]
    steps.check_written(run, step, missing)


def _write_part(run: Run, step: Step, writer: PartWriter, part: Part) -> None:
    problems: list[Problem] = []
    for number in range(briefs.MAX_ATTEMPTS):
        length = len(step.body)
        if not (problems := writer.attempt(part, problems, number)):
            break
        verdict = "Writing again" if number + 1 < briefs.MAX_ATTEMPTS else "Leaving out"
        briefs.reject(run, step, length, f"{verdict}: {part.text}", problems)
    run.commit(events.PartFinished(text=part.text, problems=tuple(problems), kept=not problems))
    todos.mark(run, part.text, "failed" if problems else "done")
