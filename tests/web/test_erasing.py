"""What the user deletes is gone: from the API, and from every byte of the home folder."""

import json
import random
from contextlib import closing

import pytest

from tests.support.agent import agent as agent
from tests.support.replies import command, edit, read, say
from tests.support.waiting import until
from webide.store.database import deflate
from webide.web.server import Server

WORDS = [random.Random(n).randbytes(8).hex() for n in range(4)]


def traces_in(home, words, files="*"):
    """The full-text index shares the start of a word with the one before it."""
    stored = b"".join(file.read_bytes() for file in home.rglob(files) if file.is_file())
    return [w for w in words if w[3:].encode() in stored or deflate(f"{w}\n".encode()) in stored]


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_that_is_erased_with_its_conversation_leaves_no_trace(agent, fetch, order):
    first, saved, edited, said = WORDS
    agent.plant("diary.md", f"{first}\n")
    agent.plant("kept.md", "still here\n")
    run = agent(read("diary.md"), edit("diary.md", saved, edited), say("Ok."), " task")
    project = run.project
    (agent.home / "caches").mkdir()
    (agent.home / "caches" / "model.bin").write_text(said)
    with closing(Server(project, project.settings, 0)) as server:
        server.start()

        def call(path, body=None):
            headers = {"Authorization": f"Bearer {server.token}", "Origin": server.origin}
            how = ("GET", headers) if body is None else ("POST", headers, json.dumps(body))
            return json.loads(fetch(f"{server.origin}/api/{path}", *how).body)

        project.memory.code.scan(60)
        kept, opened = (project.workspace.read(path).hash for path in ("kept.md", "diary.md"))
        written = project.workspace.write("diary.md", f"{saved}\n", base=opened, author="user")
        assert run.ask(f"Rewrite {said} please").status == "done"
        hashes = opened, written.hash, project.workspace.current_hash("diary.md")
        assert [call(f"version/{hash}")["text"].strip() for hash in hashes] == WORDS[:3]
        until(lambda: traces_in(agent.home, [said], "followups*"))  # They have their own thread.
        item = call("trash", {"path": "diary.md"})
        steps = [
            ("trash/erase", {"ids": [item["id"]]}),
            (f"conversations/{run.runner.conversation.id}/delete", {}),
        ]
        assert [call(*step) for step in steps[::order]] == [{}, {}]

        assert {call(f"version/{hash}")["error"]["code"] for hash in hashes} == {"not_found"}
        assert call(f"version/{kept}") == {"text": "still here\n"}
        # Read while the files are open: closing them would empty their logs anyway.
        until(lambda: traces_in(agent.home, [*WORDS, "still here"]) == ["still here"])


def test_long_output_goes_with_its_conversation_and_no_other(agent):
    replies = [each for n in "12" for each in (command(f"seq {n}00000 {n}02000"), say("Ok."))]
    first = agent(*replies, answer="once", followups=False, window=2048)
    first.ask()
    project = first.project
    second = project.new_conversation()
    second.approver = lambda approval: "once"
    second.send("Again.")
    assert second.wait(60)

    def kept():
        return [file.read_text()[:6] for file in sorted(agent.root.glob(".webide/output/*.txt"))]

    assert kept() == ["100000", "200000"]
    with closing(Server(project, project.settings, 0)) as server:
        server.start()
        project.delete_conversation(first.runner.conversation.id)
    assert kept() == ["", "200000"]
