import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.ports import free_port, wait_for_port
from tests.support.replies import say
from webide.core import events
from webide.core.call_syntax import hermes_call

SERVER = str(Path(__file__).parents[1] / "tools" / "mcp_server.py")
STDIO = {"command": sys.executable, "args": [SERVER]}
REQUEST = "How many ounces are 280 grams?"


def use(arguments):
    return f"Action: use_tool kitchen.convert_grams {arguments}"


def configure(agent, server):
    agent.plant(".mcp.json", json.dumps({"mcpServers": {"kitchen": server}}))


def asked(run):
    return [each.approval.kind for each in run.logged(events.ApprovalRequested)]


def test_a_projects_server_starts_only_when_trusted_and_only_fitting_tools_are_offered(agent):
    configure(agent, STDIO)
    refused = agent(use('{"grams": 280}'), say("No."), say("No."), answer="deny")
    refused.ask(REQUEST)
    refused.ask(REQUEST)
    assert asked(refused) == ["server"] and not (agent.root / "started").exists()
    assert refused.outcomes[0].status == "failed"

    natively = hermes_call("kitchen.convert_grams", {"grams": -1})
    turns = use('{\n"grams": 280\n}'), natively, use("{oops}"), say("Ten.")
    run = agent(*turns, answer="always", new=True)
    run.ask(REQUEST)
    assert asked(run) == ["server", "tool"]
    assert [each.status for each in run.outcomes] == ["ok", "failed", "failed"]
    assert run.outcomes[0].detail == "10 oz" and "Invalid JSON" in run.outcomes[2].summary
    assert 'convert_grams {"grams": "integer"}' in run.prompts[0] and "oven" not in run.prompts[0]

    configure(agent, STDIO | {"env": {"CHANGED": "1"}})
    changed = agent(say("Hm."), answer="deny", new=True)
    changed.ask(REQUEST)
    assert "CHANGED=1" in changed.logged(events.ApprovalRequested)[0].approval.reason


def test_a_server_over_http_and_a_denied_call(agent):
    port = free_port()
    with subprocess.Popen([sys.executable, SERVER, str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            wait_for_port(port, server)
            configure(agent, {"url": f"http://127.0.0.1:{port}/mcp"})
            run = agent(use('{"grams": 56}'), use('{"grams": 84}'), say("Two."))
            answers = iter(["once", "once", "deny"])
            run.runner.approver = lambda approval: next(answers)
            run.ask(REQUEST)
            assert [(o.status, o.detail[:4]) for o in run.outcomes] == [
                ("ok", "2 oz"),
                ("denied", "Go o"),
            ]
            run.close()
        finally:
            server.kill()


def test_a_server_that_cannot_start_is_named_and_the_run_goes_on(agent):
    configure(agent, {"command": "no-such-program-here"})
    run = agent(say("Ten."), answer="once")
    assert run.ask(REQUEST).status == "done"
    assert "kitchen could not be used" in run.logged(events.NoteAdded)[0].text


def test_a_server_that_crashed_is_started_again_for_the_next_request(agent):
    configure(agent, STDIO)
    run = agent(
        use('{"grams": 666}'), say("Hm."), use('{"grams": 28}'), say("One."), answer="always"
    )
    run.ask(REQUEST)
    run.ask(REQUEST)
    assert [each.status for each in run.outcomes] == ["failed", "ok"]


def test_variables_are_expanded_and_resources_are_shown(agent, monkeypatch):
    monkeypatch.setenv("HERB", "dill")
    configure(agent, STDIO | {"args": [SERVER, "${workspaceFolder}/a", "${HERB}", "${NONE:-4}"]})
    run = agent("Action: use_tool kitchen.recipe {}", say("Soup."), answer="once")
    run.ask("Fetch the recipe.")
    assert run.outcomes[0].detail.split("\n") == [
        *("[book://soup]", f"{agent.root.resolve()}/a dill 4", "[book://notes]", "Salt."),
        *("[book://photo: image/png, not shown]", "[A link to stew, at book://stew]"),
    ]


@pytest.mark.parametrize(
    ("variable", "said"),
    [("${env:NO_SUCH}", "variable NO_SUCH is not set"), ("${input:api-key}", "not supported")],
)
def test_a_variable_without_a_value_is_named_and_nothing_starts(agent, variable, said):
    configure(agent, STDIO | {"env": {"KEY": variable}})
    run = agent(say("Ten."), answer="once")
    run.ask(REQUEST)
    assert said in run.logged(events.NoteAdded)[0].text
    assert not (agent.root / "started").exists()


def test_the_users_own_server_needs_trust_once_it_is_given_the_folder(agent):
    server = {"command": "${workspaceFolder}/bin/server"}
    run = agent(say("Ten."), answer="deny")
    (agent.home / "mcp.json").write_text(json.dumps({"mcpServers": {"own": server}}))
    run.ask(REQUEST)
    assert run.logged(events.ApprovalRequested)[0].approval.needs_trust
