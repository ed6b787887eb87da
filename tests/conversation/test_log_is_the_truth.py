"""Properties that hold for any conversation, wherever it is stopped or killed."""

import pytest

from tests.support import samples
from tests.support.replies import command, edit, say, write
from webide.core import events
from webide.core.notices import Snapshot, Update
from webide.evals.playing import differences

TURNS = (write("a.md", "a\n```\nb\n"), edit("a.md", "a", "c"), command("echo hi"), say("Done"))


def snapshot(run):
    taken = []
    run.runner.conversation.watch(taken.append)()
    return taken[0]


def assert_each_call_has_one_result(logged):
    kinds = [e.type for e in logged if isinstance(e, events.CallStarted | events.CallFinished)]
    assert kinds == ["call_started", "call_finished"] * (len(kinds) // 2)
    kinds = [e.type for e in logged if isinstance(e, events.RunStarted | events.RunFinished)]
    assert kinds == ["run_started", "run_finished"] * (len(kinds) // 2)


@pytest.mark.parametrize("seed", range(3))
def test_replaying_the_log_gives_the_live_state(agent, seed):
    requests, turns = samples.conversation(seed)
    run = agent(*turns, window=1024)
    for request in requests:
        run.ask(request)
    assert differences(run.state, agent().state) == []


@pytest.mark.parametrize("seed", range(2))
def test_a_snapshot_and_its_updates_give_the_next_snapshot(agent, seed):
    requests, turns = samples.conversation(seed, size=15)
    run = agent(*turns, window=1024)
    seen, faults = {}, []

    def view(notice):
        if isinstance(notice, Snapshot):
            seen.update(seq=notice.seq, run=notice.run, cards={c.id: c for c in notice.cards})
        elif isinstance(notice, Update):
            seen.update(seq=seen["seq"] + 1, run=notice.run or seen["run"])
            for change in notice.changes:
                card = change.card if change.op == "put" else seen["cards"][change.id]
                if change.op == "append":
                    card = card.model_copy(update={"text": card.text + change.text})
                seen["cards"][card.id] = card

    def compare(event):
        now = snapshot(run)
        if (seen["seq"], seen["run"], tuple(seen["cards"].values())) != (
            now.seq,
            now.run,
            now.cards,
        ):
            faults.append(event)

    run.runner.conversation.watch(view)
    run.runner.conversation.follow(compare)
    for request in requests:
        run.ask(request)
    assert faults == []
    assert len(run.cards("reply")) == len(requests)


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_every_call_has_one_result_wherever_the_run_is_cut(agent, how):
    whole = agent(*TURNS, answer="once")
    assert whole.ask().status == "done"
    for number in range(1, len(whole.events)):
        (agent.root / "a.md").unlink(missing_ok=True)
        run = agent(*TURNS, answer="once", new=True)
        cut = run.runner.stop if how == "stop" else run.kill
        run.when(events.Event, lambda _, r=run, n=number, cut=cut: len(r.events) == n and cut())
        run.runner.send("Go ahead.")
        assert run.runner.wait(60)
        run.close()
        run = agent(say("Hello."))
        assert not run.state.running
        if number < len(whole.events) - 3:
            assert run.state.last_run.status == ("stopped" if how == "stop" else "incomplete")
        assert not any(card.state in ("writing", "editing") for card in run.cards("file"))
        assert not any(card.state == "running" for card in run.cards("tool"))
        assert all(card.answer for card in run.cards("approval"))
        assert run.ask("Say hello.").status == "done"
        assert_each_call_has_one_result(run.stored())
        run.close()
