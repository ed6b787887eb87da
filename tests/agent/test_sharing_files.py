import pytest

from tests.support.replies import append, edit, read, say, write

CSS = "a {\n  color: red;\n}\n\np {\n  margin: 0;\n}\n"
BLUE = CSS.replace("red", "blue")


def saving(agent, text, reply):
    """The user saves `text` once the model has begun the body of `reply`."""
    run = agent(read("a.css"), reply, say("Done."))

    def on_said(said):
        if "blue" in said:
            run.backend.on_said = lambda said: None
            agent.plant("a.css", text)

    run.backend.on_said = on_said
    return run


@pytest.mark.parametrize("reply", [write("a.css", BLUE), edit("a.css", "red", "blue")])
def test_a_value_that_the_user_changes_during_a_rewrite_is_merged_and_told(agent, reply):
    agent.plant("a.css", CSS)
    run = saving(agent, CSS.replace("0", "4px"), reply)
    assert run.ask().status == "done"
    assert run.text("a.css") == BLUE.replace("0", "4px")
    assert (
        "both changes were kept.\nTheirs:\nLine 6:\n-  margin: 0;\n+  margin: 4px;"
        in run.prompts[-1]
    )


@pytest.mark.parametrize("reply", [write("a.css", BLUE), edit("a.css", "red", "blue")])
def test_when_both_change_one_value_the_users_stays_and_the_model_is_shown_it(agent, reply):
    agent.plant("a.css", CSS)
    run = saving(agent, CSS.replace("red", "teal"), reply)
    assert run.ask().status == "incomplete"
    assert run.text("a.css") == CSS.replace("red", "teal")
    assert "in the same place (near line 2)" in run.outcomes[-1].summary
    assert "+  color: teal;" in run.prompts[-1]


def test_an_append_goes_after_what_the_user_has_just_added(agent):
    agent.plant("a.css", CSS)
    run = saving(agent, CSS + "i {}\n", append("a.css", "b { color: blue; }\n"))
    assert run.ask().status == "done"
    assert run.text("a.css") == CSS + "i {}\nb { color: blue; }\n"


def test_a_save_meanwhile_does_not_let_a_rewrite_drop_most_of_the_file(agent):
    rules = "".join(f".rule-{n} {{ order: {n}; }}\n" for n in range(40))
    agent.plant("a.css", rules)
    run = saving(agent, "/* mine */\n" + rules, write("a.css", ".rule-0 { color: blue; }\n"))
    run.ask()
    assert (run.outcomes[-1].status, run.text("a.css")) == ("denied", "/* mine */\n" + rules)


@pytest.mark.parametrize(
    "again", [write("a.css", "a { color: blue; }\n"), edit("a.css", "green", "blue")]
)
@pytest.mark.parametrize("answer", ["deny", "once"])
def test_a_refused_write_cannot_take_the_users_value_by_trying_again(agent, again, answer):
    agent.plant("a.css", "a { color: red; }\n")
    first = write("a.css", "a { color: blue; }\n")
    run = agent(read("a.css"), first, read("a.css"), again, say("Ok."), answer=answer)

    def meanwhile(said):
        if "blue" in said:
            run.backend.on_said = lambda said: None
            agent.plant("a.css", "a { color: green; }\n")

    run.backend.on_said = meanwhile
    run.ask()
    assert "green" in run.cards("approval")[0].approval.reason
    assert ("green" if answer == "deny" else "blue") in run.text("a.css")
