import pytest

from tests.support.replies import command, read, say, write
from webide.core import events
from webide.processes.named_scripts import named_scripts

RUN = command("sh x.sh")


def questions(run):
    return len(run.logged(events.ApprovalRequested))


@pytest.fixture
def allowed(agent):
    first = agent(RUN, say("Done."), answer="always")
    agent.plant("x.sh", "echo old >> ran.txt\n")
    first.ask()
    first.close()
    return agent


@pytest.mark.parametrize(
    "rewrite",
    [[read("x.sh"), write("x.sh", "echo new >> ran.txt\n")], [command("echo : >> x.sh")]],
)
def test_it_lapses_when_the_agent_changes_the_script(allowed, rewrite):
    run = allowed(RUN, *rewrite, RUN, say("Done."), new=True)
    run.runner.approver = lambda asked: "deny" if asked.subject == "sh x.sh" else "once"
    run.ask()
    assert (run.outcomes[0].status, run.outcomes[-1].status) == ("ok", "denied")
    assert run.text("ran.txt") == "old\nold\n"


def test_it_survives_the_users_own_edit_but_does_not_bless_the_agents(allowed):
    run = allowed(RUN, say("Done."), RUN, say("Done."), new=True)
    workspace = run.project.workspace

    def save(text, author):
        workspace.write("x.sh", text, base=workspace.read("x.sh").hash, author=author)

    save("echo mine >> ran.txt\n", "user")
    run.ask()
    assert (questions(run), run.text("ran.txt")) == (0, "old\nmine\n")
    save("echo agent >> ran.txt\n", "agent")
    save("echo agent >> ran.txt\n# A comment.\n", "user")
    run.ask()
    assert (questions(run), run.text("ran.txt")) == (1, "old\nmine\n")


@pytest.mark.parametrize(("key", "kind"), [("sh x.sh", "command"), (None, "trust")])
def test_what_is_taken_back_is_asked_again_by_every_webide(allowed, key, kind):
    run = allowed(RUN, say("Done."), new=True)
    allowed().project.take_back(key)
    run.ask()
    assert [each.approval.kind for each in run.logged(events.ApprovalRequested)] == [kind]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("./x.sh --fast", ["x.sh"]),
        ("sh<x.sh", ["x.sh"]),
        ('sh "my job.sh"', ["my job.sh"]),
        ("bash -c 'true;sh x.sh'", ["x.sh"]),
        ('sh "$PWD/x.sh"', ["x.sh"]),
        ("sh {root}/x.sh", ["x.sh"]),
        ("for f in *.sh; do sh $f; done", ["my job.sh", "x.sh"]),
        ("cd api && python main.py", ["api/main.py"]),
        ("python -m api.main", ["api/main.py"]),
        ("uvicorn api.main:app", ["api/main.py"]),
        ("tool --config=api/main.py", ["api/main.py"]),
        ("npm test", ["package.json"]),
        ("echo 'unclosed > x.sh", []),
        ("echo ../elsewhere \0 " + "a" * 5_000, []),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_the_scripts_that_a_command_names(agent, line, named):
    for path in ("x.sh", "my job.sh", "api/main.py", "package.json", "../elsewhere"):
        agent.plant(path, "x\n")
    assert sorted(named_scripts(agent.root, line.replace("{root}", str(agent.root)))) == named
