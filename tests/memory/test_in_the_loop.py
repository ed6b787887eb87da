import json

import pytest

from tests.support.decisions import DECISIONS, PATH
from tests.support.replies import choose, fenced, read, say, search, write
from webide.core import events

GUIDED = {"strategy": "auto", "parameters": 10**9}


def given(run, source):
    return [each for each in run.logged(events.ContextGiven) if each.source == source]


def test_a_request_gets_its_decisions_once_while_they_are_in_the_window(agent):
    agent.plant(PATH, DECISIONS)
    run = agent(say("Cents."), say("Still cents."), say("Yes."))
    run.ask("How is money stored?")
    run.ask("And money for refunds?")
    assert run.prompts[-1].count("whole cents") == 1 and "Redis" not in run.prompts[-1]
    assert "How is money stored?" in run.cards("note")[0].title
    run.runner.compact()
    run.ask("Money again?")
    assert len(given(run, "decisions")) == 2 and run.prompts[-1].count("whole cents") == 1


@pytest.mark.parametrize("turn", [read("cache/a.py"), search("SIZE")])
@pytest.mark.parametrize("mode", ["off", "passive", "in-loop"])
def test_a_tool_that_touches_a_file_carries_its_decisions(agent, turn, mode):
    agent.plant(PATH, DECISIONS)
    agent.plant("cache/a.py", "SIZE = 1\n")
    run = agent(turn, say("Ok."), decisions=mode)
    run.ask("Look around")
    assert "Redis" not in run.prompts[0] and "Memcached" not in run.prompts[-1]
    assert ("Redis" in run.prompts[-1]) == (mode == "in-loop")


@pytest.mark.parametrize("guided", [False, True])
def test_a_write_sees_its_decisions_before_its_body(agent, guided):
    agent.plant(PATH, DECISIONS)
    path, body = "billing/tax.py", "RATE = 19\n"
    turns = (choose("write_file", path), fenced(body)) if guided else (write(path, body),)
    run = agent(*turns, say("Ok."), window=1024, **(GUIDED if guided else {}))
    assert run.ask("Add a tax module").status == "done"
    assert "whole cents" not in run.prompts[0] and "whole cents" in run.prompts[1]
    assert run.text(path) == body


def test_a_malformed_file_is_told_of_once_and_the_run_goes_on(agent):
    agent.plant(PATH, "[\n{")
    run = agent(write("a.txt", "a\n"), say("Ok."))
    assert run.ask().status == "done"
    assert ["line 2" in note.text for note in run.logged(events.NoteAdded)] == [True]


@pytest.mark.parametrize("answer", ["once", "deny"])
def test_a_proposed_decision_is_recorded_only_when_confirmed(agent, answer):
    run = agent("Action: propose_decision Tabs? | No: spaces. | *.py", say("Ok."), answer=answer)
    assert run.ask().status == "done"
    assert (agent.root / PATH).exists() == (answer == "once")
    if answer == "once":
        (record,) = json.loads(run.text(PATH))
        assert (record["answer"], record["files"]) == ("No: spaces.", ["*.py"])


def test_in_a_tiny_window_the_file_is_made_and_the_user_learns_which_rules_did_not_fit(agent):
    for number in range(300):
        agent.plant(f"src/module{number}.py", f"VALUE = {number}\n")
    rules = [f"- Rule {n}: keep widget number {n} tidy and well documented." for n in range(110)]
    rules[70] = "- Greetings that you print end with a full stop."
    agent.plant("AGENTS.md", "# Style\n\n" + "\n".join(rules))
    run = agent(
        choose("write_file", "greet.py"),
        fenced('print("hi")\n'),
        say("Ok."),
        window=1024,
        **GUIDED,
    )
    assert run.ask("make greet.py print hi").status == "done"
    assert run.text("greet.py") == 'print("hi")\n' and rules[70] in run.prompts[1]
    (note,) = run.logged(events.NoteAdded)
    assert "of 110 rules in AGENTS.md did not fit" in note.title
    assert all((rule in note.text) != (rule in given(run, "rules")[0].text) for rule in rules)


def test_nested_rules_arrive_with_a_file_below_them(agent):
    agent.plant("AGENTS.md", "Be brief.\n")
    agent.plant("api/AGENTS.md", "Check with:\n\n```\nmake api\n```\n")
    agent.plant("api/v1/a.py", "x = 1\n")
    run = agent(read("api/v1/a.py"), read("api/v1/a.py"), say("Ok."))
    run.ask()
    assert "Be brief." in run.prompts[0] and "make api" not in run.prompts[0]
    assert (run.prompts[-1].count("Be brief."), run.prompts[-1].count("make api")) == (1, 1)


def test_a_request_that_names_no_file_gets_a_map_and_the_code(agent):
    for name in ("cart", "menu", "search", "footer", *"pqrstuvw"):  # Too many to show whole.
        agent.plant(f"shop/{name}.py", f"def show_{name}():\n    return 1\n")
    agent.plant(
        "shop/auth.js", "function other() {}\nfunction checkPassword(user) {\n  hash(user);\n}\n"
    )
    run = agent(say("There."), say("Ok."))
    run.ask("Where are passwords checked?")
    assert "shop/auth.js, from line 2:\n```\nfunction checkPassword" in run.prompts[0]
    assert "shop/cart.py: show_cart" in run.prompts[0]
    run.ask("What does the footer in cart.py do?")
    assert len(given(run, "code")) == 1


def test_the_index_follows_changes_and_survives_a_restart(agent):
    agent.plant("a.py", "def apples(): ...\n")
    agent.plant("b.py", "def pears(): ...\n")
    agent.plant("node_modules/c.js", "function apples() {}\n")
    run = agent()
    code = run.project.memory.code
    code.scan(60)
    assert [hit.path for hit in code.search("apple", 5)] == ["a.py"]
    agent.plant("a.py", "def cherries(): ...\n")
    (agent.root / "b.py").unlink()
    code.notice(["a.py", "b.py"]).result()
    run.close()
    again = agent().project.memory.code
    assert again.search("apples pears", 5) == [] and again.search("cherry", 5)[0].path == "a.py"


def test_rules_and_decisions_are_given_again_after_a_compaction_within_a_run(agent):
    agent.plant(PATH, DECISIONS)
    agent.plant("AGENTS.md", "Be brief.\n")
    steps = [write(f"{n}.txt", f"word{n} " * 90 + "\n") for n in range(12)]
    run = agent(*steps, say("Ok."), window=2048)
    assert run.ask("Write up how money is stored").compactions
    assert all("Be brief." in prompt and "whole cents" in prompt for prompt in run.prompts)


def test_a_path_with_a_space_carries_its_decisions(agent):
    agent.plant(PATH, DECISIONS)
    agent.plant("cache/my notes.txt", "a\n")
    run = agent(read("cache/my notes.txt"), say("Ok."))
    run.ask()
    assert "Redis" in run.prompts[-1]


def test_a_damaged_index_is_made_again(agent):
    agent.plant("a.py", "def apples(): ...\n")
    first = agent()
    first.close()
    (first.project.state_folder / "code-index.sqlite3").write_text("no database" * 99)
    code = agent().project.memory.code
    code.scan(60)
    assert code.search("apple", 1)
