"""Tells a turn's calls from its prose, with the same result however the stream is split.

A head at the start of a line is a call, unless it is inside a code fence or a reply. The reader is
done at a head whose body is still to come, so that the calls before it can be run first.
"""

import re
from collections.abc import Generator
from dataclasses import replace
from typing import TypeVar

from webide.agent.calls import native
from webide.agent.calls.call import Call, fence_after, head_in, spelled_call
from webide.core.call_syntax import ACTION, EDIT_CLOSE, EDIT_DIVIDER, EDIT_OPEN, REPLY, REPLY_HEAD
from webide.core.edit_blocks import Markers
from webide.engine.thoughts import FORMATS
from webide.tools.registry import TOOLS
from webide.tools.syntax import Syntax

T = TypeVar("T")
Reading = Generator[None, None, T]  # It yields whenever it needs more text.

NOTHING_AFTER = "Nothing after it in that turn was run."
UNUSED_CODE = "The code after your last call is no part of it, and was neither written nor run."
NO_CALL = (
    "That turn held code but no call, so nothing was written or run. "
    "If that is still to be done, make the call, outside any code fence. Otherwise reply."
)
_MISPLACED = (
    "A call runs only at the start of a line, outside any code fence. One of yours did not."
)
_NOT_ITS_LINES = (
    "The text after the blank line was not taken as part of your call, and was not run."
)
_OWN_RESULT = f"You wrote a result yourself. Only this one is real. {NOTHING_AFTER}"
_RESULT = re.compile(r"(?:Result|Observation):|<tool_response>|\[TOOL_RESULTS\]")
_FRAME = re.compile(r"\s*</think>|(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>")
_MAY_BE_A_HEAD = re.compile(
    r"[ *#]{0,8}action[*:]|[{\[]\s*[{\"]|\s*</think>|\s*to=|<\|", re.IGNORECASE
)
_BODY_FENCE = re.compile(r"`{3,}[^`]*\n")
_INLINE_CODE = re.compile(r"`[^`]{1,120}`(?!\w)")
_LIKE_A_CALL = re.compile(rf'(?:Action: |"name": ?"|<function=|functions\.)(?:{"|".join(TOOLS)})\b')
_LONGEST_MARK = 60
_THOUGHTS = {each.opening.strip(): each.closer for each in FORMATS}
_BODY_WANTED = {
    "file": "Put the file's text in a code fence, on the lines under the call.",
    "edits": f"Under the call put these lines:\n{EDIT_OPEN}old\n{EDIT_DIVIDER}new\n{EDIT_CLOSE}",
}


def is_result(line: str) -> bool:
    """A model that goes on past its call may make up the answer to it."""
    return bool(_RESULT.match(line))


class TurnReader:
    def __init__(self, follows: bool = False) -> None:
        """`follows`: the text comes after a call of the same turn."""
        self.text = ""
        self.calls: list[Call] = []
        self.is_done = False
        self._is_busy = False  # With a thought or a call.
        self.thought = ""
        self.tail = self.notice = ""  # As a `Call`'s, for the call that this text follows.
        self._follows = follows
        self._at = self._prose_from = 0
        self._ended = self._has_code = self._has_misplaced_call = False
        self._fence = ""
        self._may_go_on = False  # Only a blank line keeps the prose out of the last call.
        self._open_at = -1  # The end of a line that cannot be its call's last.
        self._edits_from = -1  # The end of a head whose edit is to follow.
        self._reply_from: int | None = None
        self._reading = self._read()

    def feed(self, text: str) -> bool:
        self.text += text
        if self.is_done and self.calls and (last := self.calls[-1]).body is not None:
            self.calls[-1] = replace(last, body=last.body + text)
        next(self._reading, None)
        return self.is_done

    def end_turn(self) -> None:
        self._ended = True
        next(self._reading, None)
        if self.calls and self.calls[-1].body is not None:
            self.calls[-1] = replace(self.calls[-1], ends_turn=True)

    def give_up(self) -> None:
        """Ends the turn for the model. A line that it has only begun is not read."""
        self.text = self.text[: self._at]
        self.end_turn()

    @property
    def wants_more(self) -> bool:
        return self._open_at == len(self.text) and self.text.endswith("\n")

    @property
    def awaits_edit(self) -> bool:
        """Only an edit's opening line can come next."""
        return self._edits_from == len(self.text) and self.text.endswith("\n")

    @property
    def is_between_calls(self) -> bool:
        return not (self._is_busy or self.is_done or self.is_in_call)

    @property
    def is_in_call(self) -> bool:
        line = self.text[self._at :].partition("\n")[0]
        if self._fence or self._reply_from is not None:
            return False
        return bool(head_in(line)) or native.starts_json(line) or native.mark_in(line) is not None

    @property
    def all_prose(self) -> str:
        """With the line that is held back, unless that may be the start of a call."""
        line = self.text[self._at :]
        may_be_call = self.is_in_call or _MAY_BE_A_HEAD.match(line) or ACTION.startswith(line)
        return self.prose if self._is_busy or may_be_call else self.text[self._prose_from :]

    @property
    def prose(self) -> str:
        """As much of the text since the last call as is sure to be prose."""
        known = self.text[self._prose_from : self._at]
        if self._reply_from is not None:
            return known + self.text[self._reply_from :]
        line = self.text[self._at :]
        if self._is_busy or self.is_done or _MAY_BE_A_HEAD.match(line):
            return known
        mark = re.search(r"[<\[][^ ]*$|[<\[](?:\||tool_call|TOOL_CALLS|function=)", line)
        is_plain = len(line) > _LONGEST_MARK or re.match(r"[^\W_]\w* \w", line)
        return known + line[: mark.start() if mark else None] if is_plain else known

    def _read(self) -> Reading[None]:
        if not self._follows:
            yield from self._read_thought()
        while not self.is_done and (line := (yield from self._line(self._at))):
            if self._fence:
                self._take_prose(line)
            elif frame := _FRAME.match(line):
                self._skip(frame.end())
            elif head := head_in(line):
                yield from self._read_action(line, *head)
            elif native.starts_json(line) or native.mark_in(line) is not None:
                yield from self._read_native(line)
            elif (self.calls or self._follows) and is_result(line):
                self._finish(_OWN_RESULT)
            else:
                self._take_prose(line)
        if not self.is_done:
            self._finish(UNUSED_CODE * self._has_code)

    def _line(self, at: int) -> Reading[str]:
        """Empty at the end of the turn. A reply's first line is not waited for, as it is shown."""
        while (end := self.text.find("\n", at)) < 0:
            head = head_in(self.text[at : at + _LONGEST_MARK]) if at == self._at else None
            is_reply = head and head[0] == REPLY and re.match(r"\s+\S", head[1])
            if self._ended or (is_reply and not self._fence):
                return self.text[at:]
            yield
        return self.text[at : end + 1]

    def _to_the_end(self) -> Reading[None]:
        while not self._ended:
            yield

    def _take_prose(self, line: str) -> None:
        self._fence = fence_after(line, self._fence)
        if self._may_go_on and line.strip():
            last, self._may_go_on = self.calls[-1], False
            self.calls[-1] = replace(last, notice=f"{last.notice} {_NOT_ITS_LINES}".strip())
        self._has_code |= bool(self._fence) or Markers().opens(line)
        self._has_misplaced_call |= bool(_LIKE_A_CALL.search(_INLINE_CODE.sub("", line)))
        self._has_misplaced_call |= Markers().opens(line) and not self._fence
        self._at += len(line)

    def _skip(self, size: int) -> None:
        """A template's own marks, which are neither prose nor a call."""
        self.text = self.text[: self._at] + self.text[self._at + size :]

    def _read_thought(self) -> Reading[None]:
        """One that the harness did not open, as on a server that cannot turn thinking off."""
        self._is_busy = True
        while any(each.startswith(self.text.lstrip()) for each in _THOUGHTS) and not self._ended:
            yield
        if opening := next((e for e in _THOUGHTS if self.text.lstrip().startswith(e)), None):
            start, closer = self.text.index(opening) + len(opening), _THOUGHTS[opening]
            while (end := self.text.find(closer, start)) < 0 and not self._ended:
                self.thought = self.text[start : max(start, len(self.text) - len(closer))]
                yield
            self.thought = self.text[start : end if end >= 0 else None]
            self._at = self._prose_from = end + len(closer) if end >= 0 else len(self.text)
        self._is_busy = False

    def _read_action(self, line: str, name: str, argument: str) -> Reading[None]:
        self._is_busy = True
        if name == REPLY and argument.strip():
            words = line[line.lower().index(REPLY) + len(REPLY) :]
            yield from self._read_reply(
                self._at + len(line) - len(re.sub(r"^[*:`]*\s*", "", words))
            )
        elif name == REPLY:
            self._add_open(Call(REPLY, REPLY_HEAD), self._at + len(line))
        elif name in TOOLS and TOOLS[name].syntax.body:
            yield from self._read_up_to_body(line, name, argument)
        else:
            yield from self._read_lines(line, name, argument)
        self._is_busy = False

    def _read_reply(self, start: int) -> Reading[None]:
        """It has begun on the head's own line, so there is no stopping before it."""
        self._reply_from = start
        yield from self._to_the_end()
        said = self.prose
        self._prose_from, self._reply_from = self._at, None
        self._add([Call(REPLY, REPLY_HEAD, body=said)], len(self.text))
        self.is_done = True

    def _read_up_to_body(self, line: str, name: str, argument: str) -> Reading[None]:
        kind, start, head = TOOLS[name].syntax.body, self._at, line
        self._edits_from = start + len(head) if kind == "edits" and argument.strip() else -1
        while True:
            head += (line := (yield from self._line(start + len(head))))
            is_fence = bool(_BODY_FENCE.fullmatch(line))
            if not line or (line.strip() and not (is_fence and kind == "edits")):
                break
        call = spelled_call(name, head, argument)
        opens_body = is_fence if kind == "file" else Markers().opens(line)
        if opens_body and call.subject and "```" not in call.subject:
            self._add_open(call, start + len(head))
        else:
            wanted = _BODY_WANTED[kind] if call.subject else "Put the path on the call's own line."
            self._add([replace(call, fault=f"{name} was not run. {wanted}")], start + len(head))

    def _read_lines(self, line: str, name: str, text: str) -> Reading[None]:
        syntax = TOOLS[name].syntax if name in TOOLS else Syntax("", lambda text: {})
        start, head = self._at, line
        while True:
            is_open = syntax.is_open(text)
            self._open_at = start + len(head) if is_open else -1
            line = yield from self._line(start + len(head))
            is_news = head_in(line) or native.mark_in(line) == 0 or is_result(line)
            # Only what any line would leave open, such as a here-document, can quote a call.
            if not line or (is_news and not syntax.is_open(f"{text}:\n")):
                break
            if not (is_open or syntax.takes(text, line)):
                break
            head, text = head + line, text + line
        call = spelled_call(name, head, text)
        if is_open:
            call = replace(call, fault=f"{name} was not run, as it is unfinished. {syntax.advice}")
        self._add([call], start + len(head))
        self._may_go_on = syntax.takes(text, "word\n")

    def _read_native(self, line: str) -> Reading[None]:
        is_bare = native.starts_json(line)
        self._at += 0 if is_bare else native.mark_in(line) or 0
        self._is_busy = True
        yield from self._to_the_end()
        self._is_busy = False
        if is_bare and not native.is_bare_call(self.text, self._at):
            self._take_prose(line)
        else:
            self._add(*native.read_calls(self.text, self._at))

    def _add_open(self, call: Call, end: int) -> None:
        self._add([replace(call, body=self.text[end:])], end)
        self.is_done = True

    def _add(self, calls: list[Call], end: int) -> None:
        lead, notice = self.text[self._prose_from : self._at], _MISPLACED * self._has_misplaced_call
        for call in calls:
            follows = self._follows or bool(self.calls)
            self.calls.append(replace(call, lead=lead, follows=follows, notice=notice))
            lead = notice = ""
        self._at = self._prose_from = end
        self._has_code = self._has_misplaced_call = self._may_go_on = False
        if any(call.fault for call in calls):  # There is no telling where it was meant to end.
            self.calls[-1] = replace(self.calls[-1], notice=NOTHING_AFTER)
            self.is_done = True

    def _finish(self, notice: str) -> None:
        prose, self.is_done = self.text[self._prose_from : self._at], True
        notice = notice or _MISPLACED * self._has_misplaced_call
        if self.calls:
            last = self.calls[-1]
            self.calls[-1] = replace(last, tail=prose, notice=f"{last.notice} {notice}".strip())
        elif self._follows:
            self.tail, self.notice = prose, notice
        else:
            notice = NO_CALL if self._has_code else notice
            self.calls.append(Call(REPLY, "", body=prose, ends_turn=True, notice=notice))
