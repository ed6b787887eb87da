"""Plans a page: a layout and a name for each section, and a kind and a home for each behaviour."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from webide.agent import task_prompt
from webide.agent.kit.page_kinds import BEHAVIOURS, LAYOUTS, Behaviour
from webide.agent.kit.parts import FEWEST_PARTS
from webide.agent.prompt_templates import slug
from webide.agent.run import Run
from webide.context.passages import both_ends
from webide.context.request import layout_of
from webide.core.grammar import one_of
from webide.core.outcome import Part

# With this many sections, the model is asked whether they are the chapters of a long read.
LONG_READ = 12
ROLES = ("sections", "interactions", "styles", "facts")
SECTIONS_GRAMMAR = r'root ::= ("\n- " [^\n]+){1,20}'
MOST_CLAUSES = 20
WITH_KIT, WITHOUT_KIT = "as a site of sections, from the kit", "as a single tool, from scratch"
CONTENT = "content"
_CLAUSE_END = re.compile(r"[;:,]\s+(?:and |then )?")


def plan_page(run: Run) -> list[Part]:
    if not wants_the_kit(run):
        return []
    roles = lines_by_role(run)
    if len(roles["sections"]) < FEWEST_PARTS:
        return []
    sections: list[Part] = []
    if len(roles["sections"]) >= LONG_READ and _are_chapters(run, roles["sections"]):
        sections.append(Part(kind="contents", text="Title and table of contents", name="Contents"))
    if not roles["interactions"]:
        roles["interactions"] = interactions_in_prose(run)
    for line in roles["sections"]:
        sections.append(section_part(run, line, sections))
    style = [Part(kind="style", text="; ".join(roles["styles"]))] if roles["styles"] else []
    scripts = [script_part(run, line, sections) for line in roles["interactions"]]
    return [*style, *sections, *scripts, *form_scripts(run, sections, scripts)]


def _are_chapters(run: Run, lines: list[str]) -> bool:
    values = {"request": task_prompt.background(run), "lines": [line[:80] for line in lines[:6]]}
    kinds = "chapters", "parts of a site"
    return task_prompt.choose(run, "page_kind", kinds, "They are:", **values) == kinds[0]


def lines_by_role(run: Run) -> dict[str, list[str]]:
    """The model gives every list of the request a role, so that each line reaches a part."""
    layout = layout_of(task_prompt.request(run))
    roles: dict[str, list[str]] = defaultdict(list)
    # One list gives the sections. A numbered one is the likeliest, so it is asked first.
    for listing in sorted(layout.lists, key=lambda each: not each.numbered):
        offered = [role for role in ROLES if role != "sections" or not roles[role]]
        values = {"title": listing.title, "items": [item[:80] for item in listing.items[:4]]}
        role = task_prompt.choose(run, "list_role", offered, "These are:", **values)
        whole = f"{listing.title} {'; '.join(listing.items)}".strip()
        roles[role] += [whole] if role == "facts" else listing.items
    if not roles["sections"] and (roles["facts"] or not layout.lists):
        roles["sections"] = _sections_in_prose(run)
    if len(sections := roles["sections"]) >= FEWEST_PARTS:
        places = {task_prompt.heading(each): number for number, each in enumerate(sections)}
        for facts in roles["facts"]:
            shown = {"places": {each: each for each in places}, "task": facts[:200]}
            place = task_prompt.choose(run, "place", list(places), "Place:", **shown)
            sections[places.get(place, 0)] += f". {facts}"
    return roles


def wants_the_kit(run: Run) -> bool:
    ways = {"kit": WITH_KIT, "scratch": WITHOUT_KIT}
    values = ways | {"request": task_prompt.short_request(run)}
    return task_prompt.choose(run, "page_way", [*ways.values()], "Build it:", **values) == WITH_KIT


def _sections_in_prose(run: Run) -> list[str]:
    request = both_ends(_prose(run), run.budget.within(run.budget.window // 3))
    answer = task_prompt.ask(run, "sections", SECTIONS_GRAMMAR, "Sections:", request=request)
    lines = task_prompt.listed_lines(answer)
    own = _in_the_users_words(lines, _clauses(run), interactions_in_prose(run))
    return [own.get(line, line) for line in lines]


def interactions_in_prose(run: Run) -> list[str]:
    """The clauses for which the model plans a script."""
    clauses = [*dict.fromkeys(chain(*_clauses(run)))][:MOST_CLAUSES]
    return [each for each in clauses if _kind(run, each, [*BEHAVIOURS, CONTENT]) != CONTENT]


def _prose(run: Run) -> str:
    return layout_of(task_prompt.request(run)).prose


def _clauses(run: Run) -> list[list[str]]:
    """Those of each sentence."""
    sentences = (each.rstrip(".!?") for each in task_prompt.sentences(_prose(run)))
    return list(map(clauses_of, sentences))


def clauses_of(sentence: str) -> list[str]:
    return list(filter(None, _CLAUSE_END.split(sentence)))


def _in_the_users_words(
    lines: list[str], sentences: list[list[str]], taken: list[str]
) -> dict[str, str]:
    """The clause that a line comes from, with those after it that no other part has."""
    found: dict[str, str] = {}
    for clauses in sentences:
        owner = ""
        for clause in clauses:
            words = set(_long_words(clause))
            own = [line for line in lines if set() < set(_long_words(line)) <= words]
            if own or clause in taken:
                # A clause that several parts share would have each of them hold all.
                owner = own[0] if len(own) == 1 and clause not in taken else ""
            if owner:
                found[owner] = f"{found[owner]}, {clause}" if owner in found else clause
    return found


def form_scripts(run: Run, sections: Sequence[Part], scripts: Sequence[Part]) -> list[Part]:
    """A form without a script only reloads the page. The model takes the kit's, or writes one."""
    forms = [each for each in sections if each.kind == "form"]
    return [
        Part(
            kind=_kind(run, form.text, ["confirm", "other"]),
            text=f"Sending the form: {form.text}",
            name=form.name,
        )
        for form in forms
        if all(script.name != form.name for script in scripts)
    ]


def section_part(run: Run, line: str, others: Sequence[Part], supplied: Sequence[str] = ()) -> Part:
    """`supplied` names layouts that the page has without a part."""
    used = {*supplied, *(part.kind for part in others)}
    if "contents" in used:
        return Part(kind="chapter", text=line, name=_unused(task_prompt.heading(line), others))
    layouts = {kind: layout for kind, layout in LAYOUTS.items() if layout.description}
    offered = [kind for kind, layout in layouts.items() if not (layout.once and kind in used)]
    word = r'[^\n<>" ]{1,20}'
    # Held to two words, a model glues the third to the second.
    label = f'{word} (" " {word})? (" " {word})?'
    grammar = rf'root ::= " " {one_of(offered)} "\nMenu label: " {label}'
    values = {"line": line[:300], "layouts": layouts}
    answer = task_prompt.ask(run, "page_layout", grammar, "Layout:", **values)
    kind, _, name = answer.partition("\nMenu label: ")
    heading = task_prompt.heading(line)
    if _slug(name) in map(anchor, others) and len(heading.split()) <= 3:
        name = heading  # It tells the two apart, as a number would not.
    return Part(kind=kind if kind in LAYOUTS else "text", text=line, name=_unused(name, others))


def anchor(part: Part) -> str:
    return _slug(part.name)


def sections_echoed(line: str, sections: Sequence[Part]) -> list[Part]:
    """Those whose own lines share words with this one: most words first, then earliest."""
    words = _long_words(line)
    shared = {each: [word in _long_words(each.text) for word in words] for each in sections}
    echoed = [each for each in sections if any(shared[each])]
    return sorted(echoed, key=lambda each: (sum(shared[each]), shared[each]), reverse=True)


def sections_concerned(script: Part, sections: Sequence[Part]) -> list[Part]:
    """Its home, then others that its line speaks of."""
    home = (each for each in sections if each.name == script.name)
    return [*dict.fromkeys([*home, *sections_echoed(script.text, sections)[:2]])]


def script_part(run: Run, line: str, sections: Sequence[Part]) -> Part:
    homes = {kind: _homes(each, line, sections) for kind, each in BEHAVIOURS.items()}
    answer = _kind(run, line, [kind for kind in homes if homes[kind]])
    kind = answer if homes.get(answer) else "other"
    return Part(kind=kind, text=line, name=homes[kind][0].name)


def _kind(run: Run, line: str, offered: list[str]) -> str:
    # Asked for the kind at once, a small model takes it from any word of the line.
    grammar = rf'root ::= " " [^\n]{{2,30}} "\nKind: " {one_of(offered)}'
    values = {"line": line[:300], "kinds": BEHAVIOURS, "is_prose": CONTENT in offered}
    return task_prompt.ask(run, "page_behaviour", grammar, "Thing:", **values).rpartition(" ")[2]


def _homes(behaviour: Behaviour, line: str, sections: Sequence[Part]) -> list[Part]:
    """The sections that could hold a behaviour's controls, the likeliest first."""
    able = [each for kind in behaviour.hosts for each in sections if each.kind == kind]
    able = able if behaviour.hosts else list(sections)
    return sections_echoed(line, able) or able


def _long_words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"\w{4,}", text.lower())]


def _unused(name: str, others: Sequence[Part]) -> str:
    taken = set(map(anchor, others))
    candidates = (name, *(f"{name} {number}" for number in range(2, len(others) + 2)))
    return next(each.strip() for each in candidates if _slug(each) not in taken)


def _slug(name: str) -> str:
    """An id that is also a valid selector."""
    text = slug(name)
    return text if text[:1].isalpha() else f"part-{text}"
