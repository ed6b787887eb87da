"""The whole loop over HTTP, on a server that has no grammars and closes every turn."""

import json
from contextlib import closing
from threading import Event

from tests.engine.pretend_servers import CHAT, ROUTES, events, pretend
from webide.core.setup import ServerChoice
from webide.engine.server import open_server
from webide.settings import Settings

FILES = {"a.py": 'MARK = "</tool_call>"\n', "b ñ.txt": "one\n\ttwo\n"}


def test_a_servers_structured_calls_all_run(agent):
    calls = [
        {"name": "write_file", "arguments": json.dumps({"path": path, "content": text})}
        for path, text in FILES.items()
    ]
    deltas = [{"tool_calls": [{"index": n, "function": call}]} for n, call in enumerate(calls)]
    turns = [events({"content": "I will write both."}, *deltas, finish="tool_calls")]
    reply = events(*({"content": word} for word in ("Action: reply\n", "Both ", "are there.")))
    with pretend(routes := dict(ROUTES["OpenAI-compatible server"])) as (url, _):
        backend = open_server(ServerChoice(url=url), Settings(), Event())
        routes[CHAT] = lambda body: turns.pop() if turns else reply
        with closing(backend):
            report = agent(backend=backend).ask("Write two files.")
    assert report.status == "done"
    assert {path: (agent.root / path).read_text(encoding="utf-8") for path in FILES} == FILES
