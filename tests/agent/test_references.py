import pytest

from tests.support.replies import edit, read, say, write
from webide.core import events
from webide.core.message import Reference

BIG = "".join(f"def rate_{n}(x):\n    return x * {n}\n" for n in range(2000))


def ask(run, request, *references):
    run.runner.send(request, references)
    return run.finish()


def test_files_lines_folders_and_evidence_come_just_before_the_request(agent):
    agent.plant("a.md", "Use ```code``` here\n")
    agent.plant("big.py", BIG)
    agent.plant("src/x.js", "")
    agent.plant("src/lib/y.js", "")
    run = agent(say("Seen."))
    lines = Reference(path="big.py", lines=(21, 22), evidence="TypeError: boom")
    ask(run, "Look", Reference(path="a.md"), lines, Reference(path="src"))
    assert run.prompts[0].endswith(
        "<user>a.md:\n````\nUse ```code``` here\n````\n\n"
        "big.py, lines 21-22 of 4000:\n```\ndef rate_10(x):\n    return x * 10\n```\n"
        "Seen there:\nTypeError: boom\n\n"
        "The folder src holds: lib/, x.js<user>Look<assistant>"
    )
    assert [card.title for card in run.cards("note")] == [
        "Showed the model a.md, big.py lines 21-22, src"
    ]


@pytest.mark.parametrize("window", [1024, 2048, 16384])
def test_a_large_file_gives_its_outline_and_the_part_that_is_asked_about(agent, window):
    agent.plant("big.py", BIG)
    agent.plant("small.txt", "all of me\n")
    run = agent(say("Seen."), window=window)
    report = ask(run, "What is rate_1234?", Reference(path="big.py"), Reference(path="small.txt"))
    assert (report.status, report.compactions) == ("done", 0)
    for piece in ("Outline of big.py: rate_0 (line 1), ", "return x * 1234\n", "all of me"):
        assert piece in run.prompts[0]
    assert run.cards("note")[-1].text.startswith("big.py: only lines ")


def test_the_user_is_told_of_each_reference_that_cannot_be_shown(agent):
    agent.plant("short.txt", "one\n")
    agent.plant("min.js", "var a=1;" * 50_000)
    (agent.root / "a.png").write_bytes(b"\x89PNG\0\0")
    paths = ["gone.txt", "../outside", "a.png", "min.js"]
    late = Reference(path="short.txt", lines=(5, 9), evidence="start " + "x " * 9000 + "end")
    run = agent(say("Seen."), window=1024)
    assert ask(run, "Look", *(Reference(path=path) for path in paths), late).status == "done"
    told = run.cards("note")[-1].text.splitlines()
    assert [line.partition(":")[0] for line in told] == [*paths, "short.txt lines 5-9"]
    assert "start x" in run.prompts[0]
    assert "x end" in run.prompts[0]


def test_fifty_references_fit_a_small_window_that_is_already_full(agent):
    for number in range(50):
        agent.plant(f"f{number}.py", f"value_{number} = 1\n" * 100)
    run = agent(say("word " * 400), say("Seen."), window=1024)
    run.ask("Talk")
    report = ask(run, "Look", *(Reference(path=f"f{number}.py") for number in range(50)))
    assert (report.status, report.compactions) == ("done", 1)
    assert "value_0 = 1" in run.prompts[-1]
    assert "f49.py: the window has no room for it." in run.logged(events.NoteAdded)[-1].text


def test_a_reference_keeps_its_text_until_a_compaction_drops_it(agent):
    agent.plant("a.txt", "first text\n" * 20)
    run = agent(say("One."), say("Two."))
    ask(run, "Look", Reference(path="a.txt"))
    earlier = run.prompts[-1]
    agent.plant("a.txt", "second text\n")
    run.ask("Again")
    assert run.prompts[-1].startswith(earlier)
    assert run.state.history.keys_in_window
    run.runner.compact()
    assert not run.state.history.keys_in_window
    assert "first text" not in run.state.history.digest


def test_a_file_that_was_attached_whole_need_not_be_read_before_it_is_replaced(agent):
    agent.plant("a.txt", "one\n")
    run = agent(write("a.txt", "two\n"), say("Done."))
    ask(run, "Change it", Reference(path="a.txt"))
    assert run.text("a.txt") == "two\n"


def test_the_model_hears_once_of_each_edit_to_a_file_that_it_knows(agent):
    agent.plant("a.txt", "one\ntwo\n")
    agent.plant("unread.txt", "x\n")
    turns = read("a.txt"), write("b.txt", "b\n"), say("Done."), say("Two."), say("Three.")
    run = agent(*turns, code_index=False)
    run.ask()
    assert not run.logged(events.ContextGiven)
    agent.plant("a.txt", "one\nTWO\n")
    agent.plant("unread.txt", "y\n")
    (agent.root / "b.txt").unlink()
    run.ask("Next")
    assert run.prompts[-1].endswith(
        "<user>Note: b.txt has been deleted or moved.\n"
        "Note: a.txt was changed since you saw it, at line 2.\nLine 2:\n-two\n+TWO"
        "<user>Next<assistant>Action: reply\n"
    )
    agent.plant("a.txt", "one\r\nTWO\r\n")
    run.ask("Last")
    assert len(run.logged(events.ContextGiven)) == 1


def test_a_large_edit_during_a_run_is_told_at_the_next_step_without_its_lines(agent):
    agent.plant("a.txt", "one\n")
    agent.plant("b.txt", "b\n")

    def while_the_user_saves(request):
        agent.plant("a.txt", "one\n" + "new line\n" * 900)
        return edit("b.txt", "b", "c")

    run = agent(read("a.txt"), while_the_user_saves, say("Done."), window=1024)
    assert run.ask().status == "done"
    assert "a.txt was changed since you saw it, at lines 2-901.<assistant>" in run.prompts[-2]


def test_a_few_files_that_do_not_fit_whole_still_give_their_best_match(agent):
    agent.plant("rates.py", "def discount():\n    return 10\n")
    agent.plant("long.py", "".join(f"value_{n} = {n}\n" for n in range(3000)))
    run = agent(say("Ten."))
    run.ask("How large is the discount?")
    assert "return 10" in run.prompts[0]
