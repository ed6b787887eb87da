"""Asks the user a question, and waits for a choice or for their own words."""

from typing import Annotated

from pydantic import Field, StringConstraints

from webide.core.outcome import Outcome, Question
from webide.tools.base import Arguments, Tool, ToolContext
from webide.tools.phrases import one_line
from webide.tools.syntax import Syntax

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]


class AskUser(Arguments):
    question: Words
    choices: tuple[Words, ...] = Field(default=(), max_length=8)


def run(arguments: AskUser, context: ToolContext) -> Outcome:
    choices = tuple(dict.fromkeys(arguments.choices))
    answer = context.ask(Question(text=arguments.question, choices=choices))
    asked = f'"{one_line(arguments.question, 160)}"'
    if not answer:
        advice = "Take the choice that is easiest to change later, and say which in your reply."
        return Outcome(status="ok", summary=f"Nobody answered {asked}.", detail=advice)
    # In the summary, as that is all that a compaction keeps.
    return Outcome(status="ok", summary=f"The user answered {asked}: {answer}")


def parse(text: str) -> dict[str, object]:
    question, *choices = text.split(" | ")
    return {"question": question, "choices": choices}


TOOL = Tool(
    "ask_user",
    "Ask what only the user can decide.",
    AskUser,
    run,
    syntax=Syntax("QUESTION | CHOICE | CHOICE", parse),
    order=180,
    read_only=True,
)
