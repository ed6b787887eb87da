"""A page's script for one behaviour: the kit's own, or the model's after its lookups."""

import re
from importlib.resources import files

from webide.agent.kit.page_grammar import lookups_grammar
from webide.agent.kit.page_kinds import BEHAVIOURS, LAYOUTS
from webide.agent.kit.page_plan import anchor, sections_concerned
from webide.agent.kit.page_selectors import selectors_by_section, skeleton
from webide.agent.kit.parts import WRONG_BEHAVIOUR
from webide.agent.kit.sheet import Sheet
from webide.agent.prompt_templates import render_messages
from webide.agent.run import Run
from webide.context.budget import most
from webide.core.backend import Prompt
from webide.core.history import Step
from webide.core.outcome import Part, Problem

OPENING = '<script type="module">\n'
_MARKUPS_FAULTS = ("contrast", "overflow", "dead_anchor")
_SCRIPT_END = re.compile(r"^```|</script", re.MULTILINE)


def write_script(run: Run, step: Step, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
    sheet.supply(f"{OPENING}// {part.text.replace('<', '‹')}\n")  # No "<": it could end the script.
    if BEHAVIOURS[part.kind].is_in_kit:
        script = files("webide.agent.kit") / "templates" / "scripts" / f"{part.kind}.js"
        sheet.supply(script.read_text("utf-8").replace("#_", f"#{anchor(part)}"))
    else:
        _write_own(run, step, sheet, part, problems)
    sheet.supply("</script>\n" if sheet.text.endswith("\n") else "\n</script>\n")


def _write_own(run: Run, step: Step, sheet: Sheet, part: Part, problems: list[Problem]) -> None:
    sections = _sections(step)
    known = _elements_near(step.body, part, sections)
    elements = _as_many_as_fit(run, [f"{selector} ({tag})" for selector, tag in known.items()])
    behaviour, lookups = BEHAVIOURS[part.kind], _lookups(part)
    markup = skeleton(step.body, [anchor(part)] if lookups else _concerned(part, sections))
    markup = markup if run.budget.within(run.budget.window // 3)(markup) else ""
    values = {"part": part, "elements": elements, "markup": markup, "problems": problems[:1]}
    told = dict(zip(behaviour.names, behaviour.told, strict=False))
    messages = render_messages("page_script", told=told, **values)

    def prompt() -> Prompt:
        return Prompt(messages, "```javascript\n" + sheet.text.removeprefix(OPENING))

    named = dict(zip(behaviour.names, lookups, strict=True)) or _handles(part, sections)
    for name, lookup in named.items():
        finder = f"querySelector{'All' * lookup.startswith('*')}"
        sheet.supply(f"const {name} = document.{finder}('{lookup.removeprefix('*')}');\n")
    if named:
        sheet.supply("\n")
    else:
        sheet.write(prompt(), 0.0, grammar=lookups_grammar([*known, "html"]))
    sheet.write(prompt(), 0.0, end_of=_script_end, max_tokens=run.settings.part_tokens // 5)


def script_faults(run: Run, step: Step, part: Part, page: str) -> list[Problem]:
    """Its errors, or else what it fails to do when it is used."""
    path = step.call.subject
    if errors := [each for each in run.pages.check(path, page) if each.kind not in _MARKUPS_FAULTS]:
        return errors
    selectors = [each.removeprefix("*") for each in _lookups(part)]
    if selectors and (failure := run.pages.try_behaviour(path, page, part.kind, selectors)):
        return [Problem(path=path, kind=WRONG_BEHAVIOUR, message=f"{part.text}: {failure}")]
    return []


def _sections(step: Step) -> list[Part]:
    return [each for each in step.plan or () if each.kind in LAYOUTS]


def _lookups(part: Part) -> list[str]:
    return [each.replace("#_", f"#{anchor(part)}") for each in BEHAVIOURS[part.kind].lookups]


def _handles(part: Part, sections: list[Part]) -> dict[str, str]:
    """Left to look a section up, a small model takes the first id that starts as its name does."""
    handles: dict[str, str] = {}
    for each in sections_concerned(part, sections):
        if handle := LAYOUTS[each.kind].handle:
            handles.setdefault(handle[0], handle[1].replace("#_", f"#{anchor(each)}"))
    return handles


def _concerned(part: Part, sections: list[Part]) -> list[str]:
    return list(map(anchor, sections_concerned(part, sections)))


def _elements_near(page: str, part: Part, sections: list[Part]) -> dict[str, str]:
    """Shown every element of the page, a small model looks them all up and loses the thread."""
    by_section = selectors_by_section(page)
    concerned = _concerned(part, sections)
    known = {key: tag for id in concerned for key, tag in by_section.get(id, {}).items()}
    return known | {"section": "every section"}


def _as_many_as_fit(run: Run, listed: list[str]) -> list[str]:
    room = run.budget.window // 5
    return listed[: most(len(listed), lambda n: run.budget.fits(", ".join(listed[:n]), room))]


def _script_end(text: str) -> int | None:
    found = _SCRIPT_END.search(text)
    return found.start() if found else None
