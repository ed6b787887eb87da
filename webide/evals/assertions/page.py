"""Assertions on how a page renders."""

import colorsys
from collections import Counter
from typing import Literal

from webide.checks.html import TagParser
from webide.checks.inspection import FROZEN
from webide.evals.assertions.base import FileAssertion, Finding, none_of
from webide.evals.evidence import Evidence
from webide.evals.schema import OneOrMore, Share

PageFault = Literal[
    "script_error",
    "outside_request",
    "missing_asset",
    "dead_anchor",
    "overflow",
    "contrast",
    "empty_selector",
]
Hue = Literal["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"]

_HUES_UP_TO: dict[int, Hue] = {
    12: "red",
    45: "orange",
    70: "yellow",
    160: "green",
    195: "teal",
    255: "blue",
    300: "purple",
    345: "pink",
    360: "red",
}
_MIN_CHROMA = 64  # Of 255. Below it lie the tinted greys of backgrounds and text.
_DARK_BELOW, _LIGHT_ABOVE = 0.3, 0.7  # Luma.


class FreeOf(FileAssertion):
    free_of: OneOrMore[PageFault]

    def judge(self, evidence: Evidence) -> Finding:
        faults = [
            problem.message
            for problem in evidence.problems(self.file)
            # A frozen page was never examined for the other faults.
            if problem.kind in self.free_of or FROZEN in problem.message
        ]
        return none_of(faults, "none")


class MinReadableShare(FileAssertion):
    min_readable_share: Share

    def judge(self, evidence: Evidence) -> Finding:
        page = evidence.measurement(self.file)
        if page.readable_share is None:
            return Finding(False, "no text could be judged")
        return Finding(
            page.readable_share >= self.min_readable_share,
            f"{page.readable_share:.1%} of {page.judged_characters:,} characters; "
            f"{page.unjudged_characters:,} not judged",
        )


class Background(FileAssertion):
    background: Literal["dark", "light"]

    def judge(self, evidence: Evidence) -> Finding:
        color = evidence.measurement(self.file).background
        luma, _, _ = colorsys.rgb_to_yiq(*(part / 255 for part in bytes.fromhex(color[1:])))
        holds = luma < _DARK_BELOW if self.background == "dark" else luma > _LIGHT_ABOVE
        return Finding(holds, color)


class Accent(FileAssertion):
    accent: Hue

    def judge(self, evidence: Evidence) -> Finding:
        colors = evidence.survey(self.file).colors
        uses = Counter(_hue(color) for color in colors if max(color) - min(color) >= _MIN_CHROMA)
        if not uses:
            return Finding(False, "no strong colour")
        measured = ", ".join(f"{hue} {count}" for hue, count in uses.most_common())
        return Finding(uses[self.accent] == max(uses.values()), f"uses: {measured}")


def _hue(color: tuple[int, int, int]) -> Hue:
    degrees = colorsys.rgb_to_hsv(*color)[0] * 360
    return next(name for end, name in _HUES_UP_TO.items() if degrees <= end)


class _Endings(TagParser):
    def __init__(self) -> None:
        super().__init__()
        self.count = 0
        self.body_characters = 0
        self._in_body = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_body |= tag == "body"

    def handle_endtag(self, tag: str) -> None:
        self.count += tag == "html"

    def handle_data(self, data: str) -> None:
        if self._in_body and not self.cdata_elem:
            self.body_characters += len(data.strip())


class ClosedDocument(FileAssertion):
    closed_document: Literal[True]

    def judge(self, evidence: Evidence) -> Finding:
        text, endings = evidence.text(self.file).rstrip(), _Endings()
        endings.feed(text)
        at_end = text.lower().endswith("</html>")
        return Finding(
            endings.count == 1 and at_end and endings.body_characters > 0,
            f"{endings.count} </html>; ends with {text[-20:]!r}; "
            f"{endings.body_characters:,} characters of text in <body>",
        )
