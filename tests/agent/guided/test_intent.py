from tests.support.replies import choose, command, fenced, say


def second_request(agent, guided, *replies):
    agent.plant("a.txt", "one\n")
    run = guided(say("Hello."), *replies, answer="once")
    run.ask("Hi")
    assert run.ask("And now?").status == "done"
    return run


def test_a_question_changes_no_file(agent, guided):
    run = second_request(agent, guided, choose("edit_file", "a.txt"), " question", say("One."))
    assert (run.outcomes, run.cards("reply")[-1].text) == ([], "One.")
    assert "Hello." not in next(each for each in run.prompts if each.endswith("Label:"))


def test_a_request_for_a_change_cannot_be_talked_away(agent, guided):
    replies = say(""), " fix", choose("edit_file", "a.txt"), fenced("two\n"), say("Done.")
    run = second_request(agent, guided, *replies)
    choice = run.backend.passes[4][0].grammar
    assert "edit_file" in choice and "reply" not in choice
    assert run.text("a.txt") == "two\n"


def test_a_request_for_a_command_ends_with_the_command(agent, guided):
    replies = say(""), " run", command("echo hi"), choose("edit_file", "a.txt"), say("It ran.")
    run = second_request(agent, guided, *replies)
    assert (len(run.outcomes), run.text("a.txt")) == (1, "one\n")
    assert run.cards("reply")[-1].text == "It ran."
