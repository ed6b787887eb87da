"""HTML: do the tags pair up, and do inline styles and scripts parse?

A browser repairs any markup, so this follows the tags as they were written.
"""

import re
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple

from webide.checks.css import check_css
from webide.checks.data import check_json
from webide.checks.fault import Fault, last_line, shorten
from webide.checks.javascript import check_script
from webide.checks.templates import has_placeholders, is_template

Attributes = list[tuple[str, str | None]]

_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_END_IS_OPTIONAL = re.compile(
    "html|head|body|p|li|dt|dd|option|optgroup|rt|rp|caption|colgroup|thead|tbody|tfoot|tr|td|th"
)
_SKELETON = ("html", "head", "body")
_CLASSIC_SCRIPT_TYPES = ("", "text/javascript", "application/javascript")
_JSON_SCRIPT_TYPES = ("importmap", "application/json", "application/ld+json")


def check_html(text: str) -> list[Fault]:
    if is_template(text):
        return []  # Its branches may each open a tag.
    reader = _Reader()
    reader.feed(text)
    reader.finish(last_line(text))
    return reader.faults


class TagParser(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea", "title")  # type: ignore[misc]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Older versions of Python raise on `<![anything`; to a browser it is a comment.
        return self.parse_bogus_comment(i)


class _Open(NamedTuple):
    tag: str
    line: int
    attributes: dict[str, str | None]

    def __str__(self) -> str:
        name = next((name for name in ("id", "class") if self.attributes.get(name)), None)
        detail = f' {name}="{shorten(self.attributes[name] or "", 40)}"' if name else ""
        return f"<{self.tag}{detail}>"


class _Reader(TagParser):
    def __init__(self) -> None:
        super().__init__()
        self.faults: list[Fault] = []
        self._open: list[_Open] = []
        self._seen: set[str] = set()
        self._ended = False  # By </html>.
        self._done = False  # What follows </html> is one fault, whatever it holds.

    def finish(self, line: int) -> None:
        if self._done:
            return
        if not self.cdata_elem and re.match(r"<[a-zA-Z/!]", self.rawdata):
            self.faults.append(Fault(line, f"The text ends inside `{shorten(self.rawdata, 40)}`."))
        elif not self.cdata_elem:
            self.close()
        self._report_unclosed(self._open)

    def handle_decl(self, decl: str) -> None:
        self._after_end(f"<!{decl}>")
        self._seen.add("!doctype")

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        if self._after_end(f"<{tag}>"):
            return
        element = _Open(tag, self.getpos()[0], dict(attrs))
        if tag in _SKELETON and tag in self._seen:
            self._report(f"There is a second <{tag}>. A page has only one.")
        self._seen.add(tag)
        if not _VOID.fullmatch(tag):
            self._open.append(element)

    def handle_startendtag(self, tag: str, attrs: Attributes) -> None:
        """A framework's compiler closes `<x />`. After `<script />`, a browser sees no markup."""
        self.handle_starttag(tag, attrs)
        if self._done or _VOID.fullmatch(tag):
            return
        is_xml = self._inside("svg", "math") or "xmlns" in self._open[0].attributes
        if tag in ("script", "style") and not is_xml:
            self._report(f"<{tag}/> does not close itself. Write <{tag}></{tag}>.")
        self._open.pop()

    def handle_endtag(self, tag: str) -> None:
        if self._after_end(f"</{tag}>") or _VOID.fullmatch(tag):
            return
        depth = len(self._open) - 1
        while depth >= 0 and self._open[depth].tag != tag:
            depth -= 1
        if depth >= 0:
            self._report_unclosed(self._open[depth + 1 :])
            del self._open[depth:]
        elif not self._start_is_implied(tag):
            self._report(f"</{tag}> has no opening <{tag}>.")
        self._ended = tag == "html"

    def handle_data(self, data: str) -> None:
        if not data.strip() or self._after_end(data) or not self._open:
            return
        offset = self.getpos()[0] - 1
        self.faults += [
            fault._replace(line=offset + (fault.line or 1))
            for fault in _check_inline(self._open[-1], data)
        ]

    def _after_end(self, content: str) -> bool:
        if self._ended and not self._done:
            self._done = True
            line = self.getpos()[0] + content.count("\n", 0, len(content) - len(content.lstrip()))
            self.faults.append(Fault(line, f"Nothing may follow </html>: {shorten(content, 40)}"))
        return self._done

    def _start_is_implied(self, tag: str) -> bool:
        if tag in _SKELETON:
            return tag not in self._seen and not self._seen.isdisjoint(("!doctype", "html"))
        return tag in ("tbody", "colgroup") and self._inside("table")

    def _inside(self, *tags: str) -> bool:
        return any(element.tag in tags for element in self._open)

    def _report_unclosed(self, elements: list[_Open]) -> None:
        self.faults += [
            Fault(element.line, f"{element} is never closed. Add </{element.tag}>.")
            for element in elements
            if not _END_IS_OPTIONAL.fullmatch(element.tag)
        ]

    def _report(self, message: str) -> None:
        self.faults.append(Fault(self.getpos()[0], message))


def _check_inline(element: _Open, text: str) -> list[Fault]:
    if element.tag not in ("script", "style"):
        return []
    if has_placeholders(text) or "<![CDATA[" in text:
        return []  # A template's placeholder, or XML's wrapper: neither reaches the parser.
    kind = (element.attributes.get("type") or "").strip().lower()
    if element.tag == "style":
        return check_css(text) if kind in ("", "text/css") else []
    if kind in _JSON_SCRIPT_TYPES:
        return check_json(text)
    if kind == "module" or kind in _CLASSIC_SCRIPT_TYPES:
        return check_script(text, module=kind == "module")
    return []


class _StartTags(TagParser):
    def __init__(self) -> None:
        super().__init__()
        self.name_ends: list[tuple[int, int]] = []

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        line, column = self.getpos()
        self.name_ends.append((line, column + 1 + len(tag)))


def mark_lines(text: str) -> str:
    """Gives each element its line as an attribute, so that a browser's finding has a place."""
    tags = _StartTags()
    tags.feed(text)
    lines = text.split("\n")
    cuts_by_line: dict[int, list[int]] = {}
    for line, column in tags.name_ends:
        cuts_by_line.setdefault(line, [0]).append(column)
    for line, cuts in cuts_by_line.items():
        source = lines[line - 1]
        parts = (source[start:end] for start, end in pairwise([*cuts, len(source)]))
        lines[line - 1] = f' data-webide-line="{line}"'.join(parts)
    return "\n".join(lines)
