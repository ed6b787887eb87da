"""The fixture format: seed files, turns and expectations."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from webide.evals.assertions import AnyAssertion, with_default_file
from webide.evals.assertions.files import Unchanged
from webide.evals.assertions.run import FirstAction
from webide.evals.judge import Question
from webide.evals.schema import CaseName, OneOrMore, ProjectPath, Strict, Text, by_key
from webide.evals.timeline import Timeline
from webide.settings import SMALLEST_WINDOW, Strategy

MAX_GENERATED_CHARACTERS = 20_000_000

Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Repeat(Strict):
    repeat: str = Field(min_length=1)  # `{n}` counts up from `start`.
    count: int = Field(ge=1)
    start: int = 1

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if len(self.repeat) * self.count > MAX_GENERATED_CHARACTERS:
            raise ValueError(f"makes more than {MAX_GENERATED_CHARACTERS:,} characters")
        return self

    def __str__(self) -> str:
        numbers = range(self.start, self.start + self.count)
        return "".join(self.repeat.replace("{n}", str(n)) for n in numbers)


class HandEdit(Strict):
    edit: ProjectPath
    old: str = Field(min_length=1)
    new: str


def _ends_with_message(turns: tuple[str | HandEdit, ...]) -> tuple[str | HandEdit, ...]:
    if not all(isinstance(turn, str) for turn in (turns[0], turns[-1])):
        raise ValueError("must start and end with a message")
    if any(isinstance(turn, str) and not turn.strip() for turn in turns):
        raise ValueError("holds an empty message")
    return turns


Piece = Annotated[str | Repeat, by_key({"repeat": Repeat}, or_text=True)]
SeedFiles = dict[ProjectPath, OneOrMore[Piece]]
Turn = Annotated[str | HandEdit, by_key({"edit": HandEdit}, or_text=True)]


class Case(Strict):
    name: CaseName
    kind: CaseName | None = None  # Its row of the scoreboard.
    project: Text | None = None
    files: SeedFiles = Field(default={})
    turns: Annotated[OneOrMore[Turn], AfterValidator(_ends_with_message)]
    window: int = Field(default=2048, ge=SMALLEST_WINDOW)
    strategy: Strategy = "auto"
    seeds: OneOrMore[Seed] = (1,)
    file: ProjectPath | None = None  # For the assertions that name none.
    expect: OneOrMore[AnyAssertion]
    judge: tuple[Question, ...] = ()
    bare: ProjectPath | None = None  # The model also writes this file with no agent.

    @model_validator(mode="after")
    def _fits_one_prompt(self) -> Self:
        if self.bare and any(isinstance(turn, HandEdit) for turn in self.turns):
            raise ValueError("bare is one prompt, so there can be no hand edit")
        return self

    @property
    def only_first_action(self) -> bool:
        return all(isinstance(assertion, FirstAction) for assertion in self.expect)

    @property
    def protected(self) -> set[str]:
        return {path for a in self.expect if isinstance(a, Unchanged) for path in a.unchanged}

    def seed_texts(self) -> dict[str, str]:
        return {path: "".join(map(str, pieces)) for path, pieces in self.files.items()}


def _hand_down_file(case: Any) -> Any:
    if isinstance(case, dict) and "file" in case and "expect" in case:
        return case | {"expect": with_default_file(case["expect"], case["file"])}
    return case


class FixtureFile(Strict):
    version: Literal[1]
    projects: dict[Text, SeedFiles] = Field(default={})
    cases: tuple[Annotated[Case, BeforeValidator(_hand_down_file)], ...] = ()
    timelines: tuple[Timeline, ...] = ()
