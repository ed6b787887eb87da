"""A page's sections, words first: the model names a section's items, then writes each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from webide.agent import task_prompt
from webide.agent.kit.page_grammar import list_grammar, markup_grammars
from webide.agent.kit.page_kinds import BEHAVIOURS, LAYOUTS, Items
from webide.agent.kit.page_plan import anchor, sections_concerned
from webide.agent.kit.sheet import Sheet
from webide.agent.prompt_templates import render_messages, render_text
from webide.agent.run import Run
from webide.agent.task_prompt import ask, listed_lines
from webide.context.budget import most
from webide.core.backend import Message, Prompt
from webide.core.grammar import one_of
from webide.core.history import Step
from webide.core.outcome import Part, Problem

MAX_COUNT = 30
TABS = Items("tabs", 2, are_names=True)
USUAL_PARAGRAPHS, MOST_PARAGRAPHS, WORDS_IN_PARAGRAPH = 2, 12, 60
_NUMBER = re.compile(r"(?<![\d,.])[0-9]{2,4}\b")
SUBJECT_GRAMMAR = r'root ::= " " [^\n<>"`]{2,60} "\nAbout: " [^\n<>`]{2,120}'
COUNT_GRAMMAR = 'root ::= " " ("unsaid" | [1-9] [0-9]? (" to " [1-9] [0-9]?)?)'
CHAPTERS_GRAMMAR = r"""
root ::= " " [^\n]{2,200} piece{2,5}
piece ::= "\n- " [A-Z] [^\n<>:]{2,40} ": " ("prose" | "code")
"""


@dataclass(frozen=True)
class Subject:
    name: str
    about: str


class SectionWriter:
    def __init__(self, run: Run, step: Step, other_pages: Sequence[str] = ()) -> None:
        self._run = run
        self._step = step
        self._other_pages = other_pages

    @property
    def planned(self) -> list[Part]:
        return [part for part in self._step.plan or () if part.kind in LAYOUTS]

    def subject(self) -> Subject:
        request = task_prompt.background(self._run)
        answer = ask(self._run, "page_subject", SUBJECT_GRAMMAR, "Name:", request=request)
        name, _, about = answer.partition("\nAbout: ")
        return Subject(name, about)

    def write(self, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
        layout, id = LAYOUTS[part.kind], anchor(part)
        links = {anchor(e): e for e in self.planned if LAYOUTS[e.kind].is_content} or {id: part}
        hosted = [e for e in self._step.plan or () if e.kind in BEHAVIOURS and e.name == part.name]
        values = {
            "part": part,
            "id": id,
            "subject": self.subject(),
            "links": links,
            "is_first": next((e for e in self.planned if e.kind == part.kind), part) == part,
            "needs": {each.kind for each in hosted},
            **self._contents(part, hosted),
        }
        messages = render_messages(
            "page_section",
            background=task_prompt.with_guidance(self._run, task_prompt.background(self._run)),
            behaviours=[each.text for each in hosted if each.kind == "other"],
            problems=problems[:2],
            **values,
        )
        opening = f'<{layout.tag} id="{id}" class="{part.kind}">'
        sheet.supply(opening)
        pieces: list[str] = []
        elsewhere = [*self._other_pages, *(f"#{each}" for each in links if each != id)]
        shape = render_text(f"shapes/{part.kind}", **values)
        for grammar in markup_grammars(shape, id, elsewhere or [f"#{id}"]):
            prompt = self._prompt(messages, opening, pieces[:1] if layout.apart else pieces)
            pieces.append(sheet.write(prompt, 0.5, grammar=grammar, repetition_penalty=0.8))
        sheet.supply("\n")

    def _prompt(self, messages: tuple[Message, ...], opening: str, pieces: list[str]) -> Prompt:
        """A section may be larger than the window: its first and latest pieces stay."""
        budget, first, later = self._run.budget, pieces[:1], pieces[1:]
        room = max(
            budget.window // 5, *(self._run.backend.count_text(p) + 60 for p in later or [""])
        )

        def keeping(count: int) -> Prompt:
            return Prompt(messages, "".join([opening, *first, *later[len(later) - count :]]))

        return keeping(most(len(later), lambda count: budget.room_after(keeping(count)) >= room))

    def _contents(self, part: Part, hosted: list[Part]) -> dict[str, object]:
        """What the model has said of a section before any of its markup."""
        if part.kind == "chapter":
            request = task_prompt.background(self._run)
            answer = ask(
                self._run, "page_chapters", CHAPTERS_GRAMMAR, "Every chapter:", request=request
            )
            # The first piece is the main text, which needs no subheading.
            pieces = dict(each.rpartition(": ")[::2] for each in listed_lines(answer)[1:])
            coded = [name for name, form in pieces.items() if form == "code"]
            return {"items": list(pieces), "coded": coded, "paragraphs": self._paragraphs(request)}
        items = LAYOUTS[part.kind].items
        names = self._names(part, items, hosted) if items else []
        contents: dict[str, object] = {"items": names}
        if part.kind == "table":
            contents["rows"] = self._count(part)
        if part.kind == "pricing":
            contents |= self._around_plans(part, names, hosted)
        return contents

    def _paragraphs(self, request: str) -> int:
        """A small model cannot count words, but it can tell which of the lengths is a chapter's."""
        if not (numbers := _NUMBER.findall(request)):
            return USUAL_PARAGRAPHS
        grammar = f'root ::= " " {one_of(["unsaid", *numbers])}'
        words = ask(self._run, "chapter_length", grammar, "Words in each chapter:", request=request)
        if not words.isdecimal():
            return USUAL_PARAGRAPHS
        return min(max(1, round(int(words) / WORDS_IN_PARAGRAPH)), MOST_PARAGRAPHS)

    def _around_plans(self, part: Part, names: list[str], hosted: list[Part]) -> dict[str, object]:
        grammar = f'root ::= " " {one_of([*names, "none"])}'
        featured = ask(
            self._run, "page_featured", grammar, "Stands out:", line=part.text, names=names
        )
        line = next((each.text for each in hosted if each.kind == "tabs"), "")
        return {"featured": featured, "tabs": self._items(line, TABS, TABS.usual) if line else []}

    def _names(self, part: Part, items: Items, hosted: list[Part]) -> list[str]:
        """Sections that one script joins must speak of the same things."""
        count = (self._count(part) or items.usual) if items.usual else 0
        own = (each for each in hosted if each.kind == "other")
        joined = [section for each in own for section in sections_concerned(each, self.planned)]
        others = [each for each in joined if LAYOUTS[each.kind].handle and each.kind != part.kind]
        line = ". It goes with: ".join(each.text for each in [part, *others[:1]])
        return self._items(line, items, count) or [part.name]

    def _items(self, line: str, items: Items, count: int) -> list[str]:
        grammar = list_grammar(count or 2, count or items.most, items.are_names)
        subject = self.subject()
        if line.partition(". ")[0] not in task_prompt.request(self._run):  # The plan's own words.
            subject = replace(subject, about=task_prompt.background(self._run).rstrip("."))
        values = {"subject": subject, "line": line, "noun": items.noun, "count": count}
        return listed_lines(ask(self._run, "page_items", grammar, "Here they are:", **values))

    def _count(self, part: Part) -> int:
        answer = ask(self._run, "page_count", COUNT_GRAMMAR, "How many:", line=part.text)
        answer = answer.rpartition(" ")[2]  # Of a range, the most.
        return min(int(answer), MAX_COUNT) if answer.isdecimal() and answer != "1" else 0
