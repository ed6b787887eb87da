"""A look at a screen in both themes and at both promised widths."""

import os
from pathlib import Path

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
_RUN = """async (selector) => {
    const { violations } = await axe.run(selector, { resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => [id, html.slice(0, 90)]));
}"""


def audit(page, name, selector):
    """axe finds nothing in `selector`. WEBIDE_SCREENSHOTS names a folder for screenshots."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        assert page.evaluate(_RUN, selector) == [], theme
        if folder := os.environ.get("WEBIDE_SCREENSHOTS"):
            size = page.viewport_size
            for width, height in ((1024, 720), (1440, 860)):
                page.set_viewport_size({"width": width, "height": height})
                page.wait_for_timeout(300)
                page.screenshot(path=Path(folder, f"{name}-{theme}-{width}.png"))
            page.set_viewport_size(size)
