import pytest

from tests.support.replies import command, edit, say, todos, write

REASON = "It greets in English whatever it is asked."


def chat(name="chat", **fields):
    return {"name": name, "turns": "hi", "expect": {"reply_contains": "hello"}} | fields


def test_a_line_for_each_case_names_what_failed_and_what_was_measured(evals):
    expected_to_fail = {"reply_contains": "hola", "xfail": {"script*": REASON}}
    cases = [chat("a"), chat("b"), chat("c", expect=expected_to_fail)]
    ran = evals.run(cases, [say("Hello"), say("Bye \x1b[2J"), say("Hello")])
    assert "FAILED  b (seed 1, window 2048" in ran.output
    assert "failed: reply_contains: hello -> Bye \\x1b[2J" in ran.output
    assert ran.output.endswith("\n1 passed, 1 failed, 1 xfailed\n")
    assert ran.exit_code == 1


def test_an_unexpected_pass_is_reported_and_a_mark_for_another_model_does_nothing(evals):
    mine = {"reply_contains": "hello", "xfail": {"scripted": REASON}}
    other = {"reply_contains": "hola", "xfail": {"smollm2-135m": REASON}}
    ran = evals.run([chat("a", expect=mine), chat("b", expect=other)], [say("Hello")] * 2)
    assert "unexpectedly passed: reply_contains: hello" in ran.output
    assert ran.output.endswith("1 passed, 1 failed, 0 xfailed\n")


def test_the_model_is_loaded_once_for_each_window(evals):
    cases = [chat("a", window=1024), chat("b"), chat("c", window=1024), chat("other")]
    ran = evals.run(cases, [say("Hello")] * 6, "--seeds", "4,5", "--only", "?")
    assert [settings.context for settings in evals.loads] == [1024, 2048]
    assert [(r.case, r.seed) for r in evals.results()] == [(c, s) for c in "abc" for s in (4, 5)]
    assert ran.exit_code == 0


def test_flags_override_the_fixture(evals):
    flags = ("--context", "4096", "--seed", "9", "--strategy", "stream", "--plain")
    evals.run([chat(window=1024, strategy="parts", seeds=[1, 2])], [say("Hello")], *flags)
    (result,) = evals.results()
    assert (result.window, result.seed, result.strategy) == (4096, 9, "stream")
    assert result.plain and not evals.loads[0].extend_window


def test_a_finished_case_is_not_run_again(evals):
    evals.run([chat("a")], [say("Hello")])
    ran = evals.run([chat("a"), chat("b")], [say("Hello")])
    assert ran.output.count("stored") == 1
    assert ran.output.endswith("2 passed, 0 failed, 0 xfailed\n")


@pytest.mark.parametrize("change", ["turn", "assertion", "model", "flag", "cut short"])
def test_a_change_runs_the_case_again(evals, change):
    evals.run([chat()], [say("Hello")])
    fields = {"turn": {"turns": "hey"}, "assertion": {"expect": {"reply_contains": "hell"}}}
    evals.stamp = "another file" if change == "model" else ""
    if change == "cut short":
        next(evals.out.glob("cases/*/result.json")).write_text('{"version": 1, "ke')
    flags = ["--plain"] if change == "flag" else []
    assert evals.run([chat(**fields.get(change, {}))], [say("Bye")], *flags).exit_code == 1


def test_a_first_action_case_stops_there_and_never_runs_a_command(evals):
    right = {"tool": "run_command", "subject": "^echo"}
    cases = [
        chat("command", expect={"first_action": ["search", right]}),
        chat("subject", expect={"first_action": right}),
        chat("write", expect={"first_action": "reply"}),
    ]
    replies = [command("echo 1 > ran.txt"), command("dir"), write("a.txt", "word\n" * 500)]
    ran = evals.run(cases, replies, "--yes")
    assert [result.verdict for result in evals.results()] == ["passed", "failed", "failed"]
    assert "first_action: reply -> write_file a.txt" in ran.output
    assert all(result.turns[0].report.generated_tokens < 30 for result in evals.results())
    assert not list(evals.out.glob("cases/*/files/*"))


@pytest.mark.parametrize(("flags", "exit_code"), [((), 1), (("--yes",), 0)])
def test_commands_run_only_when_approved(evals, flags, exit_code):
    replies = [command("echo 1 > ran.txt"), say("Done")]
    assert evals.run([chat(expect={"exists": "ran.txt"})], replies, *flags).exit_code == exit_code


def test_a_hand_edit_comes_between_turns_and_the_files_are_kept(evals):
    case = chat(
        files={"a.txt": "one\r\ntwo\r\n"},
        turns=["hi", {"edit": "a.txt", "old": "one", "new": "mine"}, "change two"],
        expect=[{"status": "done"}, {"file": "a.txt", "only_replaced": {"old": "two", "new": "2"}}],
    )
    assert evals.run([case], [say("Hi"), edit("a.txt", "two", "2"), say("Done")]).exit_code == 0
    assert next(evals.out.glob("cases/*/files/a.txt")).read_bytes() == b"mine\r\n2\r\n"


def test_a_hand_edit_that_cannot_be_made_fails_the_case(evals):
    case = chat(turns=["hi", {"edit": "a.txt", "old": "x", "new": "y"}, "again"])
    assert "failed: every turn was played -> turn 2" in evals.run([case], [say("Hello")]).output


def test_a_protected_file_that_was_written_fails_even_when_put_back(evals):
    case = chat(files={"a.txt": "one\n"}, expect={"unchanged": "a.txt"})
    ran = evals.run([case], [edit("a.txt", "one", "two"), edit("a.txt", "two", "one"), say("Ok")])
    assert "a.txt was written" in ran.output
    assert ran.exit_code == 1


def test_figures_of_the_run_are_held_to_their_bounds(evals):
    expect = [
        {"min_model_characters": 4},
        {"min_model_characters": 5},
        {"min_todos": 1},
        {"min_todos": 2},
        {"not_before_first_write": "read_file"},
        {"not_before_first_write": "write_todos"},
        {"status": "done"},
        {"status": "failed"},
    ]
    replies = [todos("a.txt"), write("a.txt", "abc\n"), todos("[x] a.txt"), say("Done")]
    evals.run([chat(expect=expect)], replies)
    assert [check.verdict for check in evals.results()[0].assertions] == ["passed", "failed"] * 4


def test_real_seams_are_counted(evals):
    text = "".join(f"line {n} of the file\n" for n in range(500))
    expect = [{key: n} for key in ("clean_seams", "min_parts_or_continuations") for n in (3, 99)]
    case = chat(window=1024, strategy="stream", expect=expect)
    evals.run([case], [write("a.txt", text), say("Done")])
    assert [check.verdict for check in evals.results()[0].assertions] == ["passed", "failed"] * 2


def test_the_report_embeds_screenshots_and_keeps_text_as_text(evals):
    replies = [
        write("a.html", "<!doctype html><html><body><h1>Hi</h1></body></html>\n"),
        say("Hello <script>alert(1)</script>"),
    ]
    evals.run([chat(turns="<img src=x>")], replies)
    report = (evals.out / "report.html").read_text(encoding="utf-8")
    assert report.count('src="data:image/png;base64,iVBOR') == 2
    assert "<script" not in report and "<img src=x" not in report
    assert "Hello &lt;script&gt;" in report and "peak window tokens" in report


@pytest.mark.parametrize(
    ("flags", "message"),
    [(("--only", "nope"), "No case is called nope"), (("--seeds", "1,x"), "x")],
)
def test_a_bad_flag_is_refused_before_the_model_loads(evals, flags, message):
    ran = evals.run([chat()], [], *flags)
    assert message in ran.output and ran.exit_code and not evals.loads
