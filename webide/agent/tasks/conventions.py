"""Does a candidate bring in a name that one of the project's rules or decisions rules out?

Only a plain list of names after an English "never" or the like counts. Asked which names a rule
forbids, a small model gives those that it prescribes too.
"""

import re

from webide.agent.mentioned_files import words_of
from webide.agent.tasks.task import Source
from webide.agent.verify.verdict import Fault, Level, fault
from webide.tools.phrases import one_line

_NAME = r"`?[A-Za-z_]\w*(?:\.\w+)*(?:\(\))?`?"
_JOINT = r",? n?or |, (?:and )?"
_RULED_OUT = re.compile(
    r"\b(?:never|not|don't|avoid|instead of|rather than) (?:(?:use|using|call|import|raise) )?"
    rf"({_NAME}(?:(?:{_JOINT}){_NAME})*)(?=[.;:]?$|[.;:] )",
    re.IGNORECASE,
)
_DESCRIBES = re.compile(r"\b(?:is|are) (?:never|not) (?!use |call |import |raise )")
_NO_CODE = re.compile(r'''""".*?"""|"[^"\n]*"|'[^'\n]*'|(?:#|//) [^\n]*''', re.DOTALL)


def ruled_out(rule: str) -> list[str]:
    lists = _RULED_OUT.findall(_DESCRIBES.sub("is ", rule.strip()))
    return [name.strip("`()") for each in lists for name in re.split(_JOINT, each)]


def broken(guidance: str, source: Source, text: str, words: str) -> list[Fault]:
    """The user's own `words` overrule the project's."""
    before, after = (_NO_CODE.sub("", side) for side in (source.text, text))
    return [
        fault(Level.DOUBTFUL, source.path, "convention", f"It uses {name}. {_plain(rule)}")
        for rule in guidance.split("\n")
        for name in ruled_out(rule)
        if _uses(after, name) > _uses(before, name) and name not in words_of(words)
    ][:1]


def _plain(rule: str) -> str:
    return one_line(rule.lstrip("-* "), 300)


def _uses(code: str, name: str) -> int:
    return len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", code))
