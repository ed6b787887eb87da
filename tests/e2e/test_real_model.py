"""The whole stack on llama.cpp. The 135M model proves the plumbing, not the quality."""

import re

import pytest
from playwright.sync_api import expect

from webide.core import events

PATIENCE_MS = 240_000
OUTSIDE = re.compile(r"^https?://(?!(127\.0\.0\.1|\w+\.localhost):)")


@pytest.mark.real_model
def test_a_real_model_writes_a_page_that_is_shown_previewed_and_edited(root, start, real_model):
    running = start(
        model=str(real_model),
        context=2048,
        seed=5,
        threads=1,
        reply_tokens=200,
        part_tokens=1000,
        render_pages=False,
    )
    # The model's page may ask for anything, such as a library or a picture that it made up.
    running.context.own += ["http://", "https://"]
    running.context.route(OUTSIDE, lambda route: route.abort())
    ide, passes = running.visit(), []
    running.project.follow(
        lambda _, event: isinstance(event, events.PassFinished) and passes.append(event)
    )

    # A model this small only writes reliably when asked in the words of its own example.
    # It may never finish its script, and what a seed gives differs between processors.
    for topic in ("weather", "welcome", "contact", "news"):
        closing = ide.ask(f"Can you build a {topic} page?", timeout=PATIENCE_MS)
        if any(root.glob("*.html")):
            break
        ide.button("New conversation").click()
        expect(ide.closing).to_have_count(0)

    expect(closing).to_contain_text("1 changed")
    (page,) = root.glob("*.html")
    text = page.read_text(encoding="utf-8")
    expect(ide.file_card(page.name)).to_contain_text(f"{len(text.splitlines())} lines")
    ide.expect_editor_text(text)

    ide.editor.click()
    ide.page.keyboard.press("ControlOrMeta+Home")
    ide.page.keyboard.insert_text("<p>Typed by hand</p>")
    ide.save()
    expect(ide.preview.get_by_text("Typed by hand")).to_be_attached()
    assert ide.preview.locator("html *").count() > 3

    earlier = len(passes)
    ide.send("Nice, thank you")
    expect(ide.page.locator(".closing, .approval-card")).to_have_count(2, timeout=PATIENCE_MS)
    last, first = passes[earlier - 1 : earlier + 1]
    new_tokens = first.prompt_tokens - last.prompt_tokens - last.generated_tokens
    assert first.evaluated_tokens <= new_tokens + 1 < first.prompt_tokens // 4
