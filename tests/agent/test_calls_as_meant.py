"""A capable model's turn is run as it was meant, or refused with a reason that it is told."""

import json
import sys
from dataclasses import replace

import pytest

from tests.support.agent import Script
from tests.support.forms import NATIVE
from tests.support.replies import call, command, edit, read, say, write
from webide.core.call_syntax import hermes_call
from webide.engine.profiled import ProfiledBackend
from webide.models.profiles import Profile

posix = pytest.mark.skipif(sys.platform == "win32", reason="It uses a POSIX shell.")
CONFLICT = "<<<<<<< HEAD\nx = 1 \n=======\nx = 2\n>>>>>>> theirs\n"


@pytest.fixture
def play(agent):
    """Runs the turns on a model with no grammar, which then replies."""

    def play(*turns, **options):
        run = agent(*turns, say("Ok."), answer="once", new=True, **options)
        run.backend.script.info = replace(run.backend.info, has_grammars=False)
        run.report = run.ask()
        run.statuses = [each.status for each in run.outcomes]
        return run

    return play


def block(old, new, opening="<<<<<<< OLD", closing=">>>>>>> NEW"):
    return f"{opening}\n{old}\n=======\n{new}\n{closing}\n"


def edit_of(*blocks):
    return "Action: edit_file a.txt\n" + "".join(blocks)


def files(root):
    return {each.name: each.read_text() for each in root.iterdir() if each.is_file()}


@pytest.mark.parametrize(
    ("before", "shown"),
    [
        ("I will write it now.\n", {"reply": ["I will write it now.\n", "Ok."]}),
        ("\n", {}),
        ("<think>\n\n</think>\n\n", {}),
        ("<think>\nAction: read_file x\n</think>", {"thought": ["\nAction: read_file x\n"]}),
    ],
)
def test_what_stands_before_a_call_does_not_keep_it_from_running(play, before, shown):
    run = play(before + write("a.txt", "a\n") + "\nThat should do it.")
    assert (run.report.status, run.report.reply, run.statuses) == ("done", "Ok.", ["ok"])
    assert files(run.root) == {"a.txt": "a\n"}
    for kind, texts in ({"reply": ["Ok."], "thought": []} | shown).items():
        assert [card.text for card in run.cards(kind)] == texts


@pytest.mark.parametrize("form", NATIVE)
def test_native_calls_run(play, form):
    text = 'a "b"\n```\n</tool_call>\n'
    writing = form("write_file", {"path": "a.txt", "content": text})
    editing = form("edit_file", {"path": "a.txt", "old": '"b"', "new": "c"})
    run = play(f"Here goes.\n{writing}\n{editing}")
    assert (run.report.status, run.report.model_characters) == ("done", len(text) - 2)
    assert files(run.root) == {"a.txt": text.replace('"b"', "c")}
    assert f"<assistant>Here goes.\n{writing}\n<user>Result: Wrote" in run.prompts[-1]


@pytest.mark.parametrize(
    "turn",
    [
        '<tool_call>\n{"name": "write_file", "arguments": {"content": "a\n</tool_call>',
        '<tool_call>{"name": "list_directory", "arguments": {}}, "path": "a"}</tool_call>',
        'Sure.<tool_call>\n{"name": "create", "arguments": {}}\n</tool_call>',
        '{"name": "write_file", "parameters": {"file": "a", "content": "\\ud800"}}',
        "<tool_call>read_file\n<arg_key>path</arg_key>",
        "Action: write_file a.txt\nno fence\n",
        "Action: readFile a.txt",
        "Action: run_command cat > a <<EOF\nno end\n",
        "Action: run_command touch a\nThis makes `a`.",
    ],
)
def test_a_call_that_cannot_be_read_is_refused_and_the_run_is_not_done(play, turn):
    run = play(turn)
    assert (run.report.status, run.statuses, files(run.root)) == ("incomplete", ["failed"], {})
    assert f"Result: {run.outcomes[0].summary}" in run.prompts[-1]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Ada", "age": 36}',
        "Models write `<tool_call>{...}` or [TOOL_CALLS] to call a tool.",
        "**Action:** Restart the server.\nAction: Wait a minute.",
    ],
)
def test_prose_that_looks_a_little_like_a_call_is_the_reply(play, text):
    run = play(text)
    assert (run.report.status, run.report.reply, run.statuses) == ("done", text, [])
    assert [card.text for card in run.cards("reply")] == [text]


@pytest.mark.parametrize("turn", ["Here:\n```\nAction: run_command touch a\n```", block("a", "b")])
def test_code_with_no_call_is_pointed_out_once(play, turn):
    run = play(turn, turn)
    assert (run.report.status, run.report.reply, run.statuses) == ("done", turn, [])
    assert run.prompts[-1].count("nothing was written") == 1


@pytest.mark.parametrize(
    ("start", "status"), [("", "done"), ('"path": "a",', "done"), ('"path": "b",', "incomplete")]
)
def test_a_broken_write_is_made_good_only_by_writing_its_file(play, start, status):
    broken = f'<tool_call>{{"name": "write_file", "arguments": {{{start} "content'
    report = play(broken, write("a", "a\n")).report
    assert (report.status, bool(report.failures)) == (status, status != "done")


@pytest.mark.parametrize(
    ("refused", "then", "status"),
    [
        ("Action: edit_file ./a.txt\nno block\n", edit("./a.txt", "a a", "b"), "done"),
        (edit("/home/me/app/a.txt", "a a", "b"), edit("a.txt", "a a", "b"), "done"),
        (edit("a.txt", "a", "b"), call("replace_in_files a b"), "done"),
        (edit("sub/a.txt", "a a", "b"), edit("a.txt", "a a", "b"), "incomplete"),
    ],
)
def test_a_refused_edit_is_made_good_in_any_spelling(play, agent, refused, then, status):
    agent.plant("a.txt", "a a\n")
    assert play(refused, then).report.status == status


@posix
def test_what_follows_a_command_and_a_blank_line_is_not_dropped_in_silence(play):
    run = play(command("touch a\n\ntouch b"))
    assert files(run.root) == {"a": ""} and "was not run" in run.prompts[-1]


def test_a_run_whose_tests_may_not_run_is_still_done(agent):
    agent.plant("test_a.py", "def test_a():\n    pass\n")
    run = agent(write("a.txt", "a\n"), call("run_tests"), say("Not tested."))
    run.runner.may_run_checks = lambda: False
    assert (run.ask().status, run.outcomes[-1].status) == ("done", "denied")


def test_a_call_in_the_middle_of_a_line_is_pointed_out(play):
    run = play("Let me look. Action: list_directory .")
    assert (run.report.reply, run.statuses) == ("Ok.", [])
    assert "only at the start of a line" in run.prompts[-1]


def test_a_model_that_says_nothing_is_not_done(play):
    run = play("<think></think>", "\n")
    assert run.report.status == "incomplete" and "turn was empty" in run.prompts[-1]


def test_a_reply_on_one_line_is_kept(play):
    run = play("Action: reply The answer is 4.")
    assert [card.text for card in run.cards("reply")] == [run.report.reply] == ["The answer is 4."]


def test_a_reply_in_prose_is_checked_and_one_that_is_stopped_stays(play, agent):
    run = play(write("a.py", "print(1\n"), "All done.", edit("a.py", "(1", "(1)"), "Mended.")
    assert (run.report.status, run.report.reply) == ("done", "Mended.")
    run = agent("Use a <b> tag", say("Hi."), new=True)
    run.stop_after("<")
    assert run.ask().status == "stopped"
    assert [card.text for card in run.cards("reply")] == ["Use a <"]
    assert run.ask("Hello").status == "done" and "<assistant>Use a <<user>" in run.prompts[-1]


@pytest.mark.parametrize("has_grammars", [True, False])
def test_every_call_of_a_turn_runs(agent, has_grammars):
    calls = write("a.txt", "a\n"), write("b.md", "b\n"), edit("a.txt", "a", "c"), read("b.md")
    run = agent("\n".join([*calls, "Now then.", read("a.txt"), say("All five.")]), pass_tokens=3)
    run.backend.script.info = replace(run.backend.info, has_grammars=has_grammars)
    assert (run.ask().reply, [each.status for each in run.outcomes]) == ("All five.", ["ok"] * 5)
    assert files(run.root) == {"a.txt": "c\n", "b.md": "b\n"}


def test_after_a_call_fails_the_model_is_told_which_did_not_run(play):
    run = play("\n".join([edit("a.txt", "a", "b"), command("touch c"), write("d.txt", "d\n")]))
    assert (run.report.status, files(run.root)) == ("incomplete", {})
    assert "run_command touch c was not run" in run.prompts[-1]
    assert "write_file d.txt was not run" in run.prompts[-1]


def test_a_result_that_the_model_makes_up_ends_its_turn(play):
    run = play("Action: list_directory .\nResult: a.txt\nAction: run_command touch a")
    assert (run.statuses, files(run.root)) == (["ok"], {})
    assert "Nothing after it in that turn was run" in run.prompts[-1]


def test_the_results_of_one_turn_share_the_window(play, agent):
    for name in "abc":
        agent.plant(name, f"{name} starts\n" + "line of text\n" * 2_000)
    run = play("\n".join(map(read, "abc")), window=2048)
    shown = [each for each in run.outcomes if each.view]
    assert shown and all(each.for_model in run.prompts[-1] for each in shown)


@pytest.mark.parametrize("reads", ["", hermes_call("read_file", {"path": "a.txt"})])
def test_a_native_call_cannot_replace_a_file_that_the_model_has_not_seen(play, agent, reads):
    agent.plant("a.txt", "mine\n")
    run = play(reads + hermes_call("write_file", {"path": "a.txt", "content": "blind\n"}))
    assert (run.report.status, run.text("a.txt")) == ("incomplete", "mine\n")
    assert "write_file a.txt was not run" in run.prompts[-1]


def test_a_draft_that_is_stopped_in_a_later_call_resumes_with_both(agent):
    run = agent(write("a.txt", "a\n") + "\n" + write("b.txt", "one two\n"), say("Ok."))
    run.stop_after("one")
    assert (run.ask().status, run.resume().status) == ("stopped", "done")
    assert files(run.root) == {"a.txt": "a\n", "b.txt": "one two\n"}


SEARCH, REPLACE = "<<<<<<< SEARCH", ">>>>>>> REPLACE"


@pytest.mark.parametrize(
    ("before", "turn", "after"),
    [
        ("a\nb\nc\n", edit_of(block("a", "1"), "\n", block("c", "3")), "1\nb\n3\n"),
        ("a\n", edit_of(block("a", "1", closing=REPLACE)), "1\n"),
        ("a\n", edit_of("```\n", block("a", "1", SEARCH, REPLACE), "```\nDone."), "1\n"),
        ("a\n", edit_of(block("a", "1", "------- SEARCH", "+++++++ REPLACE")), "1\n"),
        (CONFLICT, edit_of(block(CONFLICT.replace("1 ", "1").strip(), "x = 2")), "x = 2\n"),
        (
            "a\n",
            edit_of(f"{'<' * 10} OLD\na\n{'=' * 10}\na\n=======\n{'>' * 10} NEW"),
            "a\n=======\n",
        ),
        # These are refused.
        ("a\nb\n", edit_of(block("a", "1"), block("absent", "2")), None),
        ("a\n", edit_of(block("a", "1\n=======")), None),
        ("a\nb\n", edit_of(block("a", "1", closing=""), block("b", "2")), None),
        ("a\nb\n", edit_of(block("a", "1"), "b\n=======\n2\n>>>>>>> NEW"), None),
        ("a\nb\n", edit_of(block("a", "1"), "other.txt\n", block("b", "2")), None),
        (CONFLICT, edit_of(block(CONFLICT.replace("x = 2", "x = 3").strip(), "x = 2")), None),
        (CONFLICT, edit_of(f"{SEARCH}\n{CONFLICT}{REPLACE}"), None),
    ],
)
def test_an_edit_is_applied_whole_or_refused_whole(play, agent, before, turn, after):
    agent.plant("a.txt", before)
    run = play(turn)
    assert run.text("a.txt") == (after or before)
    assert (run.report.status, *run.statuses) == (
        ("done", "ok") if after else ("incomplete", "failed")
    )


@posix
@pytest.mark.parametrize(
    ("spelled", "text"),
    [
        (" {}\n\nThat lists them.", "cat > list.txt <<'EOF'\none\nAction: two\nEOF"),
        (
            "\n```sh\n{}\n```\nThat lists them.",
            "echo one > list.txt\n\necho Action: two >> list.txt",
        ),
    ],
)
def test_a_command_of_several_lines_is_shown_approved_and_run_whole(play, spelled, text):
    run = play("Action: run_command" + spelled.format(text))
    assert run.cards("tool")[0].subject == run.cards("approval")[0].approval.subject == text
    assert run.text("list.txt") == "one\nAction: two\n"


@posix
def test_a_command_goes_on_past_the_line_that_a_grammar_allows(agent):
    run = agent(command("cat > a <<EOF\n"), "a\nEOF", say("Ok."), answer="once")
    assert (run.ask().status, run.text("a")) == ("done", "a\n")
    assert [bool(request.grammar) for request, _ in run.backend.passes[:2]] == [True, False]


@pytest.mark.parametrize(
    "head",
    [
        *(f"Action: write_file {each}" for each in ("`to do.txt`", '"to do.txt"', "'to do.txt'")),
        *("Action: `write_file to do.txt`", "**Action:** write_file to do.txt\n"),
    ],
)
def test_quotes_are_no_part_of_a_path(play, head):
    run = play(f"{head}\n```\na\n```", read('"to do.txt" start_line 1'))
    assert (files(run.root), run.statuses) == ({"to do.txt": "a\n"}, ["ok", "ok"])


@pytest.mark.parametrize(
    "chatter",
    [
        "I hope that helps!",
        "\nRun it with:\n\n```\nnpm start\n```\nEnjoy!",
        "Run it:\n```sh\nnpm start\n```\n",
    ],
)
def test_chatter_after_a_readme_is_not_saved(play, chatter):
    text = "# App\n\nInstall it:\n\n```\nnpm ci\n```\n\nThat is all.\n"
    run = play(f"{write('README.md', text)}\n{chatter}")
    assert (run.report.status, run.text("README.md")) == ("done", text)
    assert ("neither written nor run" in run.prompts[-1]) == ("```" in chatter)


@pytest.mark.parametrize("between", ["volumes:\n  data:\n", "npm ci\n\n", "\nRun it like this.\n"])
def test_a_file_whose_end_is_in_doubt_is_neither_cut_short_nor_saved_with_chatter(play, between):
    run = play(write("README.md", f"## Usage\n```\n{between}```\nMore.\n"))
    assert (run.report.status, files(run.root)) == ("incomplete", {})
    assert "more backticks" in run.outcomes[0].summary


def test_a_call_that_may_be_a_quote_in_a_file_is_neither_run_nor_saved(play):
    text = "Like this:\n```\nAction: run_command touch a\n```\nThe end.\n"
    run = play(write("a.md", text), f"Action: write_file a.md\n````\n{text}````")
    assert (run.statuses, files(run.root)) == (["failed", "ok"], {"a.md": text})
    assert "more backticks" in run.outcomes[0].summary


@posix
def test_a_repeat_counts_only_if_nothing_has_changed(play, agent):
    agent.plant("a.txt", "a\n")
    rounds = [(read("a.txt"), command(f"echo {n} > b.txt"), command("false")) for n in range(3)]
    run = play(*(turn for each in rounds for turn in each))
    assert (run.report.status, len(run.outcomes)) == ("done", 9)
    assert "same result" not in run.prompts[-1]


def test_a_model_that_repeats_itself_is_told_and_not_made_to_reply(agent):
    agent.plant("a.txt", "a\n")
    run = agent(*[read("a.txt")] * 3)
    assert run.ask().status == "incomplete"
    assert "same result" in run.prompts[-1] and "read_file" in run.backend.passes[-1][0].grammar


def test_a_profile_can_have_the_model_taught_native_calls(agent):
    agent.plant("a.txt", "a\n")
    edits = {"path": "a.txt", "old": "a", "new": "b", "more": [{"old": "b", "new": "c"}]}
    script = Script([hermes_call("edit_file", edits), "It now says c."])
    run = agent(backend=ProfiledBackend(script, Profile(calls="hermes")))
    assert (run.ask().status, run.text("a.txt")) == ("done", "c\n")
    assert not any(request.grammar for request, _ in script.passes)
    system, *later = (each.content for each in script.passes[-1][0].prompt.messages)
    listed = system.partition("<tools>\n")[2].partition("</tools>")[0].splitlines()
    assert json.loads(listed[0])["parameters"]["required"] == ["path", "content"]
    assert "Action:" not in "".join([system, *later])
