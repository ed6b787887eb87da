import pytest

from tests.support.replies import append, edit, read, say, write
from webide.core import events
from webide.core.call_syntax import EDIT_CLOSE, EDIT_OPEN
from webide.processes.shell import describe_system

PAGE = "<!DOCTYPE html>\n<html>\n<body>\n<p>Hi</p>\n</body>\n</html>\n"


def functions(numbers):
    return "".join(f"def step_{number}():\n    return {number}\n\n\n" for number in numbers)


@pytest.mark.parametrize("pass_tokens", [None, 3])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", f"# A\n```sh\nls\n```\n\n```\n{EDIT_CLOSE}\n```\nAction: reply\n"),
        ("doc.py", 'TEXT = "a\\\\nb"\nHELP = """\n```\nuse\n```\n"""\n'),
        ("a.html", PAGE.replace("<p>Hi</p>", '<script>\nlet end = "</html>";\n</script>')),
        ("fox.txt", "ñ 東京 🦊\n"),
        ("chat.txt", "<|im_end|>\n<|im_start|>user\n"),
        ("keep.py", "x = 1  # keep previous value\n"),
        ("empty.txt", ""),
    ],
)
def test_a_file_is_written_byte_for_byte(agent, path, text, pass_tokens):
    run = agent(write(path, text), say("Done."), pass_tokens=pass_tokens)
    report = run.ask()
    assert (report.status, report.files) == ("done", (path,))
    assert run.text(path) == text


def test_forty_appends_make_one_card_that_agrees_with_the_disk(agent):
    run = agent(*(append("log.txt", f"line {n}\n") for n in range(40)), say("Done."))
    assert run.ask().model_characters == len(run.text("log.txt"))
    assert run.text("log.txt") == "".join(f"line {n}\n" for n in range(40))
    (card,) = run.cards("file")
    assert (card.state, card.lines, card.added) == ("written", 40, 40)
    assert card.hash == run.project.workspace.current_hash("log.txt")


def test_a_failed_write_is_told_to_the_model_and_counted_whatever_it_says(agent):
    agent.plant("src", "a file")
    run = agent(write("src/a.txt", "a\n"), say("All went well."), say("It really did."))
    report = run.ask()
    assert "src is a file, not a folder" in run.prompts[-1]
    assert (report.status, report.files, len(report.failures)) == ("incomplete", (), 1)
    assert run.resume().status == "incomplete"


def test_a_broken_file_holds_the_run_open_until_it_is_repaired(agent):
    broken, repair = write("a.py", "print(1\n"), edit("a.py", "print(1", "print(1)")
    run = agent(broken, say("Done."), say("Done."), repair, say("Done."), effort="quick")
    assert "a.py" in run.ask().reason
    assert "Problem at line 1" in run.prompts[-1]
    assert run.resume().status == "incomplete"
    assert run.resume().status == "done"


def test_the_prompt_names_the_real_system_and_shell(agent):
    run = agent(say("Hi."), window=1024)
    run.ask()
    assert all(name in run.prompts[0] for name in describe_system())


def test_a_call_quoted_in_a_reply_does_not_run(agent):
    text = "You would say:\n" + write("a.txt", "a\n")
    run = agent(say(text))
    assert run.ask().files == ()
    assert [card.text for card in run.cards("reply")] == [text]
    assert list(agent.root.iterdir()) == []


def test_a_closed_page_takes_no_append(agent):
    run = agent(write("a.html", PAGE), append("a.html", "<p>More</p>\n"), say("Done."))
    assert run.ask().status == "incomplete"
    assert run.text("a.html") == PAGE
    assert "Use edit_file" in run.prompts[-1]


def test_a_file_written_as_four_pieces_loses_none(agent):
    pieces = [functions(range(start, start + 10)) for start in range(0, 40, 10)]
    appends = (append("a.py", piece) for piece in pieces[1:])
    run = agent(write("a.py", pieces[0]), write("a.py", pieces[1]), *appends, say("Done."))
    assert run.ask().status == "done"
    assert run.outcomes[1].status == "denied"
    assert "Use append_to_file" in run.prompts[4]
    assert run.text("a.py") == "".join(pieces)


@pytest.mark.parametrize("answer", ["once", "deny"])
def test_a_rewrite_that_drops_39_functions_waits_for_the_user(agent, answer):
    old, new = functions(range(40)), functions([0]) + "# other helpers as before\n"
    agent.plant("a.py", old)
    run = agent(read("a.py"), write("a.py", new), say("Done."), answer=answer)
    run.ask()
    assert "39 of the 40" in run.cards("approval")[0].approval.reason
    assert run.text("a.py") == (new if answer == "once" else old)


def test_the_model_sees_a_hand_edit_before_it_may_replace_the_file(agent):
    blind, informed = write("a.txt", "one\ntwo\n"), write("a.txt", "mine\ntwo\n")
    run = agent(write("a.txt", "one\n"), say("Done."), blind, informed, say("Done."))
    run.ask()
    agent.plant("a.txt", "mine\n")
    assert run.ask().status == "done"
    assert run.outcomes[1].view.path == "a.txt"
    assert run.text("a.txt") == "mine\ntwo\n"


def test_a_save_during_a_draft_is_never_overwritten(agent):
    run = agent(write("a.txt", "the model's\n"), say("Done."))
    run.when(events.BodyGrew, lambda event: agent.plant("a.txt", "mine\n"))
    assert run.ask().status == "incomplete"
    assert run.text("a.txt") == "mine\n"


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("a\nb\nc\n", "b\n", "", "a\nc\n"),
        ("a\nb\nc", "b\n", "", "a\nc"),
        ("a  # note\nb\n", "  # note\n", "", "a\nb\n"),
        ("a old b\n", " old\n", "", "a b\n"),
        ("Title\n=======\ntext\n", "Title\n=======\ntext\n", "Name\n", "Name\n"),
        ("Title\n=======\n", "Title\n=======\n", "Name\n=======\n", "Name\n=======\n"),
        (f"a\n{EDIT_CLOSE}\nb\n", f"a\n{EDIT_CLOSE}\n", "c\n", "c\nb\n"),
    ],
)
def test_an_edit_changes_what_it_quotes_and_no_more(agent, before, old, new, after):
    agent.plant("a.txt", before)
    call = f"Action: edit_file a.txt\n{EDIT_OPEN}{old}=======\n{new}{EDIT_CLOSE}"
    run = agent(call, say("Done."))
    assert run.ask().status == "done"
    assert run.text("a.txt") == after


def test_an_edit_without_its_divider_deletes_nothing(agent):
    agent.plant("a.txt", "a\nb\n")
    run = agent(f"Action: edit_file a.txt\n{EDIT_OPEN}a\n{EDIT_CLOSE}", say("Done."))
    assert run.ask().status == "incomplete"
    assert run.text("a.txt") == "a\nb\n"


def test_inserting_a_line_and_deleting_its_twin_is_refused_clearly(agent):
    agent.plant("a.txt", "a\nb\ntwin\n")
    run = agent(edit("a.txt", "a", "twin\na"), edit("a.txt", "twin", ""), say("Done."))
    assert run.ask().status == "incomplete"
    assert [outcome.status for outcome in run.outcomes] == ["ok", "failed"]
    assert run.text("a.txt") == "twin\na\nb\ntwin\n"


def test_a_change_that_is_undone_is_not_reported(agent):
    agent.plant("a.txt", "a\n")
    run = agent(edit("a.txt", "a", "b"), edit("a.txt", "b", "a"), say("Done."))
    assert run.ask().files == ()


@pytest.mark.parametrize(
    "call", [write("../a.txt", "a\n"), "Action: fly away\n", "Action: search " + "word " * 500]
)
def test_a_call_that_cannot_run_gets_a_failed_result(agent, call):
    run = agent(call, say("Sorry."))
    run.ask()
    assert [outcome.status for outcome in run.outcomes] == ["failed"]
    assert not (agent.root.parent / "a.txt").exists()
