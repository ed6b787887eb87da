from tests.support.replies import choose, say

PAGE = """<input id="name"><button id="go">Go</button><p id="out"></p>
<script>
go.onclick = () => { out.textContent = `Hello, ${document.all.name.value}`; boom(); };
</script>
"""


def test_the_model_types_clicks_and_reads_the_result_and_the_console(agent):
    agent.plant("a.html", PAGE)
    run = agent(choose("use_page", "a.html | type #name = Ada | click #go"), say("Tried."))
    assert run.ask().status == "done"
    assert "Hello, Ada" in run.prompts[1]
    assert "boom is not defined" in run.prompts[1]
