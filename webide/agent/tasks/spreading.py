"""Carries a change to the other places that say the same: a shared menu or rule, a number."""

import re
from dataclasses import replace
from functools import partial

from webide.agent.tasks import locate
from webide.agent.tasks.placing import margin_of
from webide.agent.tasks.task import Candidate, Place, Source
from webide.agent.tasks.views import with_templates
from webide.agent.tasks.writing import Brief
from webide.context.passages import text_of
from webide.files.lines import at_the_margin, diff, split_lines
from webide.outlines.pieces import is_page, is_program, language, pieces_of

# An email address or a phone number. A price, a time or a date may be another thing's too.
_DATE = r"\d{4}-\d\d-\d\d|(\d\d?-\d\d?|\d{4})-\d{4}$"
_CONTACT = re.compile(rf".+@.+|(?!{_DATE})(?=(\D*\d){{7}})[+(\d][\d() -]+")
# A number with spaces ends in four digits or more, as an amount in thousands does not.
_SPACED = (
    r"(?<![\d:.,-])(?<!\d )(?:\(\d{3}\) \d{3}-|\+\d{1,3} (?:\d{1,4} ){1,3}|0\d{2,4} (?:\d{3,4} )?"
    r"|(?:\d{3} ){1,2})\d{4,6}(?![\d:-])"
)
_SHARED = ("nav", "header", "footer", "aside")
_CURRENT = re.compile(r""" (?:aria-current=["']\w+["']|class=["'](?:active|current)["'])""")
_HREF = re.compile(r"""href=["']([^"']*)["']""")
_VALUE = re.compile(rf"{_SPACED}|[\w@+(][\w@.+()/-]*[\w)]|\w")


def completed(brief: Brief, candidate: Candidate) -> Candidate:
    """With the other files that its change calls for."""
    return _spread(brief, with_templates(brief, candidate))


def _spread(brief: Brief, candidate: Candidate) -> Candidate:
    """It reaches only the files that were searched: those that the user named, if any."""
    place, run = candidate.place, brief.run
    if not (place and candidate.is_complete) or is_program(place.path) or locate.pointed_at(run):
        return candidate
    hunks = diff(place.source.lines, split_lines(candidate.text))
    if any(h.old_start < place.span.start or h.old_end > place.span.stop for h in hunks):
        return candidate
    searched = locate.sources(run, place.path, brief.words)
    files = {each.path: each for each in searched if language(each.path) in ("html", "markdown")}
    files[place.path] = place.source
    texts = {path: source.text for path, source in files.items()} | {place.path: candidate.text}
    growth = len(split_lines(candidate.text)) - len(place.source.lines)
    new = text_of(split_lines(candidate.text), range(place.span.start, place.span.stop + growth))
    if swap := _one_value(place.text, new, brief.words):
        old_value = re.compile(rf"(?<![\w.@-]){re.escape(swap[0])}(?![\w@-]|\.\w)")
        swapped = partial(old_value.sub, lambda _: swap[1])
        texts = {path: swapped(source.text) for path, source in files.items()}
        # The model's own lines stay as it wrote them.
        around = Source(place.path, texts[place.path])
        own = split_lines(candidate.text)[place.span.start : place.span.stop + growth]
        texts[place.path] = around.spliced(place.span, "".join(own))
    else:
        others = [path for path in texts if path != place.path and is_page(path)]
        is_rule = place.piece.kind == "rule"
        others = [path for path in others if not is_rule or _shares_rule(files[path], place)]
        shared = [place] if is_rule else _shared_around(place)
        texts |= {path: _with_twin(files[path], shared, candidate.text) for path in others}
    changed = {files[path]: text for path, text in texts.items() if text != files[path].text}
    if changed == candidate.files or place.source not in changed:
        return candidate
    how = f"{candidate.how}, and carried that to the places that said the same"
    return replace(candidate, files={place.source: changed[place.source], **changed}, how=how)


def _one_value(old: str, new: str, words: str) -> tuple[str, str] | None:
    """The contact detail that gave way to one which the user gave, if nothing else changed."""
    before, after = _VALUE.findall(old), _VALUE.findall(new)
    pairs = {(a, b) for a, b in zip(before, after, strict=False) if a != b}
    if len(before) != len(after) or len(pairs) != 1:
        return None
    ((was, now),) = pairs
    is_given = now.rpartition(") ")[2] in words  # An area code that stays may go unsaid.
    return (was, now) if contacts_in(was) and is_given else None


def contacts_in(text: str) -> set[str]:
    return {v for v in _VALUE.findall(text) if _CONTACT.fullmatch(v) and not v.isdecimal()}


def _shares_rule(page: Source, rule: Place) -> bool:
    """Only pages that are linked are one site, and under `@media` it would be another rule."""
    linked = {href.rpartition("/")[2] for href in _HREF.findall(rule.source.text)}
    places = (Place(page, each) for each in pieces_of(page.path, page.text))
    twins = [each for each in places if each.text.strip() == rule.text.strip()]
    is_nested = any(up.kind == "rule" for each in [rule, *twins] for up in each.piece.ancestors)
    return page.path.rpartition("/")[2] in linked and not is_nested


def _shared_around(place: Place) -> list[Place]:
    """The place and the shared parts that hold it, from the inside. Empty where none does."""
    holders = [each for each in [place.piece, *place.piece.ancestors] if each.tag in _SHARED]
    return [Place(place.source, each) for each in [place.piece, *holders] if holders]


def _with_twin(source: Source, around: list[Place], text: str) -> str:
    """`text` is the changed file. The twin keeps its own mark on the current page's link."""
    own, lines = [*map(_unmarked, source.lines)], split_lines(text)
    for place in around:
        wanted = [*map(_unmarked, place.source.lines[place.span.start : place.span.stop])]
        starts = [n for n in range(len(own)) if own[n : n + len(wanted)] == wanted]
        if len(starts) == 1:
            span = range(starts[0], starts[0] + len(wanted))
            old = source.lines[span.start : span.stop]
            new = lines[place.span.start : place.span.stop + len(lines) - len(place.source.lines)]
            margin = at_the_margin(text_of(source.lines, span))[1]
            shifted = at_the_margin("".join(new).rstrip("\n"))[0].split("\n") if new else []
            twin = (margin + margin_of(e) + _as_in(old, e) for e in shifted)
            return source.spliced(span, "".join(f"{each.rstrip()}\n" for each in twin))
    return source.text


def _as_in(twin: list[str], line: str) -> str:
    """The line with the marks that the twin has on the same link."""
    plain = _unmarked(line)
    if same := [each.strip() for each in twin if _unmarked(each) == plain]:
        return same[0]
    alike = (each for each in twin if _HREF.findall(each) == _HREF.findall(plain))
    marks = "".join(_CURRENT.findall(next(alike, "")))
    return _HREF.sub(lambda found: found[0] + marks, plain, count=1)


def _unmarked(line: str) -> str:
    return _CURRENT.sub("", line).strip()
