"""Compares what the model said on both sides of each seam with what was kept."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import PositiveInt

from webide.core import events
from webide.evals.assertions.base import Assertion, Finding
from webide.evals.evidence import Evidence
from webide.evals.trial import Exchange, Pass

MARGIN = 40  # Characters compared on each side.
MIN_DOUBLED = 20  # A shorter repeat, such as two closing tags, is usually meant.


@dataclass
class _Seam:
    before: str
    resumed: Pass
    kept: list[events.BodyGrew]  # The call's logged text, also after the seam.

    def fault(self) -> str:
        end, after = self.before[-MARGIN:], self.resumed.text
        if not self.resumed.prefill_end.endswith(end):
            return f"the prompt after {end!r} does not end with it"
        # End tags that the model left out are put in before its closing line.
        whole = "".join(each.text for each in self.kept)
        own = "".join(each.text for each in self.kept if each.by_model)
        if all((end + after[:MARGIN]).strip() not in text for text in (whole, own)):
            return f"text was lost or added after {end!r}"
        said, again = " ".join(self.before.split()), " ".join(after.split())
        for size in range(min(len(said), len(again)), MIN_DOUBLED - 1, -1):
            if said.endswith(again[:size]):
                return f"{size} characters are doubled after {end!r}"
        return ""


class CleanSeams(Assertion):
    clean_seams: PositiveInt

    def judge(self, evidence: Evidence) -> Finding:
        seams = list(_seams(evidence.trial.last))
        faults = [fault for seam in seams if (fault := seam.fault())]
        holds = len(seams) >= self.clean_seams and not faults
        return Finding(holds, "; ".join([f"{len(seams)} seams, {len(faults)} faulty", *faults]))


def _seams(run: Exchange) -> Iterator[_Seam]:
    """Those with the model's text on both sides."""
    passes = iter(run.passes)
    kept: list[events.BodyGrew] = []
    said, continues = "", False
    for event in run.log:
        match event:
            case events.CallStarted():
                kept, said, continues = [], "", False
            case events.BodyGrew():
                kept.append(event)
                said += "" if event.by_model else event.text
            case events.CallFinished():
                kept.append(events.BodyGrew(text=event.tail))
            case events.BodyContinued():
                continues = True
            case events.PassFinished():
                this = next(passes)
                if continues and said.strip() and this.text.strip():
                    yield _Seam(said, this, kept)
                said, continues = (said if continues else "") + this.text, False
