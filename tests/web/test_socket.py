import json
import socket
import struct
import threading

import pytest
from websockets import ConnectionClosed

from webide.core.commands import SendMessage
from webide.core.notices import Progress
from webide.web import channel


def open_raw(server):
    """A client that reads only when the test says so."""
    host = server.origin.removeprefix("http://")
    raw = socket.create_connection(("127.0.0.1", int(host.split(":")[1])), timeout=10)
    raw.sendall(
        f"GET /ws HTTP/1.1\r\nHost: {host}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
        f"Sec-WebSocket-Protocol: webide, {server.token}\r\n\r\n".encode()
    )
    return raw


def test_commands_reach_the_project_and_the_token_is_not_echoed(connect, stand_in):
    client = connect()
    assert client.subprotocol == "webide"
    text = "ñ 東京 🦊" * 50_000
    client.send(json.dumps({"type": "send_message", "text": text}))
    assert stand_in.commands.get(timeout=10) == SendMessage(text=text)
    client.close()
    assert stand_in.closed.get(timeout=10) == stand_in.senders.get_nowait()


def test_notices_from_many_threads_arrive_whole_and_in_order(connect, stand_in):
    client = connect()
    send = stand_in.senders.get(timeout=10)

    def publish(name):
        for count in range(50):
            send(Progress(text=name * 20_000, context_tokens=count))

    for name in "abc":
        threading.Thread(target=publish, args=(name,)).start()
    notices = [json.loads(client.recv(10)) for _ in range(150)]
    for name in "abc":
        counts = [n["context_tokens"] for n in notices if n["text"] == name * 20_000]
        assert counts == list(range(50))


@pytest.mark.parametrize(
    ("message", "command"),
    [("{", ""), (b"\xff", ""), ('{"type": "dance"}', ""), ('{"type": "stop_job"}', "stop_job")],
)
def test_a_malformed_command_fails_and_the_socket_lives_on(connect, stand_in, message, command):
    client = connect()
    client.send(message)
    failure = json.loads(client.recv(10))
    assert (failure["type"], failure["command"]) == ("command_failed", command)
    client.send('{"type": "stop_run"}')
    assert stand_in.commands.get(timeout=10).type == "stop_run"


def test_silence_brings_a_heartbeat(connect, monkeypatch):
    monkeypatch.setattr(channel, "HEARTBEAT_SECONDS", 0.05)
    assert json.loads(connect().recv(10)) == {"type": "heartbeat"}


def test_a_stalled_client_is_dropped_and_holds_nobody_up(server, connect, stand_in):
    with open_raw(server):
        stalled = stand_in.senders.get(timeout=10)
        healthy, send = connect(), stand_in.senders.get(timeout=10)
        notice = Progress(text="x" * 100_000)
        for _ in range(2 * channel.MAX_QUEUED_NOTICES):
            stalled(notice)
        assert stand_in.closed.get(timeout=10) == stalled
    send(Progress(text="still here"))
    assert json.loads(healthy.recv(10))["text"] == "still here"


def test_nothing_follows_the_close_frame(server, stand_in):
    with open_raw(server) as raw, raw.makefile("rb") as stream:
        stand_in.senders.get(timeout=10)
        normal_closure = struct.pack("!H", 1000)
        raw.sendall(b"\x88\x82\0\0\0\0" + normal_closure)
        assert stream.read().partition(b"\r\n\r\n")[2] == b"\x88\x02" + normal_closure


def test_an_oversized_message_ends_the_connection(connect, stand_in, monkeypatch):
    monkeypatch.setitem(channel.SOCKET_OPTIONS, "max_message_size", 100)
    monkeypatch.setattr(channel, "HEARTBEAT_SECONDS", 0.05)
    connect().send(json.dumps({"type": "send_message", "text": "x" * 200}))
    assert stand_in.closed.get(timeout=10)
    assert stand_in.commands.empty()


def test_closing_the_server_ends_its_sockets(server, connect, stand_in):
    client = connect()
    send = stand_in.senders.get(timeout=10)
    server.close()
    assert stand_in.closed.get_nowait() == send
    with pytest.raises(ConnectionClosed):
        client.recv(10)
