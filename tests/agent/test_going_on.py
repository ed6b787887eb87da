import sys

from tests.support.replies import command, read, say, todos, write
from webide.core import events


def test_a_draft_resumed_after_compact_is_shown_to_the_model_as_written(agent):
    run = agent(write("a.txt", "line\n" * 200 + "HALF\nend\n"), say("Done."))
    run.stop_after("HALF")
    run.ask()
    run.runner.compact()
    run.resume()
    assert "Wrote a.txt" in run.prompts[-1]


def test_stop_at_an_overwrite_question_keeps_the_draft_resumable(agent):
    agent.plant("a.py", "".join(f"def f{n}():\n    pass\n" for n in range(40)))
    run = agent(read("a.py"), write("a.py", "x = 1\n"), answer=None)
    run.when(events.ApprovalRequested, lambda event: run.runner.stop())
    assert run.ask().status == "stopped"
    assert run.state.history.unfinished_draft


def test_the_same_command_with_a_new_result_is_progress(agent):
    agent.plant("n.py", "import os; print(len(os.listdir())); open(str(len(os.listdir())), 'w')")
    run = agent(*[command(f'"{sys.executable}" n.py')] * 3, say("Done."), answer="once")
    assert run.ask().status == "done"


def test_a_resumed_prompt_ends_with_a_user_turn(agent):
    run = agent(todos("one"), say("Later."), say("Later."))
    assert run.ask().status == "incomplete"
    run.resume()
    assert run.backend.passes[-1][0].prompt.messages[-1].role == "user"
