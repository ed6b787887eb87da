"""A small model's edit in the conversation. Left free, it mixes the markers up and never ends."""

import re
from collections.abc import Mapping

from rapidfuzz import fuzz

from webide.agent.body_reader import Reader
from webide.agent.run import Run
from webide.agent.streaming import Overrun, Turn, stream_body
from webide.agent.verify.syntax import new_problems
from webide.core.call_syntax import EDIT_CLOSE, EDIT_DIVIDER, EDIT_OPEN
from webide.core.edit_blocks import Edit
from webide.core.errors import WebideError
from webide.core.grammar import literal
from webide.core.history import Step
from webide.files.edits import NOT_FOUND, nearest_lines
from webide.outlines.pieces import is_program
from webide.tools.edit_file import EditFile

NEAR_LINES = 10
LEAST_LIKENESS = 60  # Percent. A quote that is less like any lines says nothing of its place.
MOST_BLOCKS = 4
LONGEST_START = 6  # Lines that it may take to tell a place from any other.
_TO_KEEP = "To keep them, repeat them in the new text. To delete them, make the edit again."
_MARKER = re.compile(r"^(?:<<|<$|>>(?!> )|={7}$)", re.MULTILINE)


def stream(run: Run, step: Step, turn: Turn, reader: Reader) -> bool:
    """Says whether the edit came to an end."""
    file = run.version(step.call.base) or ""
    turn.grammar = blocks_grammar(file, _misquoted(run, step.call.subject, file))
    turn.max_tokens = run.settings.part_tokens // 3
    try:
        stream_body(run, step, turn, reader)
    except Overrun:
        return False
    return True


def require_harmless(run: Run, path: str, arguments: Mapping[str, object]) -> None:
    """A small model does not find its way back from a file that it has broken or cut."""
    text = run.peek(path)
    try:
        edit = EditFile.model_validate(arguments)
        edited = edit.applied_to(text).text
    except WebideError:
        return  # The tool says why.
    if broken := [each for each in new_problems(path, text, edited) if each.kind == "syntax"]:
        raise WebideError(f"That edit would break it: {broken[0].message}")
    steps = (each for each in run.history.since_request if isinstance(each, Step))
    is_warned = any(each.outcome and _TO_KEEP in each.outcome.for_model for each in steps)
    if not (is_warned or is_program(path)) and (lost := max(map(_lines_lost, edit.blocks))):
        raise WebideError(f"That edit would also delete {lost} lines. {_TO_KEEP}")


def _lines_lost(block: Edit) -> int:
    """It quotes lines to say where new ones go, and forgets that those take their place."""
    old, new = (
        {each.strip() for each in side.split("\n")} - {""} for side in (block.old, block.new)
    )
    return len(old - new) if new - old and len(old) > len(new) else 0


def _misquoted(run: Run, path: str, file: str) -> range:
    """The lines around those that the model's last edit meant, if it quoted them from memory.

    It is held to the real ones only then. Held to a whole file, it edits lines that it never meant.
    """
    steps = [each for each in run.history.since_request if isinstance(each, Step)]
    if any(each.path == path for step in steps for each in step.revisions):
        return range(0)  # It may be quoting what it has just replaced.
    for step in (each for each in steps[-2:-1] if each.call.subject == path):
        old = step.body.partition(EDIT_DIVIDER)[0] if step.call.head.endswith(EDIT_OPEN) else ""
        if old.strip() and file.strip() and step.outcome and NOT_FOUND in step.outcome.summary:
            span = nearest_lines(file, old)
            near = "\n".join(file.split("\n")[span.start : span.stop])
            if fuzz.ratio(" ".join(old.split()), " ".join(near.split())) >= LEAST_LIKENESS:
                return range(max(0, span.start - NEAR_LINES), span.stop + NEAR_LINES)
    return range(0)


def blocks_grammar(file: str, quotable: range = range(0)) -> str | None:
    """An edit's body, after its first opening line. None for a file that it could not quote.

    With `quotable` lines there is one block, which quotes enough of them to tell its place.
    """
    if _MARKER.search(file):
        return None
    quotes = _quote_rules(file, quotable)
    more = "" if quotes else rf'("\n" {literal(EDIT_OPEN)} block){{0,{MOST_BLOCKS - 1}}}'
    return rf"""
root ::= block {more} "\n"?
block ::= old {literal(EDIT_DIVIDER)} line* {literal(EDIT_CLOSE.rstrip())}
line ::= ([^<>\n] rest | "<" [^<\n] rest | ">" ([^>\n] rest)? | ">>> " rest)? "\n"
rest ::= [^\n]*
{quotes or "old ::= line+"}
"""


def _quote_rules(file: str, quotable: range) -> str:
    file = file.removesuffix("\n") + "\n"
    lines = [f"{line}\n" for line in file.split("\n")[:-1]]
    span = range(len(lines))[quotable.start : quotable.stop]
    rules = [f"from-{n} ::= ({literal(lines[n])} from-{n + 1})?" for n in span]
    starts = []
    for first in (n for n in span if lines[n].strip()):
        for stop in range(first + 1, min(span.stop, first + LONGEST_START) + 1):
            if file.count((text := "".join(lines[first:stop])).strip()) == 1:
                margin = literal(text.removesuffix(text.lstrip()))
                starts.append(f'({margin} | "") {literal(text.lstrip())} from-{stop}')
                break
    rules += [f'from-{span.stop} ::= ""', f"old ::= {' | '.join(starts)}"]
    return "\n".join(rules) if starts else ""
