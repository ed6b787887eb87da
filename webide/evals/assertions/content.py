"""Assertions on what a page or a document says. A page is judged by its visible text."""

import re
from itertools import pairwise
from typing import Literal

from pydantic import Field, PositiveInt

from webide.checks.fault import shorten
from webide.evals.assertions.base import FileAssertion, Finding, none_of
from webide.evals.evidence import Evidence, Region
from webide.evals.schema import OneOrMore, Pattern, Share, Text
from webide.outlines.pieces import is_page

MIN_SENTENCE_WORDS = 5  # Labels, such as "Get started", repeat for good reasons.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_FILLER = re.compile(
    r"lorem ipsum|dolor sit amet|consectetur adipiscing"
    r"|\b(?:placeholder|dummy|filler) (?:text|content)\b"
    r"|\b(?:text|content|description|title|details) (?:goes|will go) here\b"
    r"|\b(?:your|add|insert) (?:text|content|description|title) here\b"
    r"|\[(?:insert|add) [^\]\n]*\]"
    r"|^\W*(?:description (?:of|for) )?(?:feature|card|item|title|heading) (?:\d+|one|two)\W*$",
    re.IGNORECASE | re.MULTILINE,
)


class Headings(FileAssertion):
    """Each pattern matches one heading. Lower headings that repeat its words do not count."""

    headings: OneOrMore[Pattern]

    def judge(self, evidence: Evidence) -> Finding:
        if is_page(self.file):
            headings = list(evidence.survey(self.file).headings)
        else:
            headings = _markdown_headings(evidence.text(self.file))
        faults = []
        for pattern in self.headings:
            levels = [level for level, text in headings if re.search(pattern, text, re.IGNORECASE)]
            if (count := levels.count(min(levels, default=0))) != 1:
                faults.append(f"{pattern}: {count} times")
        return none_of(faults, f"all {len(self.headings)} once")


def _markdown_headings(text: str) -> list[tuple[int, str]]:
    from markdown_it import MarkdownIt

    pairs = pairwise(MarkdownIt().parse(text))
    return [(int(tag.tag[1]), title.content) for tag, title in pairs if tag.type == "heading_open"]


class Section(FileAssertion):
    section: Pattern  # Searched in a region's tag, id, classes and own heading.
    with_text: OneOrMore[Pattern] | None = None
    holding: dict[Text, PositiveInt] = Field(default={})  # The least matches of each selector.
    once: bool = True

    def judge(self, evidence: Evidence) -> Finding:
        regions = evidence.survey(self.file, tuple(self.holding)).regions
        named = [
            n for n, r in enumerate(regions) if re.search(self.section, r.label, re.IGNORECASE)
        ]
        if not named:
            outermost = [shorten(region.label, 30) for region in regions if region.parent is None]
            return Finding(False, f"no such section among: {', '.join(outermost) or 'none'}")
        whole = {number for number in named if not self._lacks(regions[number])}
        if not whole:
            first = regions[named[0]]
            return Finding(False, f"{shorten(first.label)} lacks {', '.join(self._lacks(first))}")
        found = [regions[n] for n in sorted(whole) if whole.isdisjoint(_around(regions, n))]
        labels = "; ".join(shorten(region.label, 40) for region in found)
        return Finding(len(found) == 1 or not self.once, f"{len(found)} found: {labels}")

    def _lacks(self, region: Region) -> list[str]:
        texts = [p for p in self.with_text or () if not re.search(p, region.text, re.IGNORECASE)]
        counts = zip(self.holding.items(), region.holds, strict=True)
        return texts + [
            f"{least} {what} (has {has})" for (what, least), has in counts if has < least
        ]


def _around(regions: tuple[Region, ...], number: int) -> list[int]:
    parent = regions[number].parent
    return [] if parent is None else [parent, *_around(regions, parent)]


class RepeatedSentencesBelow(FileAssertion):
    repeated_sentences_below: Share

    def judge(self, evidence: Evidence) -> Finding:
        pieces = _SENTENCE_END.split(evidence.readable_text(self.file).casefold())
        worded = (tuple(re.findall(r"\w+", piece)) for piece in pieces)
        sentences = [words for words in worded if len(words) >= MIN_SENTENCE_WORDS]
        if not sentences:
            return Finding(False, "no sentences")
        repeats = len(sentences) - len(set(sentences))
        share = repeats / len(sentences)
        measured = f"{share:.1%}: {repeats} of {len(sentences)} sentences"
        return Finding(share < self.repeated_sentences_below, measured)


class NoFiller(FileAssertion):
    no_filler: Literal[True]

    def judge(self, evidence: Evidence) -> Finding:
        found = _FILLER.findall(evidence.readable_text(self.file))
        return none_of([repr(text.strip()) for text in dict.fromkeys(found)][:5], "none")
