"""Recognises text that a program fills in first, so that its source is not what a parser gets."""

import re

_STATEMENT = re.compile(
    r"\{%-?\s*\w+[^\n]*%\}|<%[^\n]*%>|<%[=-]?\s|<\?(php|=)|\{\{-?\s*([#^]\w|(if|range) |url_for\()"
)
_PLACEHOLDER = re.compile(r"(?<!\$)\{\{[^{}\n]+\}\}")  # `${{ }}` is a string to a workflow's YAML.


def is_template(text: str) -> bool:
    """Whether a server must fill it in. A placeholder alone may be for a script in the browser."""
    return _STATEMENT.search(text) is not None


def has_placeholders(text: str) -> bool:
    return is_template(text) or _PLACEHOLDER.search(text) is not None
