import random

import pytest

from tests.support import samples
from tests.support.agent import Script
from tests.support.replies import edit, read, say, write
from webide.agent.guided.whole import PAGE_OPENING
from webide.agent.ruts import MOST_RULES, PAGE_RUT, is_in_rut, restyles, way_out
from webide.agent.streaming import ONE_PARAGRAPH
from webide.core import events

HEAD = "Action: write_file a.html\n```html\n"
SMALL_PAGE = "<html>\n<body>\n<p>Hi</p>\n</body>\n</html>"


@pytest.mark.parametrize("seed", range(6))
def test_seams_add_and_lose_nothing_at_any_window(agent, seed):
    rng = random.Random(seed)
    window = rng.randrange(1024, 2500)
    path, text = ("a.html", samples.page(100)) if seed % 2 else ("a.md", samples.lines(rng, 300))
    reply = samples.prose(rng, 700)
    run = agent(write(path, text), say(reply), window=window, pass_tokens=rng.choice([97, None]))
    report = run.ask("Make the thing.")
    assert (report.status, run.text(path)) == ("done", text)
    assert [card.text for card in run.cards("reply")] == [reply]
    assert [card.continuations for card in run.cards("file")] == [report.continuations]
    assert report.continuations > 0
    assert report.peak_window_tokens <= window
    assert all("Make the thing." in prompt for prompt in run.prompts)


def test_a_seam_at_every_token_rereads_nothing(agent):
    text = samples.page(4).removesuffix("</html>\n")
    run = agent(write("a.html", text), say("Done."), pass_tokens=1)
    assert run.ask().continuations > 100
    assert run.text("a.html") == text
    assert max(done.evaluated_tokens for _, done in run.backend.passes[1:-4]) == 1


def test_a_full_window_keeps_the_outline_the_tail_and_the_earlier_request(agent):
    task = "Build the table page. " + "It must be plain and quick to read. " * 20
    run = agent(say("Shall I?"), write("a.html", samples.page(100)), say("Done."), window=1024)
    run.ask(task)
    assert run.ask("Yes.").status == "done"
    slid = [request.prompt for request, _ in run.backend.passes if request.aside]
    asked = slid[-1].messages[-1].content
    assert task in asked
    assert "#rows" in asked.partition("Already written")[2]
    assert '<table id="rows">' in asked.partition("Still open")[2]
    assert all(p.prefill.partition("```\n")[2].rstrip("`") in samples.page(100) for p in slid)


@pytest.mark.parametrize("ending", ["", "\n", "\n``"])
def test_a_seam_just_after_the_closed_page_ends_the_call(agent, ending):
    run = agent(HEAD + SMALL_PAGE + ending, say("Done."))
    assert (run.ask().status, run.state.last_run.continuations) == ("done", 0)
    assert run.text("a.html") == SMALL_PAGE + "\n"
    assert "</html>\n```<user>Result" in run.prompts[-1]


def test_a_seam_after_an_end_tag_in_a_script_ends_nothing(agent):
    start, rest = '<html>\n<script>\nlet end = "</html>', '";\n</script>\n</html>\n'
    run = agent(HEAD + start, rest + "```", say("Done."))
    assert run.ask().continuations == 1
    assert run.text("a.html") == start + rest
    assert run.backend.passes[2][0].must_continue


@pytest.mark.parametrize("nothing", ["", "\n"])
def test_continuation_that_adds_nothing_ends_in_three_rounds(agent, nothing):
    run = agent(HEAD + "<html>\n<body>\n", *[nothing] * 9)
    report = run.ask()
    assert (report.status, report.continuations) == ("incomplete", 3)
    assert "did not grow" in report.reason


@pytest.mark.parametrize("budget", ["file_tokens", "run_tokens"])
@pytest.mark.parametrize("opening", ["<html>\n<head>\n<style>\n", "<style>\n"])
def test_a_budget_spent_on_css_names_what_is_missing(agent, budget, opening):
    rules = "".join(f".c{number} {{ margin: 0; }}\n" for number in range(500))
    report = agent(HEAD + opening + rules, **{budget: 300}).ask()
    assert report.status == "incomplete"
    assert all(word in report.reason for word in (budget.upper(), "<style>", "no body yet"))
    assert not (agent.root / "a.html").exists()


def test_a_file_past_its_budget_is_kept_as_a_draft_and_resumed(agent):
    text = "".join(f"line {number}\n" for number in range(500))
    run = agent(write("a.txt", text), say("Done."), file_tokens=1000, window=1024)
    assert run.ask().status == "incomplete"
    (card,) = run.cards("file")
    assert card.state == "unfinished"
    assert card.text and text.startswith(card.text)
    assert run.resume().status == "done"
    assert run.text("a.txt") == text
    assert [card.state for card in run.cards("file")] == ["written"]


def test_an_endless_reply_ends_at_its_budget(agent):
    report = agent(say("and on " * 500), reply_tokens=100).ask()
    assert report.status == "incomplete"
    assert "WEBIDE_REPLY_TOKENS" in report.reason


@pytest.mark.parametrize("said", ["# A\n``", "# A\n```\nls\n", "ls\n```\nThe end\n```"])
def test_stop_flushes_held_text_and_resume_goes_on_from_it(agent, said):
    text = "# A\n```\nls\n```\nThe end\n"
    run = agent(write("README.md", text), say("Done."))
    run.stop_after(said)
    assert run.ask().status == "stopped"
    assert run.cards("file")[0].text == run.backend.said.partition("```\n")[2]
    assert run.resume().status == "done"
    assert run.text("README.md") == text


@pytest.mark.parametrize("killed", [False, True])
def test_a_long_rewrite_at_256_tokens_a_pass_is_exact_even_if_killed(agent, killed):
    old, new = samples.page(8, "Seashore " * 40), samples.page(130, "Seashore " * 40)
    assert len(new) > 50_000
    agent.plant("a.html", old)
    run = agent(read("a.html"), write("a.html", new), say("Done."), pass_tokens=256, window=2048)
    if killed:
        run.when(events.BodyContinued, lambda _: len(run.backend.passes) == 11 and run.kill())
        run.runner.send("Go ahead.")
        assert run.runner.wait(60)
        assert run.text("a.html") == old
        draft = run.state.history.open_step.body
        run = agent(new.removeprefix(draft) + "```", say("Done."), pass_tokens=256, window=2048)
        assert run.state.run_state.can_resume
        assert [(card.state, card.text) for card in run.cards("file")] == [("unfinished", draft)]
    assert run.ask(None if killed else "Go ahead.").status == "done"
    assert run.text("a.html") == new


def test_without_the_extensions_a_full_window_ends_the_run(agent):
    report = agent(write("a.html", samples.page(100)), window=1024, extend_window=False).ask()
    assert report.status == "incomplete"
    assert report.reason.startswith("The window is full.")


@pytest.mark.parametrize("rut", ["8/V/" * 50 + "\n", "<p>Once more, with feeling.</p>\n" * 31])
@pytest.mark.parametrize(("parameters", "jolts"), [(10**9, 1), (10**10, 0)])
def test_only_a_small_model_is_jolted_out_of_a_rut_and_nothing_is_cut(
    agent, rut, parameters, jolts
):
    text = f"Start\n{rut}{samples.lines(random.Random(1), 20)}"
    backend = Script([write("a.txt", text), say("Done.")], parameters=parameters)
    run = agent(backend=backend, strategy="stream")
    report = run.ask()
    assert (report.status, report.continuations, run.text("a.txt")) == ("done", 0, text)
    assert sum(each.sampling.repetition_penalty > 0 for each, _ in backend.passes) == jolts


def test_a_rut_that_no_jolt_ends_stops_the_run_with_its_draft(agent):
    backend = Script([write("a.txt", "ha" * 20_000)], parameters=10**9)
    report = agent(backend=backend, strategy="stream").ask()
    assert report.status == "incomplete" and "goes round in circles" in report.reason
    assert report.generated_tokens < 600


def led_out(agent, *turns):
    """Each turn but the last is left when it becomes a rut."""
    backend = Script([HEAD, *turns, say("Done.")], parameters=10**9)
    run = agent(backend=backend, strategy="stream")
    return run, run.ask()


def test_a_small_model_that_keeps_restyling_is_led_to_the_body(agent):
    rules = "".join(f"\n.card {{\n  order: {number};\n}}" for number in range(50))
    run, report = led_out(agent, rules, "Hi</body></html>\n```\n")
    assert (report.status, report.continuations) == ("done", 0)
    assert run.text("a.html").endswith("4;\n}\n\n</style>\n</head>\n<body>\nHi</body></html>\n")


def test_boxes_that_are_nested_without_end_are_closed_and_the_page_goes_on(agent):
    boxes = "".join(f'{" " * n}<div class="box{"-inner" * n}">\n' for n in range(25))
    run, report = led_out(agent, f"</style></head><body>\n{boxes}", "Hi</body></html>\n```\n")
    text = run.text("a.html")
    assert (report.status, report.problems) == ("done", ())
    assert text.count("<div") == text.count("</div>") < 20 and text.endswith("Hi</body></html>\n")
    assert report.model_characters < len(text) - len(PAGE_OPENING) - 6 * text.count("</div>")


def test_a_small_model_that_has_written_replies_in_one_paragraph(agent):
    backend = Script([write("a.txt", "A\n"), read("a.txt"), say("Done.")], parameters=10**9)
    assert agent(backend=backend, strategy="stream").ask().status == "done"
    assert backend.passes[-1][0].grammar == ONE_PARAGRAPH


@pytest.mark.parametrize(
    "row", ['<div class="card" onclick="flip(this)"></div>', "<div><h3>Product {}</h3></div>"]
)
def test_a_grid_of_like_things_is_no_rut(row):
    text = "<html><body><main><div>\n"
    for number in range(16):
        text += row.format(number) + "\n"
        assert not is_in_rut("a.html", text, ends_line=True)


def test_a_small_model_may_reply_with_a_long_row_of_zeros(agent):
    backend = Script([say(f"grid = [{'0, ' * 81}]")], parameters=10**9)
    assert agent(backend=backend).ask().status == "done"


def test_a_small_model_s_reply_that_goes_round_in_circles_ends_and_is_kept(agent):
    run = agent(backend=Script([say("Take .avi," + ".mov," * 5000)], parameters=10**9))
    report = run.ask()
    assert "goes round in circles" in report.reason and report.generated_tokens < 1500
    assert "".join(each.text for each in run.logged(events.ReplyGrew)).startswith("Take .avi,.mov")


def test_a_small_model_that_ends_its_call_early_is_led_to_a_body_and_a_closed_page(agent):
    head = "Action: write_file a.html\n```html\n"
    turns = [head, "\np { margin: 0; }\n```\n", "<main>\n<p>Hi</p>\n```\n", say("Done.")]
    run = agent(backend=Script(turns, parameters=10**9), strategy="stream")
    assert run.ask().status == "done"
    assert run.text("a.html") == (
        f"{PAGE_OPENING}\np {{ margin: 0; }}\n</style>\n</head>\n"
        "<body>\n<main>\n<p>Hi</p>\n</main>\n</body>\n</html>\n"
    )


def test_a_small_model_s_edit_that_goes_round_in_circles_ends_and_changes_nothing(agent):
    endless = (
        "Action: edit_file a.txt\n<<<<<<< OLD\nOnce\n=======\n"
        + "Once more, with feeling.\n" * 5000
    )
    run = agent(backend=Script([endless], parameters=10**9), strategy="stream")
    (run.root / "a.txt").write_text("Once\n")
    report = run.ask()
    assert "goes round in circles" in report.reason and report.generated_tokens < 600
    assert run.text("a.txt") == "Once\n"


def test_a_small_model_s_edit_of_text_that_is_not_there_fails_early_and_it_tries_again(agent):
    invented = "".join(f"Line number {n}\n" for n in range(5000))
    rewritten = "".join(f"New line {n}\n" for n in range(20))
    turns = [edit("a.txt", invented, ""), edit("a.txt", "Line one", rewritten), say("Done.")]
    run = agent(backend=Script(turns, parameters=10**9), strategy="stream")
    (run.root / "a.txt").write_text("Line one")
    report = run.ask()
    assert report.status == "done" and report.generated_tokens < 300
    assert run.text("a.txt") == rewritten
    failed = run.logged(events.CallFinished)[0].outcome
    assert "is not in a.txt" in failed.summary and "Line one" in failed.summary + failed.detail


@pytest.mark.parametrize(
    ("selector", "allowed"), [("li:nth-child({})", 4), (".card-{}", MOST_RULES - 1)]
)
def test_styles_that_only_count_up_or_never_end_are_closed(selector, allowed):
    rules = [f"\n{selector.format(n)} {{ margin: 0; }}" for n in range(allowed + 1)]
    assert not restyles("a.html", PAGE_OPENING + "".join(rules[:-1]))
    assert restyles("a.html", PAGE_OPENING + "".join(rules))


def test_a_rut_closes_its_section_and_at_last_the_page():
    text = '<html><body><section id="a"><ul>\n'
    assert way_out("a.html", text) == "</ul>\n</section>\n"
    assert way_out("a.html", text, PAGE_RUT) == "</ul>\n</section>\n</body>\n</html>\n"
    assert not way_out("a.html", text + "<script>\nconst s = 'abab", PAGE_RUT)


@pytest.mark.parametrize(
    ("start", "closing"),
    [
        ('<link\n integrity="', '">\n'),
        ("""<img alt="It's" src='""", "'>\n"),
        ("<!-- A &", " -->\n"),
        ("", "\n"),
    ],
)
def test_the_way_out_of_a_stutter_closes_what_it_is_in(start, closing):
    assert way_out("a.html", f"<body>\n{start}{'amp;' * 50}") == closing


@pytest.mark.parametrize(
    ("stuck", "closing"),
    [
        ("a" + " :not(b)" * 40 + " :not(b", ") {}"),
        ("a { margin:" + " 0 1px" * 40, "}"),
        ("/* " + "=" * 200, " */"),
        ("a { background: url('" + "A" * 200, "')}"),
    ],
)
def test_a_stutter_in_the_styles_ends_its_rule_and_the_styles(stuck, closing):
    text = f"<html><head><style>\np {{ top: 0 }}\n{stuck}"
    assert way_out("a.html", text) == f"{closing}\n</style>\n</head>\n<body>\n"
