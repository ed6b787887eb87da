"""What the model has not seen it may not drop, and what it may not see does not leave."""

from dataclasses import replace

import pytest

from tests.support.agent import Script
from tests.support.replies import call, edit, read, say, write
from tests.support.small_model import SmallModel, do
from webide.core import events
from webide.core.message import Reference
from webide.tools.registry import TOOLS

LINES = [f"line {number} of the long file\n" for number in range(640)]


def test_lines_that_the_model_never_saw_are_not_dropped_unasked(agent):
    agent.plant("a.txt", "".join(LINES))

    def rewrite(request):
        shown = run.outcomes[0].view.last_line
        assert 400 < shown < 640  # So much that the size of the loss alone would not hold it.
        return write("a.txt", "".join(["First\n", *LINES[1:shown]]))

    run = agent(read("a.txt"), rewrite, say("Done."), window=6000)
    assert run.ask().status == "incomplete" and run.text("a.txt") == "".join(LINES)
    assert "that the model never saw" in run.logged(events.ApprovalRequested)[0].approval.reason


@pytest.mark.parametrize("name", ["RATE = ", ""])
def test_an_edit_is_matched_in_the_version_that_the_model_saw(agent, name):
    agent.plant("a.py", "RATE = 2\n")

    def too_late(request):
        agent.plant("a.py", "RATE = 25\n")
        return edit("a.py", f"{name}2", f"{name}3")

    run = agent(read("a.py"), too_late, say("Done."))
    assert (run.ask().status, run.text("a.py")) == ("incomplete", "RATE = 25\n")


def on_a_server(model):
    model.script.info = replace(model.info, address="http://127.0.0.1:9")
    return model


@pytest.mark.parametrize("answer", ["once", "deny"])
@pytest.mark.parametrize("way", ["read", "edit", "attach", "task"])
def test_a_file_of_secrets_goes_to_a_server_only_after_a_question(agent, way, answer):
    agent.plant(".gitignore", ".env\n")
    agent.plant(".env", "KEY=hunter2\n")
    turns = {"read": [read(".env")], "edit": [edit(".env", "KEY=hunter3", "")], "attach": []}
    model = (
        Script([*turns[way], say("Ok.")]) if way in turns else SmallModel(do(".env"), ["KEY=1\n"])
    )
    run = agent(backend=on_a_server(model), answer=answer, strategy="auto")
    run.runner.send("Look at it", (Reference(path=".env"),) * (way == "attach"))
    run.finish()
    (asked,) = (each.approval for each in run.logged(events.ApprovalRequested))
    assert (asked.kind, asked.subject) == ("secret", ".env") and "127.0.0.1:9" in asked.reason
    assert any("hunter2" in prompt for prompt in run.prompts) == (answer == "once")


def test_any_argument_of_a_tool_that_quotes_files_is_asked_about(agent, monkeypatch):
    monkeypatch.setitem(TOOLS, "move_file", replace(TOOLS["move_file"], shows_file=True))
    agent.plant("a.txt", "a\n")
    agent.plant(".env", "KEY=hunter2\n")
    (agent.root / "link").symlink_to(".env")
    run = agent(backend=on_a_server(Script([call("move_file a.txt -> link"), say("Ok.")])))
    run.ask()
    assert [each.approval.kind for each in run.logged(events.ApprovalRequested)] == ["secret"]
    assert run.outcomes[0].status == "denied"


def test_a_file_of_secrets_is_never_located_or_shown_unasked(agent):
    agent.plant("config/secrets.yaml", "database_password: hunter2\n")
    agent.plant("a.txt", "database\n")
    actions = [do("a.txt", "change the database password"), "Action: reply\n"]
    run = agent(backend=on_a_server(SmallModel(actions, ["db\n"])), strategy="auto")
    for request in ("Change the database password", "What is in secrets.yaml?"):
        assert run.ask(request).status == "done"
    assert not any("hunter2" in prompt for prompt in run.prompts)


def test_a_conversation_that_holds_a_secret_asks_before_it_moves_to_a_server(agent):
    agent.plant(".env", "KEY=hunter2\n")
    local = agent(read(".env"), say("Ok."))
    assert local.ask().status == "done" and not local.logged(events.ApprovalRequested)
    local.close()
    run = agent(backend=on_a_server(Script([say("Ok.")] * 2)))
    assert ".env" in run.ask().reason and not run.prompts
    run.runner.approver = lambda approval: "once"
    assert [run.ask().status, run.ask().status] == ["done", "done"]
    assert len(run.logged(events.ApprovalRequested)) == 2


def test_a_small_project_is_shown_whole_once_and_without_its_secrets(agent):
    for path, text in {"a.html": "<p>Hi</p>\n", "a.css": "p {}\n", ".env": "KEY=hush\n"}.items():
        agent.plant(path, text)
    run = agent(write("a.css", "b {}\n"), say("Done."), say("Welcome."), window=4096)
    assert (run.ask("Restyle it").status, run.text("a.css")) == ("done", "b {}\n")
    run.ask("Thanks")
    assert run.prompts[-1].count("<p>Hi</p>") == 1 and "hush" not in run.prompts[-1]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            "Call 555-0100",
            "Call 555-0111",
            "a.html still has: <p>Or 555-0100</p>\nb.html still has: <p>Or 555-0100</p>",
        ),
        ("<nav><a>Home</a></nav>", "<nav></nav>", "b.html has the same old lines."),
        ("<h1>First page</h1>", "<h1>Start</h1>", ""),
    ],
)
def test_it_is_told_where_else_the_text_that_it_replaced_stands(agent, old, new, told):
    shared = "<nav><a>Home</a></nav>\n<p>Or 555-0100</p>\n"
    agent.plant("a.html", f"<h1>First page</h1>\n<p>Call 555-0100</p>\n{shared}")
    agent.plant("b.html", shared)
    run = agent(edit("a.html", old, new), say("Done."), window=4096)
    run.ask()
    notices = [each.text for each in run.logged(events.ContextGiven) if "else" in each.title]
    assert [each.partition("\nEdit that")[0] for each in notices] == [told] * bool(told)


@pytest.mark.parametrize(("holder", "is_told"), [("css/a.css", True), (".env", False)])
def test_it_is_told_which_file_holds_the_text_that_it_quoted_in_another(agent, holder, is_told):
    agent.plant("a.html", "<h1>First page</h1>\n")
    agent.plant(holder, "body {\n  margin: 0;\n}\n")
    run = agent(edit("a.html", "body { margin: 0; }", "x"), say("Done."), window=4096)
    run.ask()
    assert (f"is in {holder}, not in a.html" in run.prompts[-1]) is is_told
