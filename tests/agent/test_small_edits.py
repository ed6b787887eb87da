"""A small model that edits in the conversation is held to the syntax, and to a budget."""

from dataclasses import replace

from tests.support.replies import edit, say

LINES = "".join(f"line {number}\n" for number in range(40))
SMALL = {"parameters": 10**9, "window": 4096}


def test_after_a_misquote_it_can_only_quote_the_lines_nearby(agent):
    agent.plant("a.txt", LINES)
    replies = edit("a.txt", "line: 30", "end"), edit("a.txt", "line 30", "end"), say("Done.")
    run = agent(*replies, **SMALL)
    generate, grammars = run.backend.generate, []

    def noting(request, *others):
        grammars.append(request.grammar or "")
        return generate(request, *others)

    run.backend.generate = noting
    assert (run.ask().status, run.text("a.txt")) == ("done", LINES.replace("line 30", "end"))
    free, held = (each for each in grammars if "block ::=" in each)
    assert "line 30" not in free and "line 30" in held and "line 12" not in held


def test_an_edit_that_does_not_end_is_refused_and_the_run_goes_on(agent):
    agent.plant("a.txt", LINES)
    run = agent(edit("a.txt", "line 30", "again\n" * 500), part_tokens=300, **SMALL)
    run.ask()
    assert "too long" in run.outcomes[0].summary and run.text("a.txt") == LINES


def test_an_edit_that_would_break_the_files_syntax_is_refused(agent):
    agent.plant("a.py", "SIZES = (1, 2)\n")
    replies = edit("a.py", "2)", "3"), edit("a.py", "2)", "3)"), say("Done.")
    run = agent(*replies, **SMALL)
    assert (run.ask().status, run.text("a.py")) == ("done", "SIZES = (1, 3)\n")
    assert "would break it" in run.outcomes[0].summary


def test_an_edit_that_writes_fewer_lines_than_it_replaces_must_be_meant(agent):
    agent.plant("a.txt", "tea\ncake\nbun\n")
    replies = [edit("a.txt", "cake\nbun", "soup")] * 2
    run = agent(*replies, say("Done."), **SMALL)
    assert (run.ask().status, run.text("a.txt")) == ("done", "tea\nsoup\n")
    assert [each.status for each in run.outcomes] == ["failed", "ok"]
    assert "would also delete 2 lines" in run.outcomes[0].summary


def test_five_failed_writes_in_a_row_end_the_run(agent):
    agent.plant("a.txt", "one\n")
    misses = [edit("a.txt", f"absent {n}", "x") for n in range(9)]
    run = agent(*misses[:4], edit("a.txt", "one", "two"), *misses[4:])
    report = run.ask()
    assert (report.status, len(run.outcomes)) == ("incomplete", 10)
    assert report.reason.startswith("5 writes in a row failed.")


def test_without_grammars_its_edit_is_opened_for_it(agent):
    agent.plant("a.txt", "one\n")
    head, _, body = edit("a.txt", "one", "two").partition("<<<<<<< OLD\n")
    run = agent(f"{head}```\ntwo\n```", body, say("Done."), **SMALL)
    run.backend.script.info = replace(run.backend.info, has_grammars=False)
    assert (run.ask().status, run.text("a.txt")) == ("done", "two\n")
    assert run.backend.passes[1][0].prompt.prefill == f"{head}<<<<<<< OLD\n"
