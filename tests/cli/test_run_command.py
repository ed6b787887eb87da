import json
import signal
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.support.agent import Script
from tests.support.checking import ask_to_check
from tests.support.replies import call, command, read, say, write
from webide import wiring
from webide.cli import main
from webide.cli import run as run_module
from webide.core.outcome import Approval
from webide.engine.fixed_source import FixedSource
from webide.processes import sandbox

FIELDS = {
    *("type", "status", "files", "continuations", "parts", "compactions", "model_characters"),
    *("prompt_tokens_evaluated", "generated_tokens", "peak_window_tokens", "seconds"),
}


@pytest.fixture
def webide_run(agent, monkeypatch):
    real = wiring.open_project
    monkeypatch.setenv("WEBIDE_HOME", str(agent.home))

    def webide_run(replies, *arguments, input=None):
        source = FixedSource(backend := Script(replies))
        monkeypatch.setattr(wiring, "open_project", lambda *given: real(*given, source))
        options = ["--dir", str(agent.root), "--strategy", "stream"]
        result = CliRunner().invoke(main, ["run", *arguments, *options], input=input)
        result.asked = [m.content for r, _ in backend.passes[-1:] for m in r.prompt.messages]
        return result

    return webide_run


def test_json_prints_an_event_a_line_and_ends_with_the_figures(webide_run):
    result = webide_run([write("a.txt", "ñ 🦊\n"), say("Done.")], "Make it.", "--json")
    first, *_, last = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, first["type"], last["type"]) == (0, "run_started", "run_finished")
    assert last.keys() >= FIELDS
    assert (last["status"], last["files"], last["model_characters"]) == ("done", ["a.txt"], 4)
    assert last["peak_window_tokens"] > last["generated_tokens"] > 0


@pytest.mark.parametrize(
    ("replies", "status"), [([write("../a", "a\n"), say("Done.")], "incomplete"), ([], "failed")]
)
def test_any_ending_but_done_exits_with_1(webide_run, replies, status):
    result = webide_run(replies, "Go.")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[-1].startswith(f"[{status}: 0 changed")


def test_only_continue_extends_the_last_conversation(webide_run):
    webide_run([say("One.")], "First.")
    assert "First." not in webide_run([say("Two.")], "Second.").asked
    asked = webide_run([say("Three.")], "Third.", "--continue").asked
    assert ("First." in asked, "Second." in asked) == (False, True)


def test_a_dash_reads_the_prompt_however_it_was_saved(webide_run):
    assert (
        "crème\nbrûlée" in webide_run([say("Yes.")], "-", input="\ufeffcrème\r\nbrûlée\r\n").asked
    )
    empty = webide_run([], "-", input=" \n")
    assert (empty.exit_code, "empty" in empty.stderr) == (1, True)


@pytest.mark.parametrize("yes", [False, True])
def test_without_a_terminal_commands_need_yes(webide_run, agent, yes):
    result = webide_run([command("echo x > ran.txt"), say("Done.")], "Go.", *["--yes"] * yes)
    assert ((agent.root / "ran.txt").exists(), result.exit_code) == (yes, int(not yes))
    assert ("--yes" in result.stderr) != yes


@pytest.mark.parametrize("kind", ["bubblewrap", None])
def test_yes_trusts_the_folder_for_one_run_and_without_it_the_run_is_still_done(
    webide_run, agent, monkeypatch, kind
):
    agent.plant("a.py", "x = 1\n")
    monkeypatch.setattr(sandbox, "kind", lambda: kind)
    answers = ask_to_check(monkeypatch)
    results = [webide_run([], "Go.", *flags) for flags in ([], ["--yes"], [])]
    assert ([each.exit_code for each in results], answers) == ([0, 0, 0], [False, True, False])
    assert "trusts the folder" in results[0].stderr


@pytest.mark.parametrize("kind", ["secret", "server", "tool", "overwrite", "edit"])
def test_yes_grants_nothing_but_running_things_in_the_folder(kind):
    assert run_module._decide(Approval(kind=kind, subject="a"), yes=True) == "deny"


def test_yes_never_approves_a_held_overwrite(webide_run, agent):
    old = "".join(f"def step_{number}():\n    pass\n" for number in range(40))
    agent.plant("a.py", old)
    result = webide_run([read("a.py"), write("a.py", "x = 1\n"), say("Done.")], "Go.", "--yes")
    assert (result.exit_code, (agent.root / "a.py").read_text()) == (1, old)


@pytest.mark.parametrize(
    ("typed", "heard"),
    [(None, "Nobody answered"), ("\n", "Nobody answered"), ("b\n", ": JSON"), ("CSV\n", ": CSV")],
)
def test_the_agents_question_is_asked_only_on_a_terminal(webide_run, monkeypatch, typed, heard):
    terminal = SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: bool(typed)), exit=sys.exit)
    monkeypatch.setattr(run_module, "sys", terminal)
    result = webide_run([call("ask_user Store? | SQL | JSON"), say("Done.")], "Go.", input=typed)
    assert result.exit_code == 0 and heard in result.asked[-1]
    assert ("b: JSON" in result.stderr) == bool(typed)


def test_ctrl_c_at_a_question_stops_the_run(webide_run, monkeypatch):
    handler = signal.getsignal(signal.SIGINT)
    monkeypatch.setattr(run_module, "_decide", lambda *_: signal.raise_signal(signal.SIGINT))
    result = webide_run([command("echo hi")], "Go.", "--json")
    assert (result.exit_code, json.loads(result.stdout.splitlines()[-1])["status"]) == (
        1,
        "stopped",
    )
    assert signal.getsignal(signal.SIGINT) is handler


def test_the_models_text_cannot_drive_the_terminal(webide_run):
    assert "\\x1b[2Jhi" in webide_run([say("\x1b[2Jhi")], "Go.").stdout
