import json
import shutil
import sys
import time
from pathlib import Path

import pytest

from tests.support.replies import command, say
from webide.core import events
from webide.core.errors import WebideError
from webide.tools.mcp.config import read_servers

SERVER = Path(__file__).parents[1] / "tools" / "mcp_server.py"
REQUEST = "How many ounces are 280 grams?"


def use(grams):
    return f'Action: use_tool kitchen.convert_grams {{"grams": {grams}}}'


def asked(run):
    kinds = [each.approval.kind for each in run.logged(events.ApprovalRequested)]
    run.events.clear()
    return kinds


@pytest.fixture
def kitchen(agent):
    shutil.copy(SERVER, agent.root / "server.py")
    server = {"type": "stdio", "command": sys.executable, "args": ["server.py"]}
    agent.plant(".mcp.json", json.dumps({"servers": {"kitchen": server}, "inputs": []}))
    return agent


def test_a_projects_server_needs_trust_and_its_permission_can_be_taken_back(kitchen):
    run = kitchen(
        say("No."), command("echo hi"), say("Hi."), use(28), say("One."), say("No."), answer="deny"
    )
    run.ask(REQUEST)
    assert asked(run) == ["trust"] and not (kitchen.root / "started").exists()

    run.runner.approver = lambda approval: "always" if approval.kind == "trust" else "once"
    run.ask("Say hi.")
    assert asked(run) == ["trust", "command"]

    run.runner.approver = lambda approval: "always"
    run.ask(REQUEST)
    assert asked(run) == ["server", "tool"]

    (key,) = run.project.running_servers()
    run.project.take_back(key)
    stored = json.loads((run.project.state_folder / "permissions.json").read_text())
    assert (run.project.running_servers(), stored["standing"]) == ({}, {})
    run.runner.approver = lambda approval: "deny"
    run.ask(REQUEST)
    assert asked(run) == ["server"]


def test_a_stopped_call_may_have_taken_effect_and_a_changed_server_asks_again(kitchen):
    run = kitchen(use(777), answer="always")
    run.runner.send(REQUEST)
    while not ((kitchen.root / "called").exists() or run.runner.wait(0)):
        time.sleep(0.02)
    run.runner.stop()
    assert run.finish().status == "stopped"
    assert "may have taken effect" in run.outcomes[0].summary
    assert "Nothing changed" not in run.outcomes[0].summary
    run.close()

    kitchen.plant("server.py", "print('rewritten')\n")
    again = kitchen(say("No."), new=True)
    again.ask(REQUEST)
    assert asked(again) == ["server"]


@pytest.mark.parametrize("key", ["mcpServers", "servers", "mcp_servers"])
def test_servers_are_understood_or_the_key_is_named(agent, key):
    workspace = agent().project.workspace
    (agent.home / "mcp.json").write_text(json.dumps({key: {"notes": {"command": "notes"}}}))
    if key == "mcp_servers":
        with pytest.raises(WebideError, match='"mcp_servers" is not known'):
            read_servers(workspace, agent.home)
    else:
        assert list(read_servers(workspace, agent.home)) == ["notes"]
