"""Any calls, in any form and cut into tokens anywhere, run exactly. Damaged ones are refused."""

import json
import random
import re
from dataclasses import replace

import pytest

from tests.support.forms import NATIVE
from webide.core import events
from webide.core.backend import Completion, ModelInfo
from webide.core.outcome import Outcome
from webide.tools.registry import TOOLS

TURNS = 120
NAMES = (
    "a",
    "to do",
    "[id]/page",
    "é 東京",
    "it's",
    'a "b"',
    "$x; (y)",
    "-n",
    "a|b",
    "{c}#",
    "a\\n",
)
SUFFIXES = (".py", ".md", ".txt", ".js", "")
LINES = (
    *("x = 1", "", "\tindented  ", "é 🦊", '"""', '{"name": "search", "parameters": {}}', "a\\nb"),
    *("```", "```sh", "````", "<<<<<<< OLD", "=======", ">>>>>>> NEW", "</tool_call>", "<think>"),
    *("Action: run_command touch quoted", "Action: reply", "Result: fine", "[TOOL_CALLS]", "}"),
)
PROSE = ("", "", "\n", "First a < b.\n", "It goes like this:\n```\nAction: search quoted\n```\n")


class Babbler:
    """Says one turn in random pieces, going on from any prefill, and after that only replies."""

    info = ModelInfo("babbler", 10**6, 30 * 10**9, has_grammars=False)

    def start(self, turn, rng):
        self.unsaid, self.rng, self.prompts = turn, rng, []

    def generate(self, request, listener, cancel):
        if self.prompts and not request.prompt.prefill:
            self.unsaid = "That is all."
        self.prompts.append(request.prompt)
        reason, count = "ended", 0
        while self.unsaid and reason == "ended":
            size = self.rng.choice((1, 2, 3, 5, 9, 40, 300))
            piece, self.unsaid, count = self.unsaid[:size], self.unsaid[size:], count + 1
            if listener.on_text(piece):
                reason = "complete"
            elif piece.strip() and self.rng.random() < 0.02:
                reason = "limit"
        return Completion(reason, 0, 0, count, 0.0)

    def count_text(self, text):
        return len(text) // 4

    def count_prompt(self, prompt):
        return 0

    def close(self):
        pass


@pytest.fixture
def play(agent, monkeypatch):
    """Gives the calls that reached a tool, and the run. The tools only take note."""
    ran, model = [], Babbler()
    for name, tool in TOOLS.items():

        def note(arguments, context, name=name):
            ran.append((name, arguments))
            return Outcome(status="ok", summary="Noted.")

        monkeypatch.setitem(TOOLS, name, replace(tool, run=note, approval=lambda *_: None))
    run = agent(backend=model)

    def play(turn, rng):
        ran.clear()
        run.events.clear()
        run.runner = run.project.new_conversation()
        run.state = run.runner.state
        run.runner.conversation.follow(run.events.append)
        model.start(turn, rng)
        run.ask()
        return list(ran), run

    return play


def text_of(rng):
    return "".join(f"{line}\n" for line in rng.choices(LINES, k=rng.randrange(6)))


def any_call(rng, number):
    """Its tool, its arguments, and its text in the `Action:` form."""
    path = f"{number}/{rng.choice(NAMES)}{rng.choice(SUFFIXES)}"
    spelled = rng.choice([path, *(q + path + q for q in "`\"'" if q not in path)])
    text = text_of(rng)
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`{3,}", text))])
    match rng.choice(["write_file", "append_to_file", "edit_file", "run_command", "read_file"]):
        case "read_file":
            return "read_file", {"path": path, "start_line": 2}, f" {spelled} start_line 2"
        case "run_command":
            command = f"cat > a <<'END{number}' &&\n{text}END{number}\n  echo \"it's\nok\""
            fenced = f"\n{fence}sh\n{command}\n{fence}"
            return "run_command", {"command": command}, rng.choice([f" {command}\n", fenced])
        case "edit_file":
            return "edit_file", *any_edit(rng, path, spelled)
        case tool:
            language = rng.choice(["", "python"])
            return (
                tool,
                {"path": path, "content": text},
                f" {spelled}\n{fence}{language}\n{text}{fence}",
            )


def any_edit(rng, path, spelled):
    edits = [
        {"old": f"{text_of(rng)}old", "new": f"{text_of(rng)}new"}
        for _ in range(rng.choice((1, 3)))
    ]
    size = 10 if re.search("[<=>]{7}", str(edits)) else 7
    old, new = rng.choice([("OLD", "NEW"), ("SEARCH", "REPLACE")])
    blocks = (
        f"{'<' * size} {old}\n{each['old']}\n{'=' * size}\n{each['new']}\n{'>' * size} {new}"
        for each in edits
    )
    return {"path": path, **edits[0], "more": edits[1:]}, f" {spelled}\n" + "\n".join(blocks)


def any_turn(rng):
    """The calls that are meant, and each one's text with the prose before it."""
    meant, texts = [], []
    for number in range(rng.randrange(1, 5)):
        tool, arguments, text = any_call(rng, number)
        meant.append((tool, TOOLS[tool].arguments(**arguments)))
        native = rng.choice(NATIVE)(tool, arguments)
        texts.append(rng.choice([f"Action: {tool}{text}", native]) + "\n")
    return meant, texts


def test_exactly_the_calls_that_were_written_run(play):
    for seed in range(TURNS):
        rng = random.Random(seed)
        meant, texts = any_turn(rng)
        opening = rng.choice(["", "<think>\n\n</think>\n\n", PROSE[-1]])
        turn = opening + "".join(rng.choice(PROSE[:-1]) + text for text in texts)
        ran, run = play(turn.removesuffix(rng.choice(["", "\n"])), rng)
        assert ran == meant, (seed, turn, run.outcomes)
        assert run.state.last_run.status == "done", (seed, run.state.last_run)


def damaged(rng, text):
    """Cut short, or with a line or a character lost, doubled or replaced."""
    units = text.splitlines(keepends=True) if rng.random() < 0.5 else list(text)
    at = rng.randrange(len(units))
    middle = rng.choice(["", units[at] * 2, rng.choice('"`}<\n ')])
    return "".join(units[:at]) + rng.choice(["\n", middle + "".join(units[at + 1 :])])


def strings_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [each for item in value for each in strings_in(item)]
    return [value] if isinstance(value, str) else []


def is_written_in(turn, text):
    """As it stands, or with JSON's escapes, which one form applies twice."""
    turn = turn + turn.replace("//", "/")  # A path is normalised.
    return any(text in spelled for spelled in (turn, unescaped(turn), unescaped(unescaped(turn))))


def unescaped(text):
    escapes = r'(?:\\u[0-9a-f]{4}|\\["\\/bfnrt])+'
    return re.sub(escapes, lambda found: json.loads(f'"{found[0]}"'), text)


def test_with_a_call_damaged_nothing_else_runs_and_the_model_is_told_what_did_not(play):
    told_of = 0
    for seed in range(TURNS):
        rng = random.Random(seed)
        meant, texts = any_turn(rng)
        at = rng.randrange(len(texts))
        texts[at] = damaged(rng, texts[at])
        ran, run = play(turn := "".join(texts), rng)
        # A call that has lost its head leaves fences, which may belong to the file before it.
        is_in_doubt = any("which fence closes it" in each.summary for each in run.outcomes)
        assert ran[:at] == meant[:at] or (is_in_doubt and ran == meant[: at - 1]), (seed, turn)
        for _, arguments in ran:
            strings = strings_in(arguments.model_dump())
            assert all(is_written_in(turn, each) for each in strings), (seed, turn, arguments)
        failed = [each.summary for each in run.outcomes if each.status != "ok"]
        notices = [each.text for each in run.logged(events.ContextGiven) if each.source == "calls"]
        is_lost = any(call not in ran for call in meant[at + 1 :])
        has_head = re.match(rf"Action: {meant[at][0]}\s|<tool_call>|\[TOOL_CALLS\]", texts[at])
        if is_lost or (has_head and len(ran) == at):
            assert failed or notices, (seed, turn, ran)
            told_of += 1
    assert told_of > TURNS // 3
