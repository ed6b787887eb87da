"""The script that is added to each page, and tells the IDE about its console and its address."""

import re

from markupsafe import Markup

from webide.assets import STATIC

BRIDGE_PATH = "/.webide/bridge.js"  # Dotfiles are never served, so no project file has this name.
# Only these may come before a doctype without putting the page into quirks mode.
_UP_TO_DOCTYPE = re.compile(r"(?:\s|<!--.*?-->|<\?[^>]*>)*+<!doctype[^>]*>", re.I | re.S)
_PARTS = ("preview-inspector.js", "preview-navigation.js", "preview-bridge.js")


def bridge_script() -> str:
    """One script in one scope, so that the page gets no new global."""
    parts = "".join((STATIC / name).read_text(encoding="utf-8") for name in _PARTS)
    return f"(() => {{{parts}}})();"


def with_bridge(page: str, nonce: str = "", **data: str) -> str:
    """Puts the bridge before every other script, on a line that is already there."""
    given = {f"data-{name}": value for name, value in data.items()} | {"nonce": nonce}
    pairs = (Markup(' {}="{}"').format(name, value) for name, value in given.items() if value)
    page = page.removeprefix("\ufeff")
    start = match.end() if (match := _UP_TO_DOCTYPE.match(page)) else 0
    return f'{page[:start]}<script src="{BRIDGE_PATH}"{"".join(pairs)}></script>{page[start:]}'
