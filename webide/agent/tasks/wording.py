"""The wording that the user gave for a file to hold. It is an example, as a function has them.

The model says which of the values that stand in the request are meant that way.
"""

import re

from webide.agent import task_prompt
from webide.agent.run import Run
from webide.agent.tasks.task import Source
from webide.agent.verify.verdict import Fault, Level, fault
from webide.context.passages import both_ends
from webide.core.grammar import one_of
from webide.outlines.pieces import is_page, visible_text

LACKS = "lacks"
MOST_VALUES = 12
MOST_COMPARED = 30  # Files.
_VALUE = re.compile(
    r"""["“]([^"“”\n]{2,80})["”]|(https?://[^\s"'<>]+[\w/])"""
    r"|(?<=[a-z,:] )([A-Z][a-z]{2,})\b"  # Its capital does not start a sentence.
    r"|(?<![\w.])(\d+(?:[.:-]\d+)+|\d\d+)"
)
_SCRIPT = re.compile(r"<(script|style).*?</\1", re.DOTALL)


def missing(run: Run, source: Source, text: str, words: str) -> list[Fault]:
    """The model is asked only once a candidate lacks a value."""
    values = list(dict.fromkeys(map("".join, _VALUE.findall(words))))[:MOST_VALUES]
    if not (absent := [each for each in values if not _holds(run, source, text, each)]):
        return []
    wanted = _wanted(run, words, values)
    messages = [f'"{each}" is not in it.' for each in absent if each in wanted]
    return [fault(Level.DOUBTFUL, source.path, LACKS, each) for each in messages[:3]]


def _holds(run: Run, source: Source, text: str, value: str) -> bool:
    if value in text:
        return True
    if not source.text:  # In another case, it may be only the name of a variable.
        shown = visible_text(_SCRIPT.sub("", text)) if is_page(source.path) else text
        return value.casefold() in shown.casefold()
    # What was there, or what another page has, may only be how the user names the place.
    pages = () if value[0].isdecimal() else filter(is_page, run.paths[:MOST_COMPARED])
    everything = "\n".join([source.text, text, *map(run.peek, pages)])
    return value.casefold().removesuffix("s") in everything.casefold()


def _wanted(run: Run, words: str, values: list[str]) -> list[str]:
    grammar = f'root ::= " none" | ("\\n- " {one_of(values)}){{1,{len(values)}}}'
    task = both_ends(words, run.budget.within(run.budget.window // 3))
    answer = task_prompt.ask(run, "wording", grammar, "It must hold:", task=task)
    return task_prompt.listed_lines(answer)
