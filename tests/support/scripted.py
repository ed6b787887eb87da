"""A model that says what it was given to say, behind the real loop, cache and window limit."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from webide.core.backend import Completion, Listener, ModelInfo, Request
from webide.core.errors import ContextLost, WebideError
from webide.engine.chat_template import CHATML, ChatTemplate
from webide.engine.local_backend import LocalBackend
from webide.engine.runtime import Cache, Restore

Reply = str | Callable[[Request], str]

CONTROL_TOKENS = ("<|im_start|>", "<|im_end|>")
SEAM_CHARACTERS = 12
# About the size of real tokens. Anything outside ASCII is one byte a token.
TOKEN = re.compile(rb"<\|im_(?:start|end)\|>| ?\w{1,8}|\s{1,8}|</|```|.", re.DOTALL)


THINKING = "{% if enable_thinking is false %}<think></think>{% endif %}"
FILL_MARKS = ("<|before|>", "<|after|>", "<|middle|>")


class ScriptedRuntime:
    """It is its own cache, of one sequence."""

    reading_step = 128
    prompt_cache_tokens = 4096

    def __init__(self, info: ModelInfo, seconds_per_token: float, seconds_per_read: float) -> None:
        self.info = info
        self.window = info.window
        self.cache: Cache = self
        self.template = ChatTemplate(
            CHATML + THINKING * info.thinks, CONTROL_TOKENS, fill_marks=FILL_MARKS
        )
        self.can_rewind = True
        # A paced script keeps its pace, because guessing never pays.
        self.batch_costs: Mapping[int, float] = {16: 99 if seconds_per_token else 2}
        self.can_shift = True
        self.failures = 0  # So many of the next computations lose the context.
        self.unsaid = ""
        self._seconds_per_token = seconds_per_token
        self._seconds_per_read = seconds_per_read
        self._pieces = [b"\xff" + token.encode() for token in CONTROL_TOKENS]
        self._ids = {token.encode(): number for number, token in enumerate(CONTROL_TOKENS)}
        self._length = self._lifted = 0

    def _id(self, piece: bytes) -> int:
        if piece not in self._ids:
            self._ids[piece] = len(self._pieces)
            self._pieces.append(piece)
        return self._ids[piece]

    def tokenize(self, text: str) -> list[int]:
        return [self._ids.get(piece) or self._id(piece) for piece in TOKEN.findall(text.encode())]

    def piece(self, token: int) -> bytes:
        return self._pieces[token]

    def lanes(self) -> None:
        """A script's replies come in order."""

    def read(self, sequence: int, tokens: Sequence[int], interrupted: Callable[[], bool]) -> bool:
        for _ in tokens:
            if interrupted():
                return False
            self._add(1, self._seconds_per_read)
        return True

    def advance(self, batch: Mapping[int, Sequence[int]]) -> None:
        self._add(len(batch[0]), self._seconds_per_token)

    def _add(self, count: int, seconds: float) -> None:
        if self.failures:
            self.failures -= 1
            raise ContextLost("The scripted model failed to compute.")
        if seconds:
            time.sleep(seconds)
        self._length += count
        if self._length + self._lifted > self.info.window:
            raise WebideError("The scripted model's window overflowed.")

    def save(self, sequence: int) -> Restore:
        length = self._length

        def restore(into: int) -> int:
            self._length = length
            return length

        return restore

    def truncate(self, sequence: int, length: int) -> int:
        if length < self._length:
            self._length = length if self.can_rewind else 0
        return self._length

    def lift(self, start: int, to: int) -> bool:
        if self.can_shift:
            self._lifted, self._length = self._length - start, start
        return self.can_shift

    def put_back(self, keep: bool) -> None:
        self._length, self._lifted = self._length + self._lifted * keep, 0

    def likeliest(self, row: int, count: int) -> list[tuple[int, float]]:
        """A script has no second thoughts."""
        return []

    def rebuild(self) -> None:
        self._length = self._lifted = 0

    def store(self, path: Path, tokens: Sequence[int]) -> None:
        """Its token numbers mean nothing to another script."""

    def fetch(self, path: Path) -> list[int]:
        return []

    def sampler(
        self, request: Request, prompt: Sequence[int], first_bytes: bytes
    ) -> "ScriptedSampler":
        chunks = self.template.plain(self.unsaid)
        if request.grammar:  # A real grammar would not let a token run on past a head's last line.
            chunks = [line for chunk in chunks for line in chunk.splitlines(keepends=True)]
        pieces = (
            piece
            for chunk in chunks
            for piece in (found[0] for found in TOKEN.finditer(chunk.encode()))
        )
        if first_bytes:
            first = [self._id(first_bytes + next(pieces, b""))]
            return ScriptedSampler(t for part in (first, map(self._id, pieces)) for t in part)
        return ScriptedSampler(map(self._id, pieces))

    def close(self) -> None:
        """It holds nothing to free."""


class ScriptedSampler:
    def __init__(self, tokens: Iterator[int]) -> None:
        self._tokens = tokens

    def next_token(self, row: int) -> int | None:
        return next(self._tokens, None)

    def forced(self, most: int) -> list[int]:
        return []

    def close(self) -> None:
        """It holds nothing to free."""


class ScriptedBackend(LocalBackend):
    """Each reply is one assistant turn. A prefill that ends with its latest text carries it on.

    Grammars are not applied, so a script can also say what a real model could not.
    """

    def __init__(
        self,
        replies: Iterable[Reply],
        window: int = 8192,
        parameters: int = 30_000_000_000,
        seconds_per_token: float = 0.0,
        seconds_per_read: float = 0.0,
        thinks: bool = False,
        fills_in_middle: bool = False,
    ) -> None:
        info = ModelInfo("scripted", window, parameters, fills_in_middle, thinks, thinks)
        self.script = ScriptedRuntime(info, seconds_per_token, seconds_per_read)
        super().__init__(self.script)
        self._replies = iter(replies)
        self._said = ""  # Of the current reply.
        self._cut_short = False  # The last pass ended before the script could end its turn.
        self.passes: list[tuple[Request, Completion]] = []

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        script = self.script
        prefill = request.prompt.prefill
        goes_on = prefill and prefill.endswith(self._said[-SEAM_CHARACTERS:])
        if not (goes_on and (script.unsaid or self._cut_short)):
            reply = next(self._replies, None)
            if reply is None:
                raise WebideError("The script has no reply left.")
            self._said = ""
            script.unsaid = reply if isinstance(reply, str) else reply(request)

        heard: list[str] = []

        def on_text(text: str) -> bool:
            heard.append(text)
            return listener.on_text(text)

        try:
            completion = super().generate(request, replace(listener, on_text=on_text), cancel)
        finally:
            said = "".join(heard)
            script.unsaid, self._said = script.unsaid[len(said) :], self._said + said
        self._cut_short = completion.reason in ("limit", "window", "cancelled")
        self.passes.append((request, completion))
        return completion
