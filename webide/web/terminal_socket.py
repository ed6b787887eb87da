"""One browser's view of one terminal: keys and sizes in, output out.

The browser reports each piece that it has drawn, and only a few are ever on their way. So a flood
cannot fill a tab's memory, and Ctrl-C shows at once.
"""

import json
from contextlib import suppress
from threading import Event, Semaphore, Thread
from typing import Annotated, Literal

import simple_websocket
from pydantic import Field, TypeAdapter, ValidationError

from webide.core.errors import WebideError
from webide.core.record import Record
from webide.processes.terminals import Terminal
from webide.web.failures import describe
from webide.web.listener import hang_up

MAX_INPUT_CHARACTERS = 16_384  # The browser splits a longer paste.
PIECES_IN_FLIGHT = 4

Size = Annotated[int, Field(ge=1, le=2_000)]


class Input(Record):
    type: Literal["input"]
    text: Annotated[str, Field(max_length=MAX_INPUT_CHARACTERS)]


class Resize(Record):
    type: Literal["resize"]
    rows: Size
    columns: Size


class Drawn(Record):
    type: Literal["drawn"]


_MESSAGE: TypeAdapter[Input | Resize | Drawn] = TypeAdapter(
    Annotated[Input | Resize | Drawn, Field(discriminator="type")]
)


class TerminalSocket:
    def __init__(self, socket: simple_websocket.Server, terminal: Terminal) -> None:
        self._socket = socket
        self._terminal = terminal
        self._room = Semaphore(PIECES_IN_FLIGHT)
        self._gone = Event()

    def serve(self) -> None:
        """Returns when the connection has ended, or the shell has."""
        sender = Thread(target=self._send, name="terminal-socket", daemon=True)
        sender.start()
        try:
            while (message := self._socket.receive()) is not None:
                self._handle(_MESSAGE.validate_json(message))
        except simple_websocket.ConnectionClosed:
            self._socket.thread.join(1)  # It may still be answering the client's close frame.
        except (ValidationError, WebideError) as error:
            self._stop_sending()
            sender.join(1)
            if not sender.is_alive():  # Only one thread may send at a time.
                self._socket.close(1008, describe(error).message)
        finally:
            self._stop_sending()
            hang_up(self._socket.sock)

    def _handle(self, message: Input | Resize | Drawn) -> None:
        match message:
            case Input(text=text):
                self._terminal.type(text)
            case Resize(rows=rows, columns=columns):
                self._terminal.resize(rows, columns)
            case Drawn():
                self._room.release()

    def _stop_sending(self) -> None:
        self._terminal.stop_reading(self._gone)
        self._room.release()

    def _send(self) -> None:
        start = 0
        with suppress(simple_websocket.ConnectionClosed, OSError):
            while self._room.acquire() and (piece := self._terminal.read(start, self._gone)):
                self._socket.send(json.dumps({"text": piece.text, "replay": piece.replay}))
                start = piece.end
        if not self._gone.is_set():
            hang_up(self._socket.sock)
            self._socket.event.set()
