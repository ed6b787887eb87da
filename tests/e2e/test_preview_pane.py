from playwright.sync_api import expect

SITE = {
    "index.html": """<!doctype html>
<link rel="stylesheet" href="css/a.css">
<h1>Home</h1><p id="visits"></p>
<a href="#plans">Plans</a> <a href="about.html">About</a>
<div style="height: 3000px"></div>
<h2 id="plans">Our plans</h2>
<script type="module" src="js/main.js"></script>
""",
    "about.html": "<!doctype html><h1>About us</h1>",
    "css/a.css": "h1 { color: rgb(200, 0, 0) }\n",
    "js/main.js": """import { greeting } from "./words.js";
localStorage.setItem("greeting", greeting);
document.querySelector("#visits").textContent = localStorage.getItem("greeting");
boom();
""",
    "js/words.js": 'export const greeting = "hello";\n',
}


def make_site(root):
    for path, text in SITE.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)


def test_a_page_behaves_as_in_a_tab_and_its_error_opens_the_editor_at_the_line(root, start):
    make_site(root)
    ide = start().visit()

    expect(ide.preview.locator("h1")).to_have_css("color", "rgb(200, 0, 0)")
    expect(ide.preview.locator("#visits")).to_have_text("hello")
    ide.preview.get_by_role("link", name="Plans").click()
    expect(ide.preview.locator("#plans")).to_be_in_viewport()

    errors = ide.page.locator(".page-errors")
    expect(errors).to_contain_text("boom is not defined")
    errors.get_by_role("button", name="js/main.js:4").click()
    expect(ide.page.locator(".cm-activeLine")).to_have_text("boom();")

    ide.type_after("boom", "", erase=len("boom();"))
    ide.save()
    expect(errors).to_have_count(0)
    expect(ide.preview.locator("#plans")).to_be_in_viewport()


def test_the_preview_follows_links_changes_width_and_opens_in_a_tab(root, start):
    make_site(root)
    ide = start().visit()

    ide.preview.get_by_role("link", name="About").click()
    expect(ide.field("Address")).to_have_value("/about.html")
    expect(ide.page.locator(".page-errors")).to_have_count(0)
    (root / "about.html").write_text("<!doctype html><h1>About them</h1>")
    expect(ide.preview.locator("h1")).to_have_text("About them")

    ide.button("Phone width").click()
    expect(ide.page.locator("iframe.shown")).to_have_css("width", "375px")
    ide.button("Code").click()
    expect(ide.page.locator("iframe")).to_have_count(0)
    ide.button("Preview").click()
    expect(ide.preview.locator("h1")).to_have_text("About them")

    with ide.page.context.expect_page() as opened:
        ide.page.get_by_role("link", name="Open in a new tab").click()
    expect(opened.value.locator("h1")).to_have_text("About them")


def test_a_page_that_grabs_the_focus_does_not_take_it_from_someone_typing(root, start):
    (root / "index.html").write_text(
        "<!doctype html>\n<h1>Form\n</h1><input>\n"
        "<script>document.querySelector('input').focus()</script>\n"
    )
    ide = start().visit()
    expect(ide.preview.locator("h1")).to_have_text("Form")
    ide.open_file("index.html")
    ide.type_after("Form", " one")
    ide.editor.evaluate("e => { e.blurs = 0; e.addEventListener('blur', () => e.blurs++) }")
    ide.save()
    expect(ide.preview.locator("h1")).to_have_text("Form one")

    ide.page.keyboard.type(" two")
    expect(ide.editor).to_contain_text("Form one two")
    assert ide.editor.evaluate("e => e.blurs") == 0
