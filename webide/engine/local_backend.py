"""The generation loop. All of a model's passes run on one worker thread, one after another."""

import codecs
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event, Lock

from webide.core.backend import Completion, Listener, ModelInfo, Prompt, Request, StopReason
from webide.core.errors import WebideError
from webide.engine.lookup import Lookup
from webide.engine.prefix import align
from webide.engine.runtime import Runtime, Sampler

READING_STEP = 128  # Tokens between reports of progress.
QUEUE_POLL_SECONDS = 0.25


class LocalBackend:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="engine")
        self._closed = False
        self._vocabulary_lock = Lock()  # Other threads count tokens; `close` must wait for them.
        self._tokens: list[int] = []  # The last prompt and its reply.
        self._cached = 0  # How many of those the runtime has evaluated.
        self._parked: tuple[list[int], Callable[[], int]] | None = None  # While asides run.

    @property
    def info(self) -> ModelInfo:
        return self._runtime.info

    def count_text(self, text: str) -> int:
        return len(self._tokenize(self._runtime.template.plain(text)))

    def count_prompt(self, prompt: Prompt) -> int:
        return len(self._tokenize(self._runtime.template.render(prompt)))

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        with self._vocabulary_lock:
            self._require_open()
            future = self._worker.submit(
                self._run_pass, request, listener, lambda: cancel.is_set() or self._closed
            )
        # Another conversation may hold the worker, and Stop must not wait for it.
        while not future.running() and not wait([future], QUEUE_POLL_SECONDS).done:
            if cancel.is_set() and future.cancel():
                return Completion("cancelled", 0, 0, 0, 0.0)
        return future.result()

    def close(self) -> None:
        with self._vocabulary_lock:
            if self._closed:
                return
            self._closed = True
        self._worker.shutdown()
        self._runtime.close()

    def _require_open(self) -> None:
        if self._closed:
            raise WebideError("The model was unloaded.")

    def _tokenize(self, chunks: list[str]) -> list[int]:
        with self._vocabulary_lock:
            self._require_open()
            tokens = self._runtime.tokenize(chunks[0])
            for chunk in chunks[1:]:
                # SentencePiece puts a space before a text; a throwaway line takes it.
                tokens += self._runtime.tokenize("\n" + chunk)[len(self._runtime.tokenize("\n")) :]
            return tokens

    def _run_pass(
        self, request: Request, listener: Listener, stopped: Callable[[], bool]
    ) -> Completion:
        started = time.monotonic()
        self._switch_cache(request.aside)
        healed = self._load(request.prompt)
        prompt_tokens, cached_before = len(self._tokens), self._cached
        fits = prompt_tokens + bool(healed) < self.info.window
        reason: StopReason = "cancelled" if fits else "window"
        ready = fits and self._read_prompt(listener, stopped)
        evaluated = self._cached - cached_before
        if ready:
            with closing(self._runtime.sampler(request, self._tokens, healed)) as sampler:
                reason = self._write(sampler, len(healed), request.max_tokens, listener, stopped)
        return Completion(
            reason=reason,
            prompt_tokens=prompt_tokens,
            evaluated_tokens=evaluated,
            generated_tokens=len(self._tokens) - prompt_tokens,
            seconds=time.monotonic() - started,
        )

    def _switch_cache(self, aside: bool) -> None:
        if aside and not self._parked:
            self._runtime.truncate(self._cached)
            self._parked = self._tokens, self._runtime.save()
        elif self._parked and not aside:
            (self._tokens, restore), self._parked = self._parked, None
            self._cached = restore()

    def _load(self, prompt: Prompt) -> bytes:
        """Makes the prompt the current sequence. Returns the bytes that healing took off it."""
        wanted = self._tokenize(self._runtime.template.render(prompt))
        tokens, shared = align(self._tokens, wanted, self._runtime.piece)
        if len(tokens) - len(wanted) > (self.info.window - len(wanted)) // 2:
            # The model's spelling is so much longer that the room the caller measured is gone.
            tokens, shared = align(self._tokens, wanted, lambda token: b"%d," % token)
        healed = b""
        if prompt.prefill and tokens != self._tokens:
            # The prefill may end inside what is usually one token, which misleads the model.
            last = self._runtime.piece(tokens[-1])
            if last.decode(errors="ignore").encode() == last:
                healed = last
                tokens.pop()
        # The last token is always evaluated, because sampling needs its logits.
        keep = min(shared, self._cached, len(tokens) - 1)
        self._cached = self._runtime.truncate(keep)
        self._tokens = tokens
        return healed

    def _read_prompt(self, listener: Listener, stopped: Callable[[], bool]) -> bool:
        start, total = self._cached, len(self._tokens) - self._cached
        while self._cached < len(self._tokens):
            listener.on_reading(self._cached - start, total)
            step = self._tokens[self._cached : self._cached + READING_STEP]
            if stopped() or not self._runtime.read(step, stopped):
                return False
            self._cached += len(step)
        return True

    def _write(
        self,
        sampler: Sampler,
        healed: int,
        max_tokens: int,
        listener: Listener,
        stopped: Callable[[], bool],
    ) -> StopReason:
        # Bytes of an unfinished character stay in the decoder, so a seam never splits one.
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        limit = len(self._tokens) + max_tokens
        tokens = self._sample(sampler)
        while not stopped():
            token = next(tokens)
            if token is None:
                return "ended"
            text = decoder.decode(self._runtime.piece(token)[healed:])
            healed = 0
            if text and listener.on_text(text):
                return "complete"
            if len(self._tokens) >= self.info.window:
                return "window"
            if len(self._tokens) >= limit and not decoder.getstate()[0]:
                return "limit"
        return "cancelled"

    def _sample(self, sampler: Sampler) -> Iterator[int | None]:
        """Every token is sampled. A right guess only means that its logits are there already."""
        lookup = Lookup(self._tokens)
        row, guesses = -1, list[int]()
        while (token := sampler.next_token(row)) is not None:
            self._tokens.append(token)
            yield token
            if guesses and guesses.pop(0) == token:
                row += 1
            else:
                self._runtime.truncate(self._cached)
                room = self.info.window - len(self._tokens)
                row, guesses = 0, lookup.guess()[:room] if self._runtime.can_speculate else []
                self._runtime.advance([token, *guesses])
            self._cached += 1
        yield None
