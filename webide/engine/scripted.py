"""A model that says what it was given to say, behind the real loop, cache and window limit."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from threading import Event

from webide.core.backend import Completion, Listener, ModelInfo, Request
from webide.core.errors import WebideError
from webide.engine.chat_template import CHATML, ChatTemplate
from webide.engine.local_backend import LocalBackend

Reply = str | Callable[[Request], str]

CONTROL_TOKENS = ("<|im_start|>", "<|im_end|>")
SEAM_CHARACTERS = 12
# About the size of real tokens. Anything outside ASCII is one byte a token.
TOKEN = re.compile(rb"<\|im_(?:start|end)\|>| ?\w{1,8}|\s{1,8}|</|```|.", re.DOTALL)


class ScriptedRuntime:
    def __init__(self, info: ModelInfo, seconds_per_token: float, seconds_per_read: float) -> None:
        self.info = info
        self.template = ChatTemplate(CHATML, CONTROL_TOKENS)
        self.can_speculate = not seconds_per_token  # A paced script keeps its pace.
        self.unsaid = ""
        self._seconds_per_token = seconds_per_token
        self._seconds_per_read = seconds_per_read
        self._pieces = [b"\xff" + token.encode() for token in CONTROL_TOKENS]
        self._ids = {token.encode(): number for number, token in enumerate(CONTROL_TOKENS)}
        self._length = 0

    def _id(self, piece: bytes) -> int:
        if piece not in self._ids:
            self._ids[piece] = len(self._pieces)
            self._pieces.append(piece)
        return self._ids[piece]

    def tokenize(self, text: str) -> list[int]:
        return [self._id(piece) for piece in TOKEN.findall(text.encode())]

    def piece(self, token: int) -> bytes:
        return self._pieces[token]

    def read(self, tokens: Sequence[int], interrupted: Callable[[], bool]) -> bool:
        for _ in tokens:
            if interrupted():
                return False
            self._add(1, self._seconds_per_read)
        return True

    def advance(self, tokens: Sequence[int]) -> None:
        self._add(len(tokens), self._seconds_per_token)

    def _add(self, count: int, seconds: float) -> None:
        if seconds:
            time.sleep(seconds)
        self._length += count
        if self._length > self.info.window:
            raise WebideError("The scripted model's window overflowed.")

    def save(self) -> Callable[[], int]:
        length = self._length

        def restore() -> int:
            self._length = length
            return length

        return restore

    def truncate(self, length: int) -> int:
        self._length = min(self._length, length)
        return self._length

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
    ) -> None:
        info = ModelInfo("scripted", window, parameters)
        self._script = ScriptedRuntime(info, seconds_per_token, seconds_per_read)
        super().__init__(self._script)
        self._replies = iter(replies)
        self._said = ""  # Of the current reply.
        self._cut_short = False  # The last pass ended before the script could end its turn.
        self.passes: list[tuple[Request, Completion]] = []

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        script = self._script
        prefill = request.prompt.prefill
        goes_on = prefill and prefill.endswith(self._said[-SEAM_CHARACTERS:])
        if not (goes_on and (script.unsaid or self._cut_short)):
            reply = next(self._replies, None)
            if reply is None:
                raise WebideError("The script has no reply left.")
            self._said = ""
            script.unsaid = reply if isinstance(reply, str) else reply(request)

        def on_text(text: str) -> bool:
            script.unsaid, self._said = script.unsaid[len(text) :], self._said + text
            return listener.on_text(text)

        completion = super().generate(request, replace(listener, on_text=on_text), cancel)
        self._cut_short = completion.reason in ("limit", "window", "cancelled")
        self.passes.append((request, completion))
        return completion
