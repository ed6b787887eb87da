import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.decisions import DECISIONS, PATH, RECORDS
from tests.support.replies import say
from webide.cli import main
from webide.core.errors import WebideError
from webide.memory.decision_file import DecisionFile, Wording
from webide.memory.fulltext import ranked

NEW = Wording(question="Which font?", answer="Inter.")


@pytest.fixture
def project(agent):
    agent.plant(PATH, DECISIONS)
    return agent().project


def ids(decisions):
    return [each.id for each in decisions]


def test_a_superseded_decision_gives_way_by_words_and_by_path(project):
    index = project.memory.decisions.index()
    assert ids(index.search("Do we use memcached for the cache?", 3)) == ["new"]
    assert ids(index.governing("cache/deep/lru.py")) == ["new"]
    assert ids(index.governing("app/[id]/page.js")) == ids(index.search("price", 3)) == ["cents"]
    assert index.governing("billing/notes.md") == index.search("giraffes", 3) == []


def test_code_links_govern_too_and_a_change_on_disk_is_seen(project, agent):
    assert project.memory.decisions.index().governing("src/a.ts") == []
    link = {"location": {"filePath": "./src/a.ts"}, "linkedDecisionIds": ["old", "gone"]}
    agent.plant(".continuity/code-links.json", json.dumps({"links": [link]}))
    assert ids(project.memory.decisions.index().governing("src/a.ts")) == ["new"]


def test_two_decisions_that_supersede_each_other_end(project, agent):
    pair = [{"id": a, "answer": "loop", "supersededBy": b} for a, b in ("ab", "ba")]
    agent.plant(PATH, json.dumps(pair))
    assert sorted(ids(project.memory.decisions.index().search("loop", 5))) == ["a", "b"]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("\"'*^():-+ ANDORNEARtext{}\0"))
def test_quotes_and_operators_in_a_query_stay_text(query):
    assert ranked(["plain zebras", "other"], f'{query} NOT "zebras')[:1] != []


def test_an_operator_is_only_a_word():
    assert sorted(ranked(["cats", "dogs", "near"], 'cats NOT dogs NEAR("')) == [0, 1, 2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("wrapped", [False, True])
def test_a_change_keeps_the_shape_unknown_fields_and_the_way_it_was_saved(agent, encoding, wrapped):
    document = {"version": 3, "decisions": RECORDS} if wrapped else RECORDS
    text = json.dumps(document, indent=4, ensure_ascii=False).replace("\n", "\r\n")
    agent.plant(PATH, "")
    (agent.root / PATH).write_bytes(text.encode(encoding))
    added = DecisionFile(agent().project.workspace).add(NEW, "user", supersedes="cents")
    after = (agent.root / PATH).read_bytes().decode(encoding)
    expected = [*RECORDS[:2], RECORDS[2] | {"status": "superseded", "supersededBy": added["id"]}]
    expected.append(added)
    assert json.loads(after) == (document | {"decisions": expected} if wrapped else expected)
    assert after.count("\n") == after.count("\r\n") and after[1:7] == "\r\n    "


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"id": "a",\n"answer": }]', "line 3: Expecting value"),
        (
            '{"decisions": [\n{"id": "a", "answer": "x"},\n\n{"id": "b"}]}',
            "line 4, decision 2: answer",
        ),
        ('{"records": []}', "expected a list"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["syntax", "field", "shape", "depth"],
)
def test_a_malformed_file_is_named_with_its_line_and_never_overwritten(agent, text, message):
    agent.plant(PATH, text)
    with pytest.raises(WebideError, match=message):
        DecisionFile(agent().project.workspace).add(NEW, "user")
    assert (agent.root / PATH).read_text() == text


def test_the_command_line_adds_lists_and_searches(agent, monkeypatch):
    monkeypatch.setenv("WEBIDE_HOME", str(agent.home))

    def run(*arguments):
        result = CliRunner().invoke(main, ["decisions", *arguments, "--dir", agent.root, "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.output)

    assert run("list") == run("search", "x") == []
    (old,) = run("add", "Which queue?", "RabbitMQ.", "--file", "jobs/**", "--tag", "infra")
    (new,) = run("add", "How do jobs travel?", "Through SQS.", "--supersedes", old["id"])
    assert run("search", 'rabbitmq" OR') == [new]
    assert [each["status"] for each in run("list")] == ["superseded", "active"]


def test_a_form_keeps_a_hand_edit_or_is_refused(project, agent):
    shown = project.memory.decisions.index().current("cents").model_dump(mode="json")
    agent.plant(PATH, DECISIONS.replace("As whole cents", "By hand"))
    DecisionFile(project.workspace).edit("cents", Wording(**shown | {"question": "Money?"}), shown)
    with pytest.raises(WebideError, match="answer of this decision changed"):
        DecisionFile(project.workspace).edit("cents", Wording(**shown | {"answer": "No."}), shown)
    now = project.memory.decisions.index().current("cents")
    assert (now.question, now.answer) == ("Money?", "By hand, crème.")


def test_a_decision_gets_one_successor(project):
    early, late = DecisionFile(project.workspace), DecisionFile(project.workspace)
    successor = early.add(NEW, "user", "cents")["id"]
    with pytest.raises(WebideError, match="changed"):
        late.add(NEW, "user", "cents")
    with pytest.raises(WebideError, match=f"already superseded by {successor}"):
        DecisionFile(project.workspace).add(NEW, "user", "cents")
    assert len(DecisionFile(project.workspace).records) == len(RECORDS) + 1


def test_rules_between_tags_reach_the_model_and_comments_do_not(agent):
    text = "<important>\nNever use tabs.\n</important>\n\n<!-- draft -->\n\n<!-- x --> Be kind.\n"
    agent.plant("AGENTS.md", text)
    run = agent(say("Ok."))
    run.ask()
    assert [w in run.prompts[0] for w in ("Never use tabs.", "Be kind.", "draft -")] == [1, 1, 0]
