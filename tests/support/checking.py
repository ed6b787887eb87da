from webide.conversation import runner


def ask_to_check(monkeypatch, times=1):
    """Stands in for the agent's loop with one that only asks to run checks. Returns the answers."""
    answers = []

    def work(run):
        answers.extend(run.journal.may_run_checks() for _ in range(times))

    monkeypatch.setattr(runner, "work", work)
    return answers
