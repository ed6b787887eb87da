"""The whole stack on llama.cpp. The 135M model proves the plumbing, not the quality."""

import pytest
from playwright.sync_api import expect

from tests.support.small_model import do
from webide.core import events
from webide.core.call_syntax import REPLY_HEAD
from webide.core.grammar import literal

PATIENCE_MS = 240_000
PAGE = """<html>
<style>
a {
  margin: 1px;
}
</style>
<h1>Weather</h1>
<a href="#">Links</a>
</html>
"""


@pytest.mark.real_model
def test_a_real_models_text_is_shown_previewed_and_edited(root, start, real_model, monkeypatch):
    # What a model this small chooses to do differs between processors, so it is left no choice.
    actions = iter([do("weather.html", "change the CSS of the links")])
    monkeypatch.setattr(
        "webide.agent.next_action.head_grammar",
        lambda *_: f"root ::= {literal(next(actions, REPLY_HEAD))}",
    )
    (root / "weather.html").write_text(PAGE)
    running = start(
        model=str(real_model),
        context=2048,
        seed=5,
        threads=1,
        reply_tokens=40,
        part_tokens=1000,
        render_pages=False,
    )
    ide, passes = running.visit(), []
    running.project.follow(
        lambda _, event: isinstance(event, events.PassFinished) and passes.append(event)
    )

    closing = ide.ask("make the links red", timeout=PATIENCE_MS)
    expect(closing).to_contain_text("1 changed")
    text = (root / "weather.html").read_text(encoding="utf-8")
    assert len(text) > len(PAGE) and "<h1>Weather</h1>" in text
    expect(ide.file_card("weather.html")).to_contain_text(f"{len(text.splitlines())} lines")
    ide.expect_editor_text(text)

    ide.editor.click()
    ide.page.keyboard.press("ControlOrMeta+Home")
    ide.page.keyboard.insert_text("<p>Typed by hand</p>")
    ide.save()
    expect(ide.preview.get_by_text("Typed by hand")).to_be_attached()
    assert ide.preview.locator("html *").count() > 3

    earlier = len(passes)
    ide.send("Nice, thank you")
    expect(ide.page.locator(".closing")).to_have_count(2, timeout=PATIENCE_MS)
    last, first = passes[earlier - 1 : earlier + 1]
    new_tokens = first.prompt_tokens - last.prompt_tokens - last.generated_tokens
    assert first.evaluated_tokens <= new_tokens + 1 < first.prompt_tokens // 4
