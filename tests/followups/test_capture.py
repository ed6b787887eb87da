from contextlib import closing
from threading import Event, Thread

import pytest

from tests.support.agent import agent as agent
from tests.support.replies import command, say
from webide.followups.extraction import Unreadable, verify
from webide.followups.service import Followups


@pytest.mark.parametrize(
    "said", ["reminder | wire money | tomorrow", "reminder | the build | on Friday"]
)
def test_words_that_the_user_never_said_are_refused(said):
    with pytest.raises(Unreadable):
        verify(said, "Check the build tomorrow.")


def test_capture_gives_way_to_a_turn_and_reads_its_sentence_again_later(agent):
    reading = " reminder | Check the build | in 10 minutes"
    run = agent(say("One."), reading, say("Two."), reading, " task")
    with closing(Followups(run.project)) as followups:
        run.ask("Check the build in 10 minutes.")
        began, script = Event(), run.backend.script
        read = script.read

        def until_interrupted(sequence, tokens, interrupted):
            script.read = read
            began.set()
            while not interrupted():
                Event().wait(0.01)
            return False

        script.read = until_interrupted
        capturing = Thread(target=followups.capture)
        capturing.start()
        assert began.wait(60)
        assert run.ask("Hello?").status == "done"  # It would never end if it had to wait.
        capturing.join()
        followups.capture()
        with followups.agenda() as agenda:
            assert [item.subject for item in agenda.store.open_items()] == ["Check the build"]


def test_a_job_that_fails_becomes_a_card_with_its_exit_code(agent, monkeypatch):
    monkeypatch.setattr("webide.tools.run_command.DEFAULT_TIMEOUT_SECONDS", 0.1)
    waits = "while [ ! -e go ]; do sleep 0.02; done; echo broke; exit 3"
    run = agent(command(waits), say("Ok."), answer="once", quiet_from="00:00", quiet_until="00:00")
    ended = Event()
    with closing(Followups(run.project)) as followups:
        run.project.listen(
            lambda n: any(not j.running for j in getattr(n, "jobs", ())) and ended.set()
        )
        run.ask()
        agent.plant("go", "")
        assert ended.wait(60)
        followups.tick(followups._clock())
        with followups.agenda() as agenda:
            (item,) = agenda.store.open_items()
    assert (item.card.evidence[0].label, item.card.evidence[0].output) == ("Exit code 3", "broke")


@pytest.mark.parametrize(
    ("time", "reading", "reason"),
    [
        ("yesterday", "reminder | Call Ann | yesterday", "has passed"),
        ("on February 30", "reminder | Call Ann | on February 30", "could not be read as a time"),
        ("at dusk", "reminder | Call Ann | at dusk", "could not be made out"),
        ("yesterday", "info", None),
    ],
)
def test_a_reminder_that_is_seen_and_dropped_is_kept_for_the_chat(agent, time, reading, reason):
    run = agent(say("Ok."), f" {reading}")
    with closing(Followups(run.project)) as followups:
        run.ask(f"Call Ann {time}.")
        followups.capture()
        with followups.agenda() as agenda:
            dropped = agenda.store.dropped()
    assert [reason in each.reason for each in dropped] == [True] * bool(reason)


def test_a_deleted_conversation_leaves_only_the_open_reminders_that_it_set(agent):
    readings = " reminder | Call Ann | tomorrow", " reminder | Feed Zorblax | yesterday"
    run = agent(say("Ok."), *readings)
    with closing(Followups(run.project)) as followups:
        run.ask("Call Ann tomorrow. Feed Zorblax yesterday.")
        followups.capture()
        followups.forget([run.runner.conversation.id])
        followups.tick(followups._clock())
        stored = b"".join(f.read_bytes() for f in run.project.state_folder.glob("followups*"))
    assert b"Call Ann" in stored and b"Zorblax" not in stored
