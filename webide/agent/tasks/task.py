"""A task is one narrow piece of writing. A candidate is one answer to it."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from webide.agent.verify.verdict import Verdict
from webide.context.passages import text_of
from webide.core.call_syntax import Head
from webide.files.lines import diff, split_lines
from webide.outlines.pieces import Piece


@dataclass(frozen=True)
class Source:
    """A file as a task found it. Every candidate is laid over this version."""

    path: str
    text: str = ""
    hash: str | None = None  # None where there is no such file yet.

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def spliced(self, span: range, new: str) -> str:
        """`new` is whole lines. A file that lacks its final line break goes on lacking it."""
        above, below = "".join(self.lines[: span.start]), "".join(self.lines[span.stop :])
        if self.text and not self.text.endswith("\n") and not below:
            gap = "\n" if above and not above.endswith("\n") else ""
            return (above + gap + new).removesuffix("\n")
        return above + new + below


@dataclass(frozen=True)
class Place:
    source: Source
    piece: Piece
    score: float = 0.0
    failure: str = ""  # What a failing test that runs it says, or the error that was seen there.
    # By line index: how much the failing tests point at it, from 0 to about 1.
    suspicion: Mapping[int, float] = field(default_factory=dict, compare=False)

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def span(self) -> range:
        return self.piece.span

    @property
    def text(self) -> str:
        return text_of(self.source.lines, self.span)

    @property
    def is_whole_file(self) -> bool:
        return self.text.strip() == self.source.text.strip()


def whole_file(source: Source) -> Place:
    return Place(source, Piece(range(len(source.lines)), "statement"))


@dataclass(eq=False)
class Candidate:
    files: Mapping[Source, str]  # The new texts. The first is the one that the model wrote in.
    how: str  # For the user, such as "Rewrote total()".
    written: str = ""  # The model's own text.
    place: Place | None = None
    verdict: Verdict = field(default_factory=Verdict)  # It starts with what its writing showed.
    is_complete: bool = True
    number: int = 0  # Its event's, once it has been judged and shown.
    support: int = 1  # How often the model came up with it.
    is_fork: bool = False  # It differs in one line from the code that it was made from.
    is_forked: bool = False  # Its lines have been tried otherwise, one at a time.
    revises: "Candidate | None" = None  # It is that one, held to one more of the user's sentences.

    @property
    def source(self) -> Source:
        return next(iter(self.files))

    @property
    def text(self) -> str:
        return self.files[self.source]

    @property
    def revisions(self) -> int:
        """A revision is for a special case. One that changes ordinary use has gone astray."""
        if not self.revises:
            return 0
        is_faithful = set(self.revises.verdict.behaviour) <= set(self.verdict.behaviour)
        return self.revises.revisions + 1 if is_faithful else -1

    @cached_property
    def lines_replaced(self) -> int:
        """Between equals, the one that leaves more of the user's text alone is the better."""
        hunks = diff(self.source.lines, split_lines(self.text))
        return sum(hunk.old_end - hunk.old_start for hunk in hunks)


Attempts = Generator[Candidate, None, None]


@dataclass(frozen=True)
class Task:
    head: Head  # The call that it carries out.
    words: str  # The user's own: the request, or the lines of it that a plan points at.
    tokens: int  # One candidate's worth.
    # Each next candidate is asked for once those before it have their verdicts.
    propose: Callable[[list[Candidate]], Attempts]
    must_mend: bool = False  # A candidate that makes no failing test pass is not kept.
    has_failure: bool = False  # So code that runs as before is no answer.
    # Each is given the best candidate, once the others have had their turn.
    revisers: Sequence[Callable[[Candidate], Candidate | None]] = ()
    # Of the candidate that is kept, where no other attempt could do better.
    doubt: Callable[[Candidate], Verdict] = lambda _: Verdict()


def only(candidate: Candidate) -> Callable[[list[Candidate]], Attempts]:
    """For a task that needs no writing."""
    return lambda tried: (each for each in [candidate])
