import pytest

from tests.support.replies import choose, fenced, say
from webide.agent.streaming import ONE_PARAGRAPH
from webide.core import events

PAGE = "<h1>Hi</h1>\n<p>Mine</p>\n"


def test_a_new_file_is_written_in_a_prompt_of_its_own(guided):
    run = guided(choose("write_file", "a.py"), fenced("print('marker')\n"), say("Done."))
    report = run.ask("Make a.py")
    assert (report.status, report.files, report.model_characters) == ("done", ("a.py",), 16)
    assert run.text("a.py") == "print('marker')\n"
    assert "marker" not in run.prompts[-1]


def test_the_conversation_is_not_read_again_after_a_file_was_written(guided):
    run = guided(choose("write_file", "a.py"), fenced("x = 1\n"), say("Done."))
    run.ask("Make a.py")
    after_the_file = run.logged(events.PassFinished)[2]
    assert after_the_file.prompt_tokens > 300
    assert after_the_file.evaluated_tokens < 40


def test_an_edit_starts_from_the_file_on_disk_and_keeps_its_bytes(agent, guided):
    agent.plant("a.html", "<h1>Hi</h1>\r\n<p>Mine</p>")
    run = guided(choose("edit_file", "a.html"), fenced(PAGE.replace("Hi", "Yo")), say("Done."))
    assert run.ask("Say Yo").status == "done"
    assert "<p>Mine</p>" in run.prompts[1]
    assert run.text("a.html") == "<h1>Yo</h1>\r\n<p>Mine</p>"


def test_a_file_that_does_not_parse_is_written_again_with_the_fault_in_its_prompt(guided):
    run = guided(choose("write_file", "a.py"), fenced("x = (\n"), fenced("x = 1\n"), say("Done."))
    assert run.ask().status == "done"
    assert "SyntaxError" in run.prompts[2]
    assert "x = (" in run.cards("note")[0].text
    assert run.text("a.py") == "x = 1\n"


def test_an_edit_that_only_ever_breaks_the_file_leaves_it_alone(agent, guided):
    agent.plant("a.py", "x = 1\n")
    run = guided(choose("edit_file", "a.py"), *[fenced("x = (\n")] * 3, say("All went well."))
    report = run.ask()
    assert (report.status, report.files, len(report.failures)) == ("incomplete", (), 1)
    assert run.text("a.py") == "x = 1\n"


def test_a_save_during_a_rewrite_survives_and_the_change_is_made_on_top_of_it(agent, guided):
    agent.plant("a.txt", "one\ntwo\n")

    def while_the_user_saves(request):
        agent.plant("a.txt", "mine\ntwo\n")
        return fenced("ONE\ntwo\n")

    edit = choose("edit_file", "a.txt")
    run = guided(edit, while_the_user_saves, edit, fenced("mine\nTWO\n"), say("Done."))
    assert run.ask().status == "done"
    assert [outcome.status for outcome in run.outcomes] == ["failed", "ok"]
    assert "mine\ntwo" in run.prompts[3]
    assert run.text("a.txt") == "mine\nTWO\n"


def test_the_user_is_shown_their_own_lines_when_a_change_replaces_them(agent, guided):
    run = guided(
        *(choose("write_file", "a.txt"), fenced("one\n"), say("Done.")),
        *(choose("edit_file", "a.txt"), " edit", fenced("two\n"), fenced("two\n"), say("Done.")),
    )
    run.ask()
    agent.plant("a.txt", "one\nmine\n")
    run.ask("Change it")
    assert "Do not drop this line: mine" in run.prompts[-3]
    assert run.cards("note")[-1].text == "mine"


def test_one_value_changes_in_a_file_ten_times_the_window(agent, guided):
    lines = [f"limit_of_queue_{number} = {number}\n" for number in range(3000)]
    agent.plant("big.py", "".join(lines))
    lines[1500] = "limit_of_queue_1500 = 7\n"
    excerpt = fenced("".join(lines[1498:1505]))
    run = guided(
        choose("edit_file", "big.py"), " edit", "limit", excerpt, say("Done."), window=1024
    )
    assert run.ask("Set limit_of_queue_1500 to 7").status == "done"
    assert run.text("big.py") == "".join(lines)


def test_a_file_gets_one_change_for_each_request(guided):
    write = choose("write_file", "a.txt")
    run = guided(write, fenced("one\n"), write, say("Done."))
    assert run.ask().status == "done"
    assert len(run.outcomes) == 1


def test_a_rewrite_that_runs_away_is_cut_short_and_tried_again(agent, guided):
    agent.plant("a.txt", "one\n")
    replies = ["more\n" * 500, fenced("two\n")]
    run = guided(choose("edit_file", "a.txt"), *replies, say("Done."), part_tokens=150)
    report = run.ask()
    assert (report.status, run.text("a.txt")) == ("done", "two\n")
    assert report.generated_tokens < 100


@pytest.mark.parametrize("piece", ["def twice(x):\n    return {}\n", "print('once more again')\n"])
def test_a_new_file_that_goes_round_in_circles_is_cut_short_and_tried_again(guided, piece):
    endless = "".join(map(piece.format, range(400)))
    run = guided(choose("write_file", "a.py"), endless, fenced("x = 1\n"), say("Done."))
    report = run.ask()
    assert (report.status, run.text("a.py")) == ("done", "x = 1\n")
    assert report.generated_tokens < 500


def test_markdown_that_ends_without_its_outer_fence_is_whole(guided):
    text = "# Use\n\n```bash\nmake\n```\n\nThat is all."
    run = guided(choose("write_file", "a.md"), text, say("Done."))
    assert (run.ask().status, run.text("a.md")) == ("done", f"{text}\n")


def test_the_reply_after_a_write_is_one_paragraph_and_an_answer_is_free(guided):
    answer = say(""), " question", "Because."
    run = guided(choose("write_file", "a.txt"), fenced("Hi\n"), say("Done."), *answer)
    run.ask()
    assert run.backend.passes[-1][0].grammar == ONE_PARAGRAPH
    run.ask("Why?")
    assert run.backend.passes[-1][0].grammar is None


def test_repeats_that_the_model_insists_on_are_kept(guided):
    rows = "0,0,0,0,0,0,0,0,0\n" * 60
    run = guided(choose("write_file", "a.csv"), *[fenced(rows)] * 3, say("Done."))
    assert (run.ask().status, run.text("a.csv")) == ("done", rows)


@pytest.mark.parametrize(("aim", "written"), [(" change", "src/a.txt"), (" create", "a.txt")])
def test_a_bare_name_means_the_file_in_its_folder_unless_a_new_one_is_wanted(
    agent, guided, aim, written
):
    agent.plant("src/a.txt", "one\n")
    run = guided(choose("write_file", "a.txt"), aim, fenced("two\n"), say("Done."))
    report = run.ask("Put two in a.txt")
    assert (list(report.files), run.text(written)) == ([written], "two\n")


STYLED = "<head>\n  <style>\n    a {}\n  </style>\n</head>\n<body>\n  <p>Mine</p>\n</body>\n"
MAIN = 'x = 1\n\n\nif __name__ == "__main__":\n    pass\n'


@pytest.mark.parametrize(
    ("path", "old", "kind", "piece", "after", "added"),
    [
        ("a.html", STYLED, " CSS", "b {}\n", "a {}\n", "    b {}\n"),
        ("a.html", STYLED, " new", "<h1>Hi</h1>\n", "<body>\n", "  <h1>Hi</h1>\n"),
        ("a.html", STYLED, " new", "<p>Bye</p>\n", "Mine</p>\n", "<p>Bye</p>\n"),
        ("a.py", MAIN, " new", "y = 2\n", "1\n\n\n", "y = 2\n\n\n"),
    ],
)
def test_when_a_rewrite_only_copies_the_new_piece_is_written_alone_and_placed(
    agent, guided, path, old, kind, piece, after, added
):
    agent.plant(path, old)
    run = guided(choose("edit_file", path), fenced(old), kind, fenced(piece), say("Done."))
    assert run.ask().status == "done"
    assert run.text(path) == old.replace(after, after + added)


def test_a_named_file_is_read_before_the_model_talks_about_it(agent, guided):
    agent.plant("src/a.py", "SECRET = 7\n")
    run = guided(say("A guess."), say("It sets a secret."))
    run.ask("What does a.py do?")
    assert "SECRET = 7" in run.prompts[-1]
    assert [card.text for card in run.cards("reply")] == ["It sets a secret."]


def test_a_stopped_change_starts_again_from_the_file_as_it_now_is(agent, guided):
    agent.plant("a.txt", "one\ntwo\n")
    run = guided(choose("edit_file", "a.txt"), fenced("ONE\ntwo\n"))
    run.stop_after("ONE")
    run.ask()
    run.close()
    agent.plant("a.txt", "one\ntwo\nmine\n")
    again = guided(fenced("ONE\ntwo\nmine\n"), say("Done."))
    assert again.resume().status == "done"
    assert "mine" in again.prompts[0]
    assert again.text("a.txt") == "ONE\ntwo\nmine\n"
