"""Has a capable model start a turn, and listens until there is something to act on."""

import re
from dataclasses import replace

from webide.agent import modes
from webide.agent.calls.call import OUT_OF_ROOM, Call
from webide.agent.calls.turn_reader import TurnReader
from webide.agent.grammar import calls_grammar
from webide.agent.mcp_tools import offered
from webide.agent.run import Doing, Run, Unfinishable
from webide.agent.streaming import Turn, reply_too_long
from webide.context.continuation import Unfinished
from webide.core import events
from webide.core.backend import Prompt, StopReason
from webide.core.call_syntax import ACTION, EDIT_OPEN
from webide.core.errors import WebideError
from webide.tools.registry import TOOLS

# A grammar cannot be taken up again in another pass, so what it covers must fit one.
MAX_HEAD_TOKENS = 800
TOKENS_TO_TELL = 16  # A call from a reply, however short replies are set to be.
CHOOSING = Doing("thinking", "Choosing the next step")


def listen(run: Run, prompt: Prompt) -> list[Call]:
    """The turn's calls, up to the first whose body is still to come. Prose alone is a reply."""
    requests = [ask.text for ask in run.history.requests]
    turn = Turn(prompt, requests, CHOOSING, temperature=0.0, grammar=_grammar(run))
    reader, screen = TurnReader(), _Screen(run)
    try:
        is_cut = _run_passes(run, turn, reader, screen)
    except WebideError:
        if not reader.calls:
            screen.keep_as_reply(reader.all_prose)
        raise
    if not reader.is_done:
        reader.end_turn()
    first, *others = reader.calls
    screen.show(reader.thought, first.lead + (first.body or "") * (first.is_whole_reply))
    calls = [replace(first, is_shown=True), *others]
    if is_cut:
        calls[-1] = replace(calls[-1], fault=OUT_OF_ROOM)
    return calls


def _grammar(run: Run) -> str | None:
    if not (run.backend.info.has_grammars and run.policy.call_form == "action"):
        return None
    tools = [TOOLS[name] for name in run.policy.tools if name in TOOLS]
    allowed = [tool for tool in tools if tool.read_only or not modes.is_planning(run)]
    return calls_grammar(allowed, bool(run.paths), offered(run))


def _run_passes(run: Run, turn: Turn, reader: TurnReader, screen: "_Screen") -> bool:
    """Says whether a head was cut off."""
    pieces, settings = 0, run.settings
    opens_edits = run.policy.edits_need_care and not run.backend.info.has_grammars

    def is_too_long() -> bool:
        most = max(settings.reply_tokens, TOKENS_TO_TELL)
        return pieces >= most and not (reader.is_done or reader.is_in_call)

    def on_text(text: str) -> bool:
        nonlocal pieces
        pieces += 1
        reader.feed(text)
        if opens_edits and reader.awaits_edit:
            reader.feed(EDIT_OPEN)  # The next pass starts from it, as a grammar would have it.
        screen.show(reader.thought, "" if reader.calls else reader.prose)
        return reader.is_done or is_too_long()

    # A native call holds its file, so it has a file's budget.
    limit = run.generated_tokens + max(settings.file_tokens, settings.reply_tokens)
    reason: StopReason = "complete"
    while not reader.is_done:
        if (left := limit - run.generated_tokens) <= 0:
            raise Unfinishable("The call's budget is spent. Raise WEBIDE_FILE_TOKENS.")
        has_grammar, size = bool(turn.grammar), len(reader.text)
        left = min(left, MAX_HEAD_TOKENS) if has_grammar else left
        reason = turn.run_pass(run, on_text, lambda: Unfinished("", reader.text), reason, left)
        turn.grammar = None
        if is_too_long():
            raise reply_too_long(run)
        if reason not in ("limit", "window"):
            if not (has_grammar and reader.wants_more):
                break
        elif has_grammar and reader.is_in_call and re.fullmatch(f"{ACTION}.*", reader.text):
            return True
        elif len(reader.text) == size:
            raise Unfinishable("The window has no room left for the turn. Raise --context.")
    return False


class _Screen:
    """Shows a turn's thought and first prose as they come, before that is known to be a reply."""

    def __init__(self, run: Run) -> None:
        self.prose = self._thought = ""
        self._run = run

    def show(self, thought: str, prose: str) -> None:
        if thought.strip() and len(thought) > len(self._thought):
            if not self._thought:
                self._run.commit(events.ThoughtStarted())
            self._run.commit(events.ThoughtGrew(text=thought[len(self._thought) :]))
            self._thought = thought
        if prose.strip() and len(prose) > len(self.prose):
            if not self.prose:
                self._run.commit(events.ProseStarted())
            self._run.commit(events.ProseGrew(text=prose[len(self.prose) :]))
            self.prose = prose

    def keep_as_reply(self, prose: str) -> None:
        self.show("", prose)
        if self.prose:
            self._run.commit(events.ReplyStarted(head=""))
            self._run.commit(events.ReplyGrew(text=self.prose, is_shown=True))
