"""The markup that takes an unfinished page on to its body, or to its end."""

import re

from webide.workspace.outline import open_constructs

_TAG = re.compile(r"<([a-z][\w-]*)")


def end_tags(path: str, text: str, inside: str | None = None) -> str:
    """For what is open inside that element, or for all. Nothing in a rule, function or comment."""
    found = [_TAG.match(name) for name in open_constructs(path, text)]
    tags = [each[1] for each in found if each]
    if len(tags) < len(found) or (inside or "html") not in tags:
        return ""
    closed = tags[tags.index(inside) + 1 :] if inside else tags
    return "".join(f"</{tag}>\n" for tag in reversed(closed))


def body_opening(path: str, text: str) -> str:
    """Nothing if the page has a body, or cannot start one from here."""
    if "<body" in text.lower() or not end_tags(path, text):
        return ""
    return end_tags(path, text, inside="html") + "<body>\n"
