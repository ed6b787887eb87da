import re
from itertools import repeat

from tests.support.agent import Script
from tests.support.replies import choose, fenced, say
from webide.core import events

LISTED = """A site for Oarsome:
1. index.html with a welcome
2. more/our-crew.html with the crew
3. style.css in teal
"""
ANSWERS = {
    "Build it:": " as a site of sections, from the kit",
    "Theme:": " dark\nAccent: teal\nType: sans",
    "Name:": " Oars & Co\nAbout: rowing",
    "Sections:": "\n- First\n- Second",
    "Layout:": " hero\nMenu label: Top",
    "Thing:": " page\nKind: content",
    "Files to write:": "\n- index.html\n- more/our-crew.html\n- style.css",
    "Asks for:": " two pages\nPages: 2\n- index.html with a welcome\n- crew.html with the crew",
    "```css\n": ".card { border-radius: 9px; }\n```",
}


def site_model(starts=True, first="index.html", **answers):
    turns = iter([choose("write_file", first)] * starts)

    def model(request):
        if not request.side_call:
            return next(turns, say("Done."))
        prefill = request.prompt.prefill
        if prefill.startswith("<section"):
            return "\n<h2>Row</h2>" + "</section>" * ("</section>" in request.grammar)
        return (ANSWERS | answers).get(prefill, fenced("<p>Whole</p>\n"))

    return Script(repeat(model), parameters=10**9)


def links(text):
    return re.findall(r'href="([^"]*)"', text)


def test_listed_pages_share_a_stylesheet_and_link_to_each_other(guided):
    run = guided(backend=site_model(), render_pages=True)
    report = run.ask(LISTED)
    assert (report.status, report.problems) == ("done", ())
    assert report.files == ("style.css", "index.html", "more/our-crew.html")
    assert [todo.status for todo in run.logged(events.TodosEdited)[-1].todos] == ["done"] * 3
    styles, crew = run.text("style.css"), run.text("more/our-crew.html")
    assert "--hue: 175;" in styles and styles.endswith("border-radius: 9px; }\n")
    assert set(links(crew)) == {"../style.css", "../index.html", "our-crew.html"}
    assert '<a href="our-crew.html" aria-current="page">Our crew</a>' in crew
    assert "<title>Our crew · Oars &amp; Co</title>" in crew and crew.count("<section") == 2


def test_pages_that_are_asked_for_in_prose_get_a_todo_each(guided):
    run = guided(backend=site_model())
    assert run.ask("A site: home, and a crew page.").files == ("index.html", "crew.html")
    assert "--hue: 175;" in run.text("crew.html") and "index.html" in links(run.text("crew.html"))


def test_a_page_that_exists_may_be_named_beside_a_new_site(guided, agent):
    agent.plant("old.html", "<p>Mine</p>")
    run = guided(backend=site_model())
    assert run.ask("A site like old.html: home, and a crew page.").files[-1] == "crew.html"


def test_prose_that_asks_for_one_page_gets_one(guided):
    run = guided(backend=site_model(**{"Asks for:": " a page\nPages: 1", "Sections:": " none"}))
    assert run.ask("A page: a welcome, and the crew.").files == ("index.html",)


def test_a_site_starts_with_the_page_that_the_model_set_out_to_write(guided):
    plan = ANSWERS["Asks for:"].replace("index", "boat")
    run = guided(backend=site_model(first="www/boat.html", **{"Asks for:": plan}))
    assert run.ask("Two pages, from www/boat.html").files == ("www/boat.html", "www/crew.html")
    assert any('first ::= "boat.html"' in (each[0].grammar or "") for each in run.backend.passes)


def test_a_sentence_about_one_page_reaches_a_section_of_it(guided):
    run = guided(backend=site_model())
    run.ask("A site of two pages. The crew are Ada and Bo.")
    home, crew = (each.parts[0].text for each in run.logged(events.PartsPlanned))
    assert (home, crew) == ("First", "First: The crew are Ada and Bo.")


def test_a_wish_that_the_theme_meets_gets_no_rule(guided):
    run = guided(backend=site_model(**{"```css\n": "```"}))
    assert run.ask(LISTED).status == "done" and "9px" not in run.text("style.css")


def test_pages_that_the_model_finds_in_prose_never_replace_one_that_exists(guided, agent):
    agent.plant("crew.html", "<p>Mine</p>")
    run = guided(backend=site_model(**{"Sections:": " none"}))
    assert run.ask("A site: home, and a crew page.").files == ("index.html",)


def test_a_stopped_site_resumes_inside_its_page_after_a_restart(guided):
    run = guided(backend=site_model())
    run.stop_after("<h2>Row")
    assert run.ask(LISTED).status == "stopped"
    run.close()
    run = guided(backend=site_model(starts=False))
    report = run.resume()
    assert (report.status, report.files) == ("done", ("index.html", "more/our-crew.html"))
    home = run.text("index.html")
    assert home.count("<section") == 2 and home.count("<header>") == 1
    assert "../style.css" in links(run.text("more/our-crew.html"))


def test_a_link_to_a_later_file_is_no_problem_and_one_to_no_file_is(play):
    bodies = [*(f'<a href="{name}.html">Next</a>\n' for name in "bc"), "Notes\n"]
    plan = {"Files to write:": "\n- a.html\n- b.html\n- notes.md"}
    request, start = "Two tools\n1. a.html\n2. b.html\n3. notes.md", choose("write_file", "a.html")
    _, report = play({}, request, start, bodies, plan, render_pages=True, effort="quick")
    assert [(each.path, each.kind) for each in report.problems] == [("b.html", "dead_anchor")]


def test_the_users_listed_lines_reach_a_page_that_the_model_planned(guided):
    run = guided(backend=site_model(**{"Place:": " crew.html"}))
    run.ask("A site: home, and a crew page.\nThe crew:\n- Ada, on 555-0100\n- Bo")
    home, crew = ([part.text for part in each.parts] for each in run.logged(events.PartsPlanned))
    assert (home, crew) == (["First", "Second"], ["First: Ada, on 555-0100; Bo", "Second"])


def test_a_pages_own_line_reaches_its_sections_as_the_user_wrote_it(guided):
    run = guided(backend=site_model(**{"Place:": " Second"}))
    run.ask(LISTED.replace("with a welcome", "- first, a row costs £20"))
    home = run.logged(events.PartsPlanned)[1].parts
    assert [part.text for part in home] == ["First", "Second: a row costs £20"]


def test_listed_pages_get_nothing_of_the_kit_unless_the_model_chooses_it(guided):
    run = guided(backend=site_model(**{"Build it:": " as a single tool, from scratch"}))
    assert run.ask(LISTED).kit == ()
    assert run.text("index.html") == "<p>Whole</p>\n"
