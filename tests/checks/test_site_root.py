from webide.checks.site import ORIGIN, Site

PAGE = (
    '<!doctype html><h1>Home</h1><script src="/app.js"></script><script src="../out.js"></script>'
)


def test_a_page_is_checked_under_the_root_that_the_preview_uses(checker, tmp_path):
    (tmp_path / "public").mkdir()
    (tmp_path / "public/app.js").write_text("\nthrow new Error(`at ${location.pathname}!`)")
    (tmp_path / "out.js").write_text("")
    problems = checker.check(tmp_path, "public/index.html", PAGE)
    assert any(p.path == "public/app.js" and "at /!" in p.message for p in problems)
    assert any("public/out.js" in p.message for p in problems)


def test_a_chosen_root_counts_for_the_pages_inside_it(tmp_path):
    (tmp_path / "web").mkdir()
    (tmp_path / "notes.txt").write_text("")
    (tmp_path / "web/link.txt").symlink_to("../notes.txt")
    inside, outside = (Site(tmp_path, p, {p: ""}, "web") for p in ("web/a.html", "b/a.html"))
    assert (inside.url, outside.url) == (f"{ORIGIN}/a.html", f"{ORIGIN}/b/a.html")
    assert inside.lacks("web/link.txt") and not outside.lacks("web/link.txt")
