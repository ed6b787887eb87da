"""Pages that each hold the same menu, twice, and the same styles."""

from tests.support.small_model import do

NAMES = ("Home", "Tea", "Cake")


def page(here, top=NAMES, rule="h2 { margin: 0; }", parts=("Hello", "Hours")):
    def menu(tag, names):
        marks = {name: ' aria-current="page"' * (name == here) for name in names}
        links = "".join(f'    <a href="{n}.html"{marks[n]}>{n}</a>\n' for n in names)
        return f"<{tag}>\n  <nav>\n{links}  </nav>\n</{tag}>\n"

    sections = (f'<section id="{n}">\n  <h2>{n}</h2>\n</section>\n' for n in parts)
    body = menu("header", top) + "".join(sections) + menu("footer", NAMES)
    return f"<style>\n{rule}\n</style>\n<body>\n{body}</body>\n"


def site(**changes):
    return {f"{name}.html": page(name, **changes) for name in NAMES}


def texts(run):
    return {path: run.text(path) for path in site()}


def test_a_removed_link_leaves_the_same_menu_of_every_page(play):
    run, _ = play(site(), "Drop the Cake link", do("Home.html", "remove the Cake link"))
    assert texts(run) == site(top=("Home", "Tea"))


def test_links_change_places_within_their_menu_on_every_page(play):
    action = do("Home.html", "change the order of Cake and Tea")
    run, _ = play(site(), "In the menu, Cake comes before Tea", action)
    assert texts(run) == site(top=("Home", "Cake", "Tea"))


def test_a_reworded_link_keeps_each_pages_mark(play):
    files = {path: text[: text.index("<footer")] + "</body>\n" for path, text in site().items()}
    action, link = (
        do("Home.html", "change the text of the Tea link"),
        '<a href="Tea.html">Teas</a>\n',
    )
    run, _ = play(files, "The Tea link should be plural", action, [link], effort="quick")
    assert texts(run) == {path: text.replace(">Tea<", ">Teas<") for path, text in files.items()}


def test_a_link_that_names_the_page_does_not_move_its_header(play):
    action = do("Home.html", "change the order of Hours and Hello")
    run, _ = play(site(), "On the home page, put Hours above Hello", action)
    assert run.text("Home.html") == page("Home", parts=("Hours", "Hello"))


def test_a_rule_changes_on_the_sites_pages_and_names_no_made_up_variable(play):
    files = site() | {"other.html": page("Home")}
    rules = [f"h2 {{\n  color: {value};\n}}\n" for value in ("var(--green)", "green")]
    run, _ = play(files, "Green headings", do("Home.html", "change the CSS of headings"), rules)
    assert texts(run) == site(rule="h2 { margin: 0; color: green; }")
    assert run.text("other.html") == files["other.html"]


def test_a_variable_that_a_rule_prescribes_is_not_made_up(play):
    files = {"AGENTS.md": "- Links take var(--sea).\n", "a.css": "a { color: red; }\n"}
    action, rule = do("a.css", "change the CSS of the links"), "a {\n  color: var(--sea);\n}\n"
    run, report = play(files, "Make the links blue", action, [rule], effort="quick")
    assert (report.status, run.text("a.css")) == ("done", "a { color: var(--sea); }\n")
