"""JSON-RPC with one process, framed as the Language Server Protocol frames it."""

import json
import subprocess
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO, Any

from webide.core.errors import WebideError
from webide.processes.process_tree import ProcessTree

Listener = Callable[[str, Any], Any]  # Of a method and its parameters. It answers a request.


class NoAnswer(WebideError):
    """The server is missing, has ended, is too slow, or refused the request."""


class TooSlow(NoAnswer):
    """Asking again later may work."""


class Connection:
    def __init__(
        self, command: Sequence[str], root: Path, environment: Mapping[str, str], listener: Listener
    ) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                cwd=root,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            raise NoAnswer(f"{command[0]} could not be started: {error.strerror}.") from error
        self.processes = ProcessTree(self._process.pid)
        self.ended = Event()
        self._listener = listener
        self._ids = count(1)
        self._waiting: dict[int, Future[Any]] = {}
        # A server that has stopped reading must not block whoever asks.
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        Thread(target=self._read, args=[self._process.stdout], daemon=True).start()
        Thread(target=self._write, args=[self._process.stdin], daemon=True).start()

    def request(self, method: str, params: Any, seconds: float) -> Any:
        id = next(self._ids)
        answer = self._waiting[id] = Future()
        try:
            if self.ended.is_set():
                raise NoAnswer("The language server has ended.")
            self._send(id=id, method=method, params=params)
            return answer.result(seconds)
        except TimeoutError:
            self.notify("$/cancelRequest", {"id": id})
            raise TooSlow("The language server did not answer in time.") from None
        finally:
            self._waiting.pop(id, None)

    def notify(self, method: str, params: Any) -> None:
        self._send(method=method, params=params)

    def close(self) -> None:
        self.processes.end()
        self.ended.wait(1)

    def _send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._outbox.put(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while frame := self._outbox.get():
                pipe.write(frame)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        # Whatever does not speak the protocol is ended, like a server that crashed.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError), pipe:
            length = 0
            while line := pipe.readline():
                if line.lower().startswith(b"content-length:"):
                    length = int(line.partition(b":")[2])
                elif not line.strip():
                    self._receive(json.loads(pipe.read(length)))
        self.ended.set()
        self._outbox.put(None)
        for id in list(self._waiting):
            if answer := self._waiting.pop(id, None):
                answer.set_exception(NoAnswer("The language server has ended."))
        self.processes.end()
        self._process.wait()

    def _receive(self, message: dict[str, Any]) -> None:
        if "method" in message:
            result = self._listener(message["method"], message.get("params"))
            if "id" in message:
                self._send(id=message["id"], result=result)
        elif answer := self._waiting.pop(message["id"], None):
            if error := message.get("error"):
                answer.set_exception(NoAnswer(str(error.get("message")).partition("\n")[0]))
            else:
                answer.set_result(message.get("result"))
