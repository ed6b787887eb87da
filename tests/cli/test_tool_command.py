import json
import sys

import pytest
from click.testing import CliRunner

from webide import wiring
from webide.cli import main


@pytest.fixture
def tool(agent):
    def tool(name, arguments):
        return CliRunner().invoke(
            main,
            ["tool", name, "--dir", str(agent.root)],
            input=arguments if isinstance(arguments, str) else json.dumps(arguments),
            env={"WEBIDE_HOME": str(agent.home)},
        )

    return tool


def test_a_tool_runs_approved_and_prints_what_the_model_would_be_told(tool):
    written = tool("write_file", {"path": "a.txt", "content": "ñ 🦊\n"})
    assert (written.exit_code, written.stdout) == (0, "Wrote a.txt (1 line).\n")
    assert "ñ 🦊" in tool("read_file", {"path": "a.txt"}).stdout
    assert "a.txt" in tool("list_directory", "").stdout
    assert tool("run_command", {"command": "echo hi"}).stdout.endswith("succeeded.\nhi\n")


def test_the_saved_settings_hold(tool, agent, monkeypatch):
    agent.home.mkdir(exist_ok=True)
    (agent.home / "settings.json").write_text('{"effort": "quick"}')
    efforts, real = [], wiring.open_project

    def open_project(folder, settings, provider):
        efforts.append(settings.effort)
        return real(folder, settings, provider)

    monkeypatch.setattr(wiring, "open_project", open_project)
    assert (tool("list_directory", "").exit_code, efforts) == (0, ["quick"])


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("read_file", {"path": "absent.txt"}, "no file absent.txt"),
        ("write_file", {"path": "a.txt"}, "content is missing"),
        ("run_command", {"command": "exit 3"}, "exit code 3"),
        ("fly", {}, "no tool fly"),
        ("search", "{", "not valid JSON"),
        ("search", "[]", "JSON object"),
    ],
)
def test_a_failure_exits_with_1_and_names_its_cause(tool, name, arguments, cause):
    result = tool(name, arguments)
    assert result.exit_code == 1
    assert cause in result.output


def test_calls_on_lines_share_their_jobs_and_end_at_the_first_failure(tool, agent):
    agent.plant("a.py", "def test_old():\n    pass\n")
    calls = [
        ('move_file {"path": "a.py", "to": "test_a.py"}', "Moved a.py to test_a.py."),
        ('replace_in_files {"old": "test_old", "new": "test_new"}', "1 time in 1 file"),
        ('grep {"pattern": "_ne[w]"}', "test_a.py:1: def test_new"),
        ('find_files {"glob": "*.py"}', "Found 1 file"),
        ("run_tests", "Tests: 1 passed."),
        ('delete_file {"path": "test_a.py"}', "to Deleted items"),
        ('ask_user {"question": "Go on?"}', "Nobody answered"),
        ('run_command {"command": "sleep 600", "timeout": 0.1}', "background job 1"),
        ('read_job {"job": 1}', "is running"),
        ('stop_job {"job": 1}', "Stopped job 1"),
        ('stop_job {"job": 2}', "no job 2"),
    ]
    result = tool("-", "".join(f"{line}\r\n\n" for line, _ in calls) + "list_directory")
    assert [said for _, said in calls if said not in result.stdout] == []
    assert result.exit_code == 1 and "no job 2" in result.stdout.splitlines()[-1]


def test_a_closed_standard_input_counts_as_empty(agent, monkeypatch, capsys):
    agent.plant("a.txt", "")
    monkeypatch.setenv("WEBIDE_HOME", str(agent.home))
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(SystemExit, match="0"):
        main(["tool", "list_directory", "--dir", str(agent.root)])
    assert "a.txt" in capsys.readouterr().out
