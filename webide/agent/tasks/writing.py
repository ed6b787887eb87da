"""The two ways to write: a region of a file, and a whole file. Each gives one candidate."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from textwrap import indent

from webide.agent import recall, task_prompt
from webide.agent.mentioned_files import words_of
from webide.agent.prompt_templates import render_messages
from webide.agent.run import Doing, Run
from webide.agent.streaming import Turn
from webide.agent.tasks import clues, drafts, imports, placing, python, related, scope
from webide.agent.tasks.task import Candidate, Place, Source
from webide.context.passages import both_ends, fence_for
from webide.core.backend import Prompt
from webide.core.call_syntax import Head
from webide.files.lines import at_the_margin
from webide.outlines.pieces import is_program, language

SAMPLING_TEMPERATURE = 0.8
ROOM_TO_GROW = 160  # Tokens, beyond a region's own.
NO_FENCE = "`" * 12  # For prose, which is written without one.
_NEXT_HEADING = re.compile(r"^(?:```|#{1,2} )", re.MULTILINE)

EndOf = Callable[[str], int | None]  # Where an answer is complete, once it is.
Answer = tuple[str, bool]  # The model's text, and whether it came to an end.


@dataclass(frozen=True)
class Brief:
    """What every attempt at one task is told."""

    run: Run
    head: Head
    words: str
    is_part: bool = False  # The words are a plan's line, so the request gives their background.

    def prompt(
        self,
        name: str,
        path: str,
        values: Mapping[str, object],
        lead: str = "",
        fence: str = "```",
        written_in: str = "",
    ) -> Prompt:
        """`written_in` is the answer's language, where that is not the file's."""
        run, written_in = self.run, written_in or language(path)
        run.guidance = recall.guidance(run, path)
        earlier = task_prompt.earlier_requests(run)
        if self.is_part:
            shared_words = task_prompt.background(run, self.words), task_prompt.unplanned_lists(run)
            earlier = [*filter(None, shared_words)]
        shared = {"path": path, "language": written_in, "fence": fence, "task": self.words}
        about = {"guidance": run.guidance, "is_part": self.is_part, "earlier": earlier}
        about["answered"] = "" if self.is_part else task_prompt.last_answer(run)
        messages = render_messages(name, **{**shared, **about, **values})
        return Prompt(messages, f"{lead}{fence}{written_in}\n")

    def write(
        self,
        source: Source,
        prompt: Prompt,
        tokens: int,
        temperature: float,
        *,
        above: str = "",
        opening: str = "",
        **options: object,
    ) -> Answer:
        """The answer, which starts with `opening`, and whether it came to an end."""
        run = self.run
        step = drafts.step_for(run, self.head, source)
        drafts.start_from(run, step, above + opening)
        doing = Doing("drafting", f"{'Changing' if source.text else 'Writing'} {source.path}")
        turn = Turn(prompt, [self.words], doing, temperature, side_call=True, max_tokens=tokens)
        fence = next(iter(re.findall("`{3,}", prompt.prefill)), NO_FENCE)
        return drafts.stream(run, step, replace(turn, **options), len(above), fence)  # type: ignore[arg-type]

    def candidate(
        self, source: Source, text: str, how: str, answer: Answer, only_adds: bool = False
    ) -> Candidate:
        written, is_complete = answer
        if is_complete and language(source.path) == "python":
            text, without = imports.with_imports(self.run, source, text), text
            how += ", with its imports" * (text != without)
        doubts = scope.doubts(self.run, source, text, self.words, only_adds=only_adds)
        return Candidate({source: text}, how, written, verdict=doubts, is_complete=is_complete)


@dataclass(frozen=True)
class Region:
    """A place as the model is shown it: at the margin, where the model would move it anyway."""

    place: Place
    shown: str
    margin: str
    prompt: Prompt
    opening: str

    def answer(self, write: Callable[[str, EndOf | None], Answer]) -> Answer:
        """`write` goes on from an opening, up to an end."""
        place = self.place
        if language(place.path) == "python" and place.piece.kind == "function":
            return python.with_helpers(
                place.source, self.opening, write, self.shown * (not place.failure)
            )
        return write(self.opening, None)

    def set_in(self, answer: str) -> str:
        source = self.place.source
        if self.place.piece.kind == "function" and not self.place.is_whole_file:
            return placing.merged(source, answer, self.place, self.margin)
        return source.spliced(self.place.span, indent(answer, self.margin))


def tokens_for(run: Run, text: str) -> int:
    """A model that runs far past the text that it was given is lost, and a new try is quicker."""
    return min(run.backend.count_text(text) * 5 // 4 + ROOM_TO_GROW, run.settings.part_tokens)


def region(
    brief: Brief,
    place: Place,
    *,
    advice: str = "",
    keeps_docstring: bool = True,
    insists: bool = False,
) -> Region:
    run, path = brief.run, place.path
    shown, margin = at_the_margin(place.text)
    if indent(shown, margin) != place.text:  # Lines of white space alone would not come back.
        shown, margin = place.text, ""
    is_python = language(path) == "python" and place.piece.kind == "function"
    fits = run.budget.within(run.budget.window // 6)
    context = python.context_for(place, fits) if is_python else ""
    values = {
        "text": shown,
        "context": context,
        "is_whole": place.is_whole_file,
        "insists": insists,
    }
    values |= {"failure": both_ends(place.failure.strip(), fits), "advice": both_ends(advice, fits)}
    values["alike"] = clues.misspellings(run, place)
    needs_others = language(path) in ("python", "html") and not place.failure
    values["related"] = related.files_for(run, path) if needs_others else []
    fence = fence_for(shown)
    prompt = brief.prompt("region", path, values, "Here is the updated code:\n", fence)
    opening = python.opening(shown, keeps_docstring) if is_python else placing.margin_of(shown)
    return Region(place, shown, margin, prompt, opening)


def afresh(brief: Brief, known: Region) -> Region:
    """A documented function, to be written from its docstring alone."""
    if not known.opening.endswith("\n"):
        return known
    values = {
        "context": "",
        "failure": "",
        "advice": "",
        "insists": False,
        "is_whole": False,
        "alike": {},
        "related": [],
    }
    values |= {"text": known.opening + "    ...", "task": f"{brief.words}\nWrite its body afresh."}
    return replace(known, prompt=brief.prompt("region", known.place.path, values))


def rewrite(
    brief: Brief, region: Region, temperature: float, only_adds: bool = False, in_lane: bool = False
) -> Candidate:
    source = region.place.source
    above = "".join(source.lines[: region.place.span.start])
    tokens = tokens_for(brief.run, region.shown)

    def write(opening: str, end_of: EndOf | None) -> Answer:
        end_of = end_of or (None if only_adds else _end_of_element(region.place))
        options = {"end_of": end_of, "parallel": in_lane}
        return brief.write(
            source, region.prompt, tokens, temperature, above=above, opening=opening, **options
        )

    return rewritten(brief, region, region.answer(write), only_adds)


def rewritten(brief: Brief, region: Region, answer: Answer, only_adds: bool = False) -> Candidate:
    place, how = region.place, f"Rewrote {described(region.place)}"
    candidate = brief.candidate(place.source, region.set_in(answer[0]), how, answer, only_adds)
    candidate.place = place
    candidate.verdict += scope.lost_markup(place, answer[0])
    return candidate


def _end_of_element(place: Place) -> EndOf | None:
    """The place is one element, so the answer is complete with it, or with more of its kind."""
    if not (tag := place.piece.tag):
        return None
    end = re.compile(rf"</{tag}>\n(?=\s*(?!<{tag}[\s>])(?:[^<\s]|<[^\s>]*[\s>]))")

    def end_of(text: str) -> int | None:
        if not re.match(rf"\s*<{tag}[\s>]", text):
            return None  # Something goes around it or before it, so the fence tells the end.
        ends = [each.end() for each in end.finditer(text)]
        opened = (len(re.findall(rf"<{tag}[\s>]", text[:at])) for at in ends)
        closed = (text[:at].count(f"</{tag}>") for at in ends)
        return next((at for at, a, b in zip(ends, opened, closed, strict=True) if a == b > 0), None)

    return end_of


def described(place: Place) -> str:
    if place.piece.kind in ("function", "class", "rule", "element") and place.piece.name:
        return place.piece.name
    if place.is_whole_file:
        return "the file"
    first, last = place.span.start + 1, place.span.stop
    return f"lines {first}-{last}" if last > first else f"line {first}"


def addition(
    brief: Brief,
    source: Source,
    boxes: Sequence[Place],
    temperature: float,
    values: Mapping[str, object],
    opening: str = "",
    planned: str = "",
) -> Candidate:
    """Shown a whole file, a small model copies it. So the new piece is written alone.

    `boxes` are the element that was named and the list inside it, which takes more of its kind.
    A definition may replace its namesake only if the model named it in what it `planned`.
    """
    path, box = source.path, boxes[-1] if boxes else None
    is_prose, is_python = language(path) == "markdown", language(path) == "python"
    others = [] if brief.is_part else related.files_for(brief.run, path)
    prompt = brief.prompt("addition", path, {**values, "related": others})

    def write(opening: str, end_of: EndOf | None) -> Answer:
        return brief.write(
            source,
            replace(prompt, prefill="") if is_prose else prompt,
            tokens_to_add(brief.run, path),
            temperature,
            above="".join(source.lines[: box.span.stop - 1]) if box else source.text,
            opening=opening,
            end_of=end_of,
            ends_unfenced=is_prose,
            repetition_penalty=0.8 * is_prose,
        )

    if is_python and brief.is_part:
        answer = python.with_helpers(source, opening, write)
    else:
        answer = write(opening, _end_of_section if is_prose and brief.is_part else None)
    if box:
        box = box if placing.suits(box, answer[0]) else boxes[0]
        text = placing.inside(box, answer[0])
    elif is_program(path):
        text = placing.merged(source, answer[0], None, meant=words_of(planned))
    else:
        text = placing.appended(source, answer[0])
    how = f"Added to {described(box)}" if box else "Added a piece"
    own = answer[0].removeprefix(opening[: opening.rfind("\n") + 1]), answer[1]
    return brief.candidate(source, text, how, own, only_adds=not is_program(path))


def tokens_to_add(run: Run, path: str) -> int:
    return run.settings.part_tokens // (2 if language(path) == "markdown" else 5)


def _end_of_section(text: str) -> int | None:
    fenced = False
    own = text.find("## ")  # The section's own heading.
    for found in _NEXT_HEADING.finditer(text, own + 1 if text.startswith("#") else 0):
        if found[0] == "```":
            fenced = not fenced
        elif not fenced and text[: found.start()].strip():
            return len(text[: found.start()].rstrip()) + 1
    return None
