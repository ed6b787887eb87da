"""A model in this process. Any thread may ask; all of the computing is done on one worker."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import takewhile
from operator import eq
from pathlib import Path
from threading import Event, Lock

from webide.core.backend import Completion, Listener, ModelInfo, Prompt, Request
from webide.core.errors import WebideError
from webide.engine.lookup import Odds
from webide.engine.passes import Pass
from webide.engine.runtime import Runtime
from webide.engine.scheduler import Job, Scheduler

QUEUE_POLL_SECONDS = 0.25


class LocalBackend:
    def __init__(self, runtime: Runtime, cache_file: Path | None = None) -> None:
        """The conversation's cache is read from `cache_file`, and written there on closing."""
        self._runtime = runtime
        self._scheduler = Scheduler(runtime, cache_file)
        self._odds = Odds(runtime.batch_costs)
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="engine")
        self._closed = False
        self._vocabulary_lock = Lock()  # Other threads count tokens; `close` must wait for them.
        self._worker.submit(self._scheduler.fetch_cache)

    @property
    def info(self) -> ModelInfo:
        return self._runtime.info

    def count_text(self, text: str) -> int:
        return len(self._tokenize(self._runtime.template.plain(text)))

    def count_prompt(self, prompt: Prompt) -> int:
        return len(self._tokenize(self._runtime.template.render(prompt)))

    def generate(self, request: Request, listener: Listener, cancel: Event) -> Completion:
        result = self._submit(request, listener, cancel).result
        # Another conversation may hold the model, and Stop must not wait for it.
        while not result.running() and not wait([result], QUEUE_POLL_SECONDS).done:
            if cancel.is_set() and result.cancel():
                return Completion("cancelled", 0, 0, 0, 0.0)
            listener.on_reading(0, 0)  # Waiting for another pass is not silence.
        return result.result()

    def warm(self, prompt: Prompt) -> None:
        self._submit(Request(prompt, 0, background=True), Listener(lambda text: True), Event())

    def close(self) -> None:
        with self._vocabulary_lock:
            if self._closed:
                return
            self._closed = True
        self._worker.shutdown()
        try:
            self._scheduler.store_cache()
        finally:
            self._runtime.close()

    def _submit(self, request: Request, listener: Listener, cancel: Event) -> Job:
        def stopped() -> bool:
            gives_way = request.background and self._scheduler.is_wanted
            return gives_way or self._closed or cancel.is_set()

        prompt = request.prompt
        wanted = self._tokenize(self._runtime.template.render(prompt))
        reviewed: list[int] = []
        if request.review:  # As one text, since a token may span the end of the prefill.
            whole = replace(prompt, prefill=prompt.prefill + request.review)
            tokens = self._tokenize(self._runtime.template.render(whole))
            shared = sum(1 for _ in takewhile(bool, map(eq, wanted, tokens)))
            wanted, reviewed = tokens[:shared], tokens[shared:]
        turn = 0 if self._runtime.can_rewind else self.count_text(prompt.thought + prompt.prefill)
        tokens_of_pass = wanted, turn, reviewed
        job = Job(Pass(self._runtime, self._odds, request, tokens_of_pass, listener, stopped))
        with self._vocabulary_lock:
            self._require_open()
            self._scheduler.add(job)
            self._worker.submit(self._scheduler.drain)
        return job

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
