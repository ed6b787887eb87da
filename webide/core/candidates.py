"""An attempt at a change, as the log and the cards hold it."""

from webide.core.record import Record

GIST_CHARACTERS = 160


class Splice(Record):
    """In version `base` of a file, the lines `old` from `line` on give way to `new`."""

    path: str
    base: str | None  # None for a new file.
    line: int
    old: str
    new: str

    def applied_to(self, text: str) -> str:
        at = sum(len(line) + 1 for line in text.split("\n")[: self.line - 1])
        return text[:at] + self.new + text[at + len(self.old) :]


class Attempt(Record):
    number: int  # Counted through one request.
    first: int  # The number of its task's first attempt.
    how: str
    splices: tuple[Splice, ...]
    tried: tuple[str, ...] = ()  # What was run on it, and what that showed.
    failure: str = ""  # Its gravest fault.
    is_usable: bool = True  # It is complete, parses and changes something.
    is_best: bool = False  # Of its task's attempts so far.

    @property
    def gist(self) -> str:
        """For the model's closing words: it wrote the text in another window."""
        splice = self.splices[0]
        old = set(splice.old.split("\n"))
        new = " ".join(line.strip() for line in splice.new.split("\n") if line not in old).strip()
        is_shown = splice.base and 0 < len(new) <= GIST_CHARACTERS
        return f"{self.how}: {new}" if is_shown else self.how
