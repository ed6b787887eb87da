"""The start of every conversation prompt: the same text all day, so it is read only once."""

from webide.agent.prompting import render_messages
from webide.context.budget import Budget
from webide.core.backend import Message, Prompt
from webide.workspace.shell import describe_system

RICHEST = 2


def instructions_for(budget: Budget) -> tuple[Message, ...]:
    """The fullest wording that the window has room for."""
    system, shell = describe_system()
    for level in range(RICHEST, -1, -1):
        messages = render_messages("instructions", system=system, shell=shell, level=level)
        if budget.counter.count_prompt(Prompt(messages)) <= budget.instructions:
            break
    return messages
