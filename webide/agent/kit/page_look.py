"""A page's look: the general stylesheet under a theme that the model names, and its own rules."""

from webide.agent import task_prompt
from webide.agent.kit.page_grammar import STYLE_GRAMMAR
from webide.agent.kit.sheet import Sheet
from webide.agent.prompt_templates import render_messages
from webide.agent.run import Run
from webide.core.backend import Prompt
from webide.core.grammar import one_of
from webide.core.outcome import Part

# Hue and saturation. The stylesheet sets the lightness that is readable on each theme.
ACCENTS = {
    "blue": (217, 90),
    "brown": (25, 50),
    "gold": (43, 90),
    "green": (145, 65),
    "indigo": (243, 78),
    "orange": (24, 100),
    "pink": (330, 82),
    "purple": (270, 78),
    "red": (0, 80),
    "teal": (175, 78),
    "yellow": (50, 95),
}
THEME_GRAMMAR = rf"""
root ::= " " ("light" | "dark") "\nAccent: " accent "\nType: " ("sans" | "serif")
accent ::= {one_of(ACCENTS)}
"""


def choose_look(run: Run, wishes: list[str]) -> dict[str, object]:
    """The values that the `page_opening` and `page_styles` templates take."""
    request = " ".join([task_prompt.background(run), *wishes])
    answer = task_prompt.ask(run, "page_theme", THEME_GRAMMAR, "Theme:", request=request)
    theme, accent, font = (line.rpartition(" ")[2] for line in answer.splitlines())
    hue, saturation = ACCENTS[accent]
    return {"theme": theme, "hue": hue, "saturation": saturation, "font": font}


def write_styles(run: Run, sheet: Sheet, part: Part) -> None:
    """Each wish has its own pass. Shown them all, a small model heeds the first."""
    for wish in part.text.split("; "):
        prompt = Prompt(render_messages("page_style", wish=wish), "```css\n")
        sheet.write(prompt, 0.0, grammar=STYLE_GRAMMAR, end_of=_end_of_rules)


def _end_of_rules(text: str) -> int | None:
    return text.index("`") if "`" in text else None
