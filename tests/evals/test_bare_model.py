import pytest

from tests.support.replies import edit, say
from tests.support.scripted import ScriptedBackend
from webide.evals.bare import play_bare
from webide.evals.fixture import Case
from webide.evals.scoreboard import scoreboard


def job(name="a", **fields):
    wanted = {"file": "a.txt", "contains": "new"}
    return {"name": name, "files": {"a.txt": "old\n"}, "turns": "Renew", "expect": wanted} | fields


def test_the_bare_model_is_scored_beside_webide_and_fails_no_suite(evals):
    cases = [job("a", kind="edit", bare="a.txt"), job("b", kind="edit")]
    right = [edit("a.txt", "old", "new"), say("Done")]
    ran = evals.run(cases, [*right, "```\nstill old\n```", *right])
    assert "the bare model is wrong" in ran.output
    assert "edit 2 of 2 1 of 1 0 of 1 0 0 all 2 of 2" in " ".join(ran.output.split())
    assert ran.output.endswith("\n2 passed, 0 failed, 0 xfailed\n") and ran.exit_code == 0
    report = (evals.out / "report.html").read_text(encoding="utf-8")
    assert "<td>1 of 1</td><td>0 of 1</td>" in report and "a, bare model" in report

    again = evals.run(cases[:1], [say("No")] * 2, "--plain", "--seeds", "2,3")
    assert again.output.count("the bare model") == again.output.count("stored") == 1
    assert "all 0 of 2 0 of 2 0 of 1 2 0" in " ".join(again.output.split())


def test_only_wrong_work_counts_as_wrongly_done_or_verified(evals):
    assert "wrong, done" not in evals.run([job()], [say("Done")]).output
    (wrong,) = evals.results()
    right = wrong.model_copy(update={"assertions": ()})

    def ended(result, **claim):
        turn = result.turns[0]
        turn = turn.model_copy(update={"report": turn.report.model_copy(update=claim)})
        return result.model_copy(update={"kind": "k", "turns": (turn,)})

    results = [ended(wrong), ended(wrong, status="incomplete")]
    results += [ended(wrong, verified=True), ended(right, verified=True)]
    assert scoreboard(results)[-1] == ("all", "1 of 4", "-", "-", "2", "1")


@pytest.mark.parametrize(
    ("reply", "saved"),
    [
        ("Here:\n```text\none\n\ntwo\n```\nAnd:\n```\nunsaid\n```", "one\n\ntwo\n"),
        ("````md\n```\ninner\n```\n````\nIt is unsaid.", "```\ninner\n```\n"),
        ("1. Save:\n   ```\n   one\n   ```\n2. It is unsaid.", "one\n"),
        ("```\nnever closed\n", "never closed\n"),
        ("no block\n", "no block\n"),
    ],
)
def test_one_greedy_prompt_has_its_first_code_block_saved(tmp_path, reply, saved):
    case = Case.model_validate(job(turns=["First", "Second"], bare="new/b.txt"))
    backend = ScriptedBackend([reply])
    run = play_bare(case, backend, 100, tmp_path).last
    assert run.after == {"a.txt": b"old\n", "new/b.txt": saved.encode()}
    assert "unsaid" not in run.reply
    ((request, _),) = backend.passes
    assert request.sampling.temperature == 0 and request.grammar is None
    assert [message.content for message in request.prompt.messages] == [
        "a.txt:\n```\nold\n```\n\nFirst\n\nAfter that: Second\n\n"
        "Answer with all of new/b.txt, in one code block."
    ]


def test_a_prompt_that_does_not_fit_changes_nothing(tmp_path):
    case = Case.model_validate(job(files={"a.txt": "word " * 2000}, bare="a.txt"))
    run = play_bare(case, ScriptedBackend(["new"], window=1024), 100, tmp_path).last
    assert (run.report.status, run.changed) == ("incomplete", set())
