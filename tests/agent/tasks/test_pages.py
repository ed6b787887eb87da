import re
from contextlib import closing
from importlib.resources import files
from itertools import repeat
from threading import Event

import pytest

from tests.support.agent import Script
from tests.support.engine import load
from tests.support.replies import choose, fenced, say, write
from webide.agent.kit import page_grammar, page_look, page_plan, page_sections, site
from webide.agent.kit.page_kinds import BEHAVIOURS, LAYOUTS
from webide.agent.prompt_templates import render_text
from webide.agent.small_edits import blocks_grammar
from webide.checks.syntax import check_syntax
from webide.core import events
from webide.core.backend import Listener, Message, Prompt, Request
from webide.core.outcome import Part
from webide.engine.local_backend import LocalBackend

START = choose("write_file", "p.html")
ONE_PAGE = " a page\nPages: 1"
KIT = " as a site of sections, from the kit"
NO_SCRIPTS = " page\nKind: content"
LOOK = (" dark\nAccent: teal\nType: sans", " A & B\nAbout: letters")


def shape(kind, id, needs=(), items=("One", "$2 <two>")):
    part = Part(kind=kind, text=kind, name=id)
    return render_text(
        f"shapes/{kind}",
        **{"part": part, "id": id, "links": {id: part}, "needs": set(needs), "items": items},
        **{"rows": 4, "featured": "One", "coded": ["One"]},
        paragraphs=2,
        is_first=True,
        tabs=["Monthly", "Yearly"],
        subject=page_sections.Subject("A & B", "letters"),
    )


def filled(kind, id, needs):
    """A section as the least talkative model would write it."""
    lines = (line for line in shape(kind, id, needs).splitlines() if not line.startswith("@"))
    markup = re.sub(r"<\$\w+>", id, "\n".join(lines).replace("<$id>", f"{id}-field"))
    return f'<{LAYOUTS[kind].tag} id="{id}" class="{kind}">{markup}'


def test_a_page_keeps_the_script_that_works_and_counts_only_the_models_text(guided):
    kinds = ("header", "footer", "sidebar")
    plan = [KIT, " sections", " interactions", *(f" {kind}\nMenu label: {kind}" for kind in kinds)]
    tags = (LAYOUTS[kind].tag for kind in kinds)
    sections = [
        f'\n<button id="b{number}">Go</button>\n</{tag}>' for number, tag in enumerate(tags)
    ]
    lookup = "const b = document.querySelector('#b0');\n"
    broken, working = "b.nothing();\n", "b.onclick = () => b.remove();\n"
    scripts = (lookup, fenced(broken), lookup, fenced(working))
    run = guided(
        START, ONE_PAGE, *plan, " other", *LOOK, *sections, *scripts, say("Ok."), render_pages=True
    )
    report = run.ask("p.html\n1. First\n2. Second\n3. Third\nIt must:\n- hide the button")
    text = run.text("p.html")
    assert (report.status, report.parts) == ("incomplete", 4)  # Two of its buttons are dead.
    assert [each.kind for each in report.problems] == ["dead_control"] * 2
    assert "b.nothing is not a function" in run.logged(events.NoteAdded)[0].text
    assert working in text and broken not in text
    assert "<title>A &amp; B</title>" in text and text.endswith("</html>\n")
    assert report.kit == ("the stylesheet", "the layouts header, footer, sidebar")
    assert report.model_characters == len("".join([*sections, lookup, working]))


def test_a_section_larger_than_the_window_is_written_item_by_item(guided):
    names = [f"Item {number}" for number in range(12)]
    answers = {
        "Build it:": KIT,
        "These are:": " sections",
        "Layout:": " steps\nMenu label: Goods",
        "Theme:": LOOK[0],
        "Name:": LOOK[1],
        "How many:": " 12",
        "Thing:": NO_SCRIPTS,
        "Here they are:": "".join(f"\n- {name}" for name in names),
    }
    turns = iter([START, say("Done.")])

    def model(request):
        if not request.side_call:
            return next(turns)
        title = re.search(r"<h3>(Item \d+)", request.grammar)
        piece = f"\n<p>{title[1]}: {'word ' * 60}</p>" if title else "\n<h2>Top</h2>"
        closing = "</section>" * ("</section>" in request.grammar)
        return answers.get(request.prompt.prefill, piece + closing)

    run = guided(backend=Script(repeat(model), window=1024, parameters=10**9), window=1024)
    assert run.ask("p.html\n1. First\n2. Second\n3. Third").status == "done"
    assert re.findall(r"<p>(Item \d+):", run.text("p.html")) == names * 3
    last = run.backend.passes[-3][0].prompt.prefill
    assert "<h2>Top</h2>" in last and "Item 10:" in last and "Item 0:" not in last


@pytest.mark.parametrize(
    ("wish", "answer", "paragraphs"),
    [
        ("Each chapter has 300 words.", " 300", 5),
        ("Make 20-word chapters.", " 20", 1),
        ("Each chapter has 9000 words.", " 9000", 12),
        ("It has 5000 words in all.", " unsaid", 2),
    ],
)
def test_a_chapter_is_as_long_as_the_request_wants(guided, wish, answer, paragraphs):
    answers = {
        "Build it:": KIT,
        "These are:": " sections",
        "Theme:": LOOK[0],
        "Name:": LOOK[1],
        "Every chapter:": " unsaid\n- Story: prose",
        "Words in each chapter:": answer,
        "They are:": " chapters",
        "Thing:": " book\nKind: content",
    }
    turns = iter([START, say("Done.")])

    def model(request):
        if not request.side_call:
            return next(turns)
        root = request.grammar.partition("\n")[0]
        closings = "".join(re.findall("</section>|</nav>", root))
        return answers.get(
            request.prompt.prefill, "<p>Text.</p>" * (" paragraph " in root) + closings
        )

    run = guided(backend=Script(repeat(model), window=2048, parameters=10**9))
    assert run.ask(f"A book. {wish}\n" + "\n".join(f"- Topic {n}" for n in range(12))).parts == 13
    assert run.text("p.html").count("<p>Text.</p>") == 12 * paragraphs


def test_many_sections_are_chapters_only_if_the_model_says_so(guided):
    layouts = [f" form\nMenu label: F{number}" for number in range(12)]
    run = guided(START, ONE_PAGE, KIT, " sections", " parts of a site", NO_SCRIPTS, *layouts)
    run.ask("p.html\n" + "- A form\n" * 12)
    assert [part.kind for part in run.logged(events.PartsPlanned)[0].parts[:12]] == ["form"] * 12


@pytest.mark.parametrize("script", ["confirm", "other"])
def test_the_model_chooses_the_script_of_a_form_that_has_none(script, guided):
    layouts = (f" {kind}\nMenu label: {kind}" for kind in ("hero", "text", "form"))
    run = guided(START, ONE_PAGE, KIT, " sections", NO_SCRIPTS, *layouts, f" form\nKind: {script}")
    run.ask("p.html\n1. Welcome\n2. Story\n3. Join us")
    kinds = [part.kind for part in run.logged(events.PartsPlanned)[0].parts]
    assert kinds == ["hero", "text", "form", script]


def test_a_label_that_is_taken_gives_way_to_the_lines_own_heading(guided):
    run = guided(START, ONE_PAGE, KIT, " sections", NO_SCRIPTS, *[" text\nMenu label: Bread"] * 3)
    run.ask("p.html\n1. Bread\n2. Prices: of the bread\n3. How we came to bake it")
    names = [part.name for part in run.logged(events.PartsPlanned)[0].parts]
    assert names == ["Bread", "Prices", "Bread 2"]


def test_the_clauses_of_prose_reach_the_sections_and_scripts_as_they_were_written(guided):
    layouts = (f" {kind}\nMenu label: {kind}" for kind in ("hero", "table", "quotes"))
    slides = " slider\nKind: slides"
    plan = "\n- A welcome\n- Loaves\n- Reviews", *[NO_SCRIPTS] * 3, slides
    run = guided(START, ONE_PAGE, KIT, *plan, *layouts, slides)
    run.ask("Make p.html: ten loaves with name, weight, and reviews that slide.")
    assert [(part.kind, part.text) for part in run.logged(events.PartsPlanned)[0].parts] == [
        ("hero", "A welcome"),
        ("table", "ten loaves with name, weight"),
        ("quotes", "Reviews"),
        ("slides", "reviews that slide"),
    ]


def test_a_list_of_facts_goes_to_the_section_that_the_model_names(guided):
    layouts = (f" text\nMenu label: T{number}" for number in range(3))
    run = guided(START, ONE_PAGE, KIT, " sections", " facts", " Visit", NO_SCRIPTS, *layouts)
    run.ask("p.html\n1. Story\n2. Visit\n3. News\nHours:\n- Mon 9-5\n- Sat 10-2")
    lines = [part.text for part in run.logged(events.PartsPlanned)[0].parts]
    assert lines == ["Story", "Visit. Hours: Mon 9-5; Sat 10-2", "News"]


def page_with(kind, host, script):
    """A host section on a long page, and the selectors of its trial."""
    lookups = [each.replace("#_", "#host") for each in BEHAVIOURS[kind].lookups]
    rows = iter("cadbhegf")
    markup = re.sub("<td>host", lambda _: f"<td>{next(rows)}", filled(host, "host", [kind]))
    opening = render_text("page_opening", title="T", theme="dark", hue=9, saturation=90, font="")
    return (
        f'{opening}</head><body><a href="#beside">Down</a>{markup}<hr style="height: 200vh">'
        f'{filled("table", "beside", ())}<script type="module">{script}</script>'
        "</body></html>"
    ), [each.lstrip("*") for each in lookups]


@pytest.mark.parametrize("kind", [kind for kind, each in BEHAVIOURS.items() if each.is_in_kit])
def test_a_widgets_script_passes_its_trial_on_each_host_and_a_dud_fails(kind, checker, tmp_path):
    script = files("webide.agent.kit") / "templates" / "scripts" / f"{kind}.js"
    example = script.read_text().replace("#_", "#host")
    for host in BEHAVIOURS[kind].hosts or ["text"]:
        text, selectors = page_with(kind, host, example)
        assert check_syntax("p.html", text) == []
        assert checker.try_behaviour(tmp_path, "p.html", text, kind, selectors) is None, host
    # Links and answers work without a script, so the dud gets in their way.
    text, _ = page_with(kind, host, "addEventListener('click', (e) => e.preventDefault());")
    assert checker.try_behaviour(tmp_path, "p.html", text, kind, selectors)


def test_a_widget_is_the_kits_and_the_models_idle_script_is_reported(guided):
    kinds = ("header", "footer", "widget")
    plan = [KIT, " sections", " interactions", *(f" {kind}\nMenu label: {kind}" for kind in kinds)]
    panel = '<input type="number" aria-label="N"><p id="widget-status"></p></section>'
    sections = ['\n<button id="header-theme">Go</button></header>', "\n</footer>", "\n", panel]
    idle = (fenced("result.focus();\n"),)
    turns = (START, ONE_PAGE, *plan, " theme", " calculate", *LOOK, *sections, *idle, say("Ok."))
    run = guided(*turns, render_pages=True, effort="quick")
    report = run.ask("p.html\n1. First\n2. Second\n3. Third\nIt must:\n- go dark\n- add up")
    assert (report.status, report.kit[-1]) == ("incomplete", "the script to switch light and dark")
    assert [each.message[:5] for each in report.problems if each.kind == "wrong_behaviour"] == [
        "add u"
    ]
    assert run.text("p.html").count("result.focus()") == 1


def test_a_name_in_a_shape_stays_text():
    grammars = page_grammar.markup_grammars(shape("cards", "a", items=["<$code> $5"]), "a", ["a"])
    assert "<h3>&lt;$code&gt; $5</h3>" in grammars[1]


@pytest.mark.real_model
def test_llama_cpp_accepts_every_grammar(real_model):
    anchors = ["é-1", *(f"a{number}" for number in range(60))]
    shapes = [
        shape(kind, "é", needs, list("abcdefg")) for kind in LAYOUTS for needs in ((), BEHAVIOURS)
    ]
    grammars = {
        page_plan.SECTIONS_GRAMMAR,
        blocks_grammar('a\n\n  "é"\n}\n}\nb', range(9)),
        blocks_grammar(""),
        *(
            page_look.THEME_GRAMMAR,
            site.SECTIONS_GRAMMAR,
            page_grammar.STYLE_GRAMMAR,
            page_grammar.lookups_grammar(["#a b"]),
        ),
        *(page_sections.SUBJECT_GRAMMAR, page_sections.COUNT_GRAMMAR),
        *(page_sections.CHAPTERS_GRAMMAR, page_grammar.list_grammar(2, 12)),
        page_grammar.list_grammar(2, 4, are_names=True),
        *(each for text in shapes for each in page_grammar.markup_grammars(text, "é", anchors)),
    }
    prompt, listener = Prompt((Message("user", "Hi"),)), Listener(lambda text: True)
    with closing(LocalBackend(load(real_model))) as backend:
        for grammar in grammars:
            completion = backend.generate(Request(prompt, 4, grammar=grammar), listener, Event())
            assert completion.reason == "complete", grammar


@pytest.mark.parametrize(
    ("rule", "failure"),
    [
        ("e.classList.toggle('hidden', !e.textContent.includes(search.value))", None),
        ("e.hidden = false", "hides nothing"),
        ("e.hidden = search.value !== ''", "stays hidden"),
        (
            "e.style.display = e.textContent.includes(search.value) ? 'block' : 'none'",
            "own display",
        ),
    ],
)
def test_a_search_must_hide_find_and_restore_a_tables_rows(rule, failure, checker, tmp_path):
    script = f"""const search = document.querySelector('#host-search');
    search.oninput = () => document.querySelectorAll('#host tbody tr').forEach((e) => {rule});"""
    text, selectors = page_with("filter", "table", script)
    found = checker.try_behaviour(tmp_path, "p.html", text, "filter", selectors)
    assert failure in found if failure else found is None


@pytest.mark.parametrize(
    ("action", "failure"),
    [
        ("setInterval(() => bar.value++, 50)", None),
        ("bar.value = bar.max", None),
        ("bar.value++", None),
        ("bar.value = 5", "then stops"),
    ],
)
def test_a_progress_bar_must_go_on_rising(action, failure, checker, tmp_path):
    script = f"""const bar = document.querySelector('#host progress');
    document.querySelector('#host-button').onclick = () => {action};"""
    text, selectors = page_with("progress", "widget", script)
    found = checker.try_behaviour(tmp_path, "p.html", text, "progress", selectors)
    assert failure in found if failure else found is None


def test_a_script_that_joins_two_sections_is_handed_both(guided):
    layouts = iter(f" {kind}\nMenu label: {kind}" for kind in ("table", "form", "footer"))
    roles, turns = iter([" sections", " interactions"]), iter([START, say("Done.")])
    answers = {"Build it:": KIT, "Theme:": LOOK[0], "Name:": LOOK[1], "Thing:": " it\nKind: other"}
    answers |= {"How many:": " unsaid", "Here they are:": "\n- Boat\n- Crew"}

    def model(request):
        prefill = request.prompt.prefill
        if not request.side_call:
            return next(turns)
        if asked := {"These are:": roles, "Layout:": layouts}.get(prefill):
            return next(asked)
        closing = "".join(
            re.findall("</section>|</footer>", (request.grammar or "").split("\n")[0])
        )
        return answers.get(prefill, closing if request.grammar else "form.reset();\n```")

    run = guided(backend=Script(repeat(model), window=2048, parameters=10**9))
    run.ask("p.html\n1. Table of boats\n2. Signup form\n3. End\nIt must:\n- signup adds to boats")
    lookups = re.findall(r"const (\w+) = document.querySelector\('(.*)'\)", run.text("p.html"))
    assert lookups == [("form", "#form form"), ("tbody", "#table tbody")]
    asked = [each[0].prompt.messages[-1].content for each in run.backend.passes]
    assert any("Signup form. It goes with: Table of boats" in each for each in asked)


def test_faint_text_is_still_on_the_closing_card(agent):
    page = '<!doctype html><html><body><p style="color: #eee">Hello there</p></body></html>\n'
    report = agent(write("p.html", page), say("Done."), render_pages=True).ask()
    assert (report.status, [each.kind for each in report.problems]) == ("done", ["contrast"])
