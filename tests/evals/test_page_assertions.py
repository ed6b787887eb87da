import pytest

BODY = """<body>
<header><h1>Kiln</h1><nav><a href="#prices">Prices</a></nav><button id="menu">Menu</button></header>
<div class="wrap"><section id="prices"><div class="prices-grid"><h2>Prices</h2>
<p>A bowl costs ten euros.</p><table><tr><td>bowl</td></tr><tr><td>mug</td></tr></table></div>
</section></div><input id="filter"><div id="zone">Drop here</div><ul id="links"><li>Home</li></ul>
<p id="end" style="margin-top: 200vh">We fire every Friday at noon.</p>"""
GOOD = f"""<!doctype html><html><style>
body {{ background: #101827; color: #eee }} a, h1, h2 {{ color: #f97316 }}
@media (max-width: 500px) {{ #links {{ opacity: 0 }} #links.open {{ opacity: 1 }} }}
</style>{BODY}<script>
const $ = (id) => document.getElementById(id);
$("menu").onclick = () => $("links").classList.toggle("open");
$("filter").onkeyup = () => document.querySelectorAll("tr").forEach(
  (row) => row.hidden = !row.textContent.includes($("filter").value));
$("zone").ondrop = (event) => $("zone").textContent = event.dataTransfer.files[0].name;
window.onscroll = () => $("end").style.color = "white";
</script></body></html>"""
BAD = f"""<!doctype html><html><style>
p {{ color: #eee }} h1, h2 {{ color: blue }} table {{ width: 900px }} #links {{ opacity: 0 }}
</style>{BODY}<section><h2>Prices</h2><p>A bowl costs ten euros.</p><p>Lorem ipsum</p></section>
<a href="#gone">Gone</a><img src="gone.png"><img src="https://example.invalid/a.png">
<script>boom()</script></body></html>"""
FAULTS = ("script_error", "outside_request", "missing_asset", "dead_anchor", "overflow")
BEHAVIOURS = [
    {"steps": [{"viewport": [375, 700]}, {"click": "#menu"}], "then": {"visible": "#links"}},
    {"steps": {"fill": "#filter", "text": "mug"}, "then": {"visible": "tr", "count": 1}},
    {"steps": {"drop": "#zone", "file_name": "a.pdf"}, "then": {"text": "pdf", "within": "#zone"}},
    {"steps": {"scroll": "#end"}, "then": {"style_changed": "color", "of": "#end"}},
]


@pytest.fixture(scope="module")
def good(judge_on):
    return judge_on("a.html", GOOD)


@pytest.fixture(scope="module")
def bad(judge_on):
    return judge_on("a.html", BAD)


@pytest.mark.parametrize(
    "assertion",
    [
        *({"free_of": fault} for fault in FAULTS),
        {"min_readable_share": 0.95},
        {"background": "dark"},
        {"accent": "orange"},
        {"headings": ["kiln", "prices"]},
        {"section": "prices"},
        {"repeated_sentences_below": 0.1},
        {"no_filler": True},
    ],
    ids=str,
)
def test_a_measure_tells_a_good_page_from_a_bad_one(good, bad, assertion):
    assert good(assertion).verdict == "passed", good(assertion).measured
    assert bad(assertion).verdict == "failed"


@pytest.mark.parametrize("behaviour", BEHAVIOURS, ids=lambda behaviour: str(behaviour["steps"]))
def test_a_behaviour_passes_only_where_it_works(good, bad, behaviour):
    worked, dead = good(behaviour), bad(behaviour | {"timeout": 0.1})
    assert (worked.verdict, dead.verdict) == ("passed", "failed"), worked.measured
    assert "could not render" not in dead.measured


@pytest.mark.parametrize(("stays", "verdict"), [("true", "passed"), ("false", "failed")])
def test_what_a_reload_would_wipe_is_not_shown(judge_on, stays, verdict):
    page = f"""<form onsubmit="o.textContent = 'Sent'; return !{stays}"><button>Go</button></form>
    <p id="o"></p>"""
    behaviour = {"steps": {"click": "button"}, "then": {"text": "Sent"}}
    assert judge_on("a.html", page)(behaviour).verdict == verdict


def test_a_section_must_hold_what_was_asked_for(good):
    assert good({"section": "prices", "with_text": "mug", "holding": {"tr": 2}}).verdict == "passed"
    lacking = good({"section": "prices", "with_text": "vase", "holding": {"tr": 3}})
    assert lacking.verdict == "failed"
    assert lacking.measured.endswith("lacks vase, 3 tr (has 2)")
    assert good({"section": "about"}).verdict == "failed"
