"""A new page keeps its markup while its script is written again. That is a third the cost."""

import re
from collections import Counter
from dataclasses import dataclass
from textwrap import dedent, indent

from webide.agent.tasks.placing import margin_of
from webide.agent.tasks.task import Candidate, Source
from webide.agent.tasks.writing import Brief, tokens_for
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.context.passages import fence_for
from webide.core.backend import Prompt
from webide.outlines.elements import find_elements, source_of
from webide.outlines.pieces import pieces_of

SCRIPT_SHARE = 3  # Of the most for one attempt.
SECONDS_TO_REVISE = 15.0
HANDLER_TOKENS = 300


def rescript(
    brief: Brief, source: Source, page: Candidate, temperature: float, is_afresh: bool
) -> Candidate | None:
    """It corrects the old script, unless `is_afresh`. None without a body that fits."""
    run, text = brief.run, _without_scripts(page.text, brief.run.paths)
    body = next((each for each in find_elements(text) if each.tag == "body"), None)
    if not body:
        return None
    lines = text[body.content_start : body.content_end].split("\n")
    markup = "\n".join(filter(None, map(str.strip, lines)))
    if not run.budget.within(run.budget.window // 3)(markup):
        return None
    failed = _script_of(page.text)
    old = "" if is_afresh else failed
    old = old if run.budget.within(run.budget.window // 6)(old) else ""
    values = {"markup": markup, "script": old, "advice": page.verdict.advice}
    fence = fence_for(markup + old)
    prompt = brief.prompt("script", source.path, values, fence=fence, written_in="javascript")
    above = text[: body.content_end].rstrip() + "\n  <script>\n"
    tokens = run.settings.part_tokens // SCRIPT_SHARE
    tokens = min(tokens, tokens_for(run, failed)) if failed else tokens
    script, is_complete = brief.write(source, prompt, tokens, temperature, above=above)
    whole = f"{above}{indent(script, '    ')}  </script>\n{text[body.content_end :]}"
    answer = page.written + script, is_complete
    return brief.candidate(source, whole, "Wrote the page's script again", answer)


def held_to(brief: Brief, source: Source, sentence: str, page: Candidate) -> Candidate | None:
    """A small model writes the usual page of its kind, and passes over what the user said besides.

    Shown one sentence, it mends the script or else copies it, and copying is quick.
    """
    script = _main_script(page.text)
    old, tokens = script.text, tokens_for(brief.run, script.text)
    if not (script.fits(brief) and brief.run.can_afford(tokens, SECONDS_TO_REVISE)):
        return None
    prompt = script.prompt(brief, source, sentence, "Here is the updated code:\n")
    above = page.text[: script.start] + "\n"
    new, is_complete = brief.write(source, prompt, tokens, 0.0, above=above)
    if new.split() == old.split():
        return None
    whole = above + script.ended_with(new)
    answer = page.written + new, is_complete
    revised = brief.candidate(source, whole, f"Revised the script for: {sentence}", answer)
    revised.revises = page
    revised.verdict += _loose_ends(source.path, old, new, whole)
    return revised


def with_submit_handler(brief: Brief, source: Source, page: Candidate) -> Candidate | None:
    """Told that a form reloads the page, a small model copies its script. So it only adds."""
    if not (script := _main_script(page.text)).fits(brief):
        return None
    prompt = script.prompt(brief, source, page.verdict.advice, "Add this at the end:\n")
    above = page.text[: script.end].rstrip() + "\n"
    new, is_complete = brief.write(source, prompt, HANDLER_TOKENS, 0.0, above=above)
    whole = above + script.ended_with(new)
    answer = page.written + new, is_complete
    return brief.candidate(source, whole, "Gave the form a handler", answer)


@dataclass(frozen=True)
class _Script:
    """The content of one of a page's script elements."""

    page: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return dedent(self.page[self.start : self.end]).strip()

    def fits(self, brief: Brief) -> bool:
        budget = brief.run.budget
        return bool(self.text) and budget.within(budget.window // 4)(self.text)

    def prompt(self, brief: Brief, source: Source, sentence: str, lead: str) -> Prompt:
        values, fence = {"script": self.text, "sentence": sentence}, fence_for(self.text)
        return brief.prompt("requirement", source.path, values, lead, fence, "javascript")

    def ended_with(self, code: str) -> str:
        """The code at the script's margin, then the page from the script's end tag on."""
        margin = margin_of(self.page[self.start : self.end].lstrip("\n"))
        return indent(code, margin) + self.page[len(self.page[: self.end].rstrip(" \t")) :]


def _main_script(page: str) -> _Script:
    scripts = (each for each in find_elements(page) if each.tag == "script")
    spans = [(each.content_start, each.content_end) for each in scripts]
    return _Script(page, *max(spans, key=lambda span: span[1] - span[0], default=(0, 0)))


def _loose_ends(path: str, old: str, new: str, page: str) -> Verdict:
    """A new function that nothing calls makes no sentence true."""
    before, after = ({each.name for each in pieces_of("a.js", side)} for side in (old, new))
    mentions = Counter(re.findall(r"[\w$]+", page))
    unused = sorted(name for name in after - before if mentions[name] == 1)
    return Verdict(
        faults=tuple(fault(Level.DOUBTFUL, path, "unused", f"Nothing uses {n}.") for n in unused)
    )


def _script_of(page: str) -> str:
    text, scripts = source_of(page), (each for each in find_elements(page) if each.tag == "script")
    return "\n".join(dedent(text[s.content_start : s.content_end]) for s in scripts).strip()


def _without_scripts(page: str, paths: list[str]) -> str:
    """Data and libraries stay, and so does a script of the project's."""
    text = source_of(page)
    for each in reversed(find_elements(page)):
        address = each.attributes.get("src") or ""
        exists = address and any(path.endswith(address.rpartition("/")[2]) for path in paths)
        is_data = (each.attributes.get("type") or "").endswith(("json", "importmap"))
        if each.tag == "script" and not (exists or is_data or "//" in address):
            text = text[: each.start].rstrip(" \t") + text[each.end :].removeprefix("\n")
    return text
