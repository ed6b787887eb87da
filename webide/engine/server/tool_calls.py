"""Turns a server's structured tool calls back into text, which is all that a backend delivers."""

import json
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from webide.engine.server.dialect import Chunk, Chunks


@dataclass
class _Call:
    name: str
    index: int | None
    id: str | None
    arguments: str = ""

    def __str__(self) -> str:
        """Arguments that are broken JSON stay broken, so that the call is refused for that."""
        name, arguments = json.dumps(self.name), self.arguments.strip() or "{}"
        return f'<tool_call>\n{{"name": {name}, "arguments": {arguments}}}\n</tool_call>'


def calls_as_text(chunks: Chunks, prefill: str) -> Chunks:
    """A listener that stopped at one call would lose the next, so all come in one last piece."""
    calls: list[_Call] = []
    last, held, cut = prefill[-1:], "", None
    with closing(chunks):
        for chunk in chunks:
            for fragment in chunk.calls:
                _add(calls, fragment)
            last, cut = chunk.text[-1:] or last, cut if chunk.cut is None else chunk.cut
            if calls:
                held += chunk.text
            yield replace(chunk, text="", cut=None) if calls else chunk
    if calls and cut is not None:
        gap = "" if last in ("", "\n") else "\n"
        yield Chunk(held + gap + "\n".join(map(str, calls)), is_indivisible=True, cut=cut)


def _add(calls: list[_Call], fragment: Any) -> None:
    function, index, given = (
        fragment.get("function") or {},
        fragment.get("index"),
        fragment.get("id"),
    )
    name, arguments = function.get("name") or "", function.get("arguments") or ""
    call = next((each for each in reversed(calls) if index in (None, each.index)), None)
    # Some servers give every call the same index, and some repeat a name in every fragment.
    if not call or (name and call.name and (given != call.id if given else _is_whole(call))):
        calls.append(call := _Call(name, index, given))
    call.name = call.name or name
    is_text = isinstance(arguments, str)
    call.arguments += arguments if is_text else json.dumps(arguments, ensure_ascii=False)


def _is_whole(call: _Call) -> bool:
    try:
        json.loads(call.arguments)
    except ValueError:
        return call.index is None
    return True
