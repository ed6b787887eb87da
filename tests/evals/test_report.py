import pytest

from webide.evals.report import write_report


@pytest.mark.parametrize("text", ["<think>Hm.</think>Hello", "Hm.</think>Hello"])
def test_thinking_is_shown_apart_from_the_answer(evals, text):
    evals.run([{"name": "a", "turns": "hi", "expect": {"status": "failed"}}], [text])
    result = evals.results()[0]
    turn = result.turns[0]
    thought = turn.passes[0].model_copy(update={"text": text})
    result = result.model_copy(update={"turns": [turn.model_copy(update={"passes": [thought]})]})
    report = write_report("a", [result], evals.out).read_text(encoding="utf-8")
    assert "Thinking</b>\nHm.</pre>" in report
    assert "</span>Hello</pre>" in report
