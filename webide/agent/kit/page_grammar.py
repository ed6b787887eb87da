"""Grammars for a page's parts. What they allow is well nested, offline and readable."""

import re
from collections.abc import Sequence

from webide.core.grammar import literal, one_of

# No slot is in a name that is put into a shape, since `<` and `>` are escaped there.
_SLOT = re.compile(r"<\$(\w+)>")
_SLOT_RULES = r"""
word ::= word-20 | "&"
word-1 ::= [^<>&\n .!?]
short ::= word (" " word){0,5} [.!?]?
label ::= word (" " word){0,17} [.!?]?
sentence ::= word (" " word){1,44} [.!?]
last ::= word (" " word){1,44} [.!?:]?
text ::= (sentence " ")? last
blurb ::= (sentence " "){1,2} last
passage ::= (sentence " "){2,4} last
paragraph ::= (sentence " "){3,6} last
figure ::= [^<>\n 0-9a-zA-Z]{0,2} [0-9] [^<>\n /]{0,10} ("/" [0-9]{1,3})?
icon ::= [\U0001F300-\U0001FAFF\u2600-\u27BF\u2B50\u23F0-\u23F3] [\uFE0F]?
value ::= [^"<>\n]{1,60}
code ::= [^<\n]+ ("\n" [^<\n]*){0,11}
percent ::= [1-9] [0-9]
type ::= "text" | "number" | "email" | "date" | "time" | "tel"
"""
# The last sentence needs no full stop: a model that is kept from closing its tag writes nonsense.
# A model that may not end a line where it wants to glues words together instead, so a word has a
# limit too. It is spelled out, because llama.cpp refuses counted repeats inside counted repeats.
_SLOT_RULES += "".join(
    rf"word-{n} ::= word-1 | [^<>&\n ] word-{n - 1}" + "\n" for n in range(2, 21)
)
_DECLARATION = '"const " [a-z] [a-zA-Z]{1,24} " = document.querySelector"'


def markup_grammars(shape: str, id: str, links: Sequence[str]) -> list[str]:
    """A shape is markup, line by line, with `<$slots>` for the model's words.

    Lines between `@2-4` and `@end` occur two to four times. `@or` parts alternatives among them.
    `@next` starts another pass, which gets a grammar of its own.
    """
    rules = [
        f"link ::= {one_of(links)}",
        # Under the section's own id, so that no two sections can choose the same one.
        f"id ::= {literal(id + '-')} [a-z0-9-]{{1,24}}",
    ]
    pieces = shape.split("\n@next\n")
    return ["\n".join([f"root ::= {_sequence(piece)}", *rules]) + _SLOT_RULES for piece in pieces]


def _sequence(shape: str) -> str:
    terms: list[str] = []
    counts: list[str] = []
    for line in filter(None, shape.split("\n")):
        if line == "@end":
            terms.append(f"){{{counts.pop()}}}")
        elif line == "@or":
            terms.append("|")
        elif line.startswith("@"):
            counts.append(line[1:].replace("-", ","))
            terms.append("(")
        else:
            for number, piece in enumerate(_SLOT.split(f"\n{line}")):
                terms.append(piece if number % 2 else literal(piece))
    return " ".join(terms)


def list_grammar(fewest: int, most: int, are_names: bool = False) -> str:
    """In a name no word is in lower case, so it ends before the line goes on to describe it."""
    word = r"[^\n<>: a-z] [^\n<>: ]{0,20}"
    item = f'{word} (" " {word})? (" " {word})?' if are_names else r"[^\n<>: ] [^\n<>:]{1,90}"
    return f'root ::= ("\\n- " item){{{fewest},{most}}}\nitem ::= {item}'


def lookups_grammar(selectors: Sequence[str]) -> str:
    """A script's first lines, which can only look up elements that the page has."""
    lookup = f"""{_DECLARATION} "All"? "('" {one_of(selectors)} "');\\n\""""
    return f'root ::= ({lookup}){{1,3}} "\\n"'


# Colours are the theme's or close to them, so that text stays readable. A wish may need no rule.
STYLE_GRAMMAR = r"""
root ::= "/* " (fonts | cards | buttons | motion | colours | layout) "```"
fonts ::= "fonts */\n" words{1,3}
cards ::= "boxes */\n" box{1,3}
buttons ::= "buttons */\n" control{1,3}
motion ::= "motion */\n" (words | box | control){1,3}
colours ::= "colours */\n" page?
layout ::= "layout */\n" space? columns?
page ::= "[data-theme=\"" ("light\"] {\n  --page: #" pale | "dark\"] {\n  --page: #" deep) ";\n}\n"
pale ::= "f" [0-9a-f] [e-f] [0-9a-f] [d-f] [0-9a-f]
deep ::= [0-1] [0-9a-f] [0-2] [0-9a-f] [0-3] [0-9a-f]
columns ::= ".grid {\n  --most-columns: " [1-4] ";\n}\n"
space ::= "section {\n  padding-block: " [2-7] "rem;\n}\n"
words ::= ("body" | "h1, h2, h3" | "p" | "a" | "a:hover") " {\n" type{1,3} "}\n"
control ::= controls " {\n" (type | edge){1,4} "}\n" | in-use " {\n" (edge | move){1,3} "}\n"
controls ::= ".button, button" | "input, select, textarea"
in-use ::= ".button:hover, button:hover" | "input:focus, textarea:focus"
box ::= boxes " {\n" (edge | fill){1,5} "}\n" | active-boxes " {\n" (edge | fill | move){1,3} "}\n"
boxes ::= ".card, .panel" | "header" | "footer" | ".icon, .badge" | "th, td"
active-boxes ::= ".card:hover, .panel:hover" | "tr:hover"
type ::= "  " (font | spacing | "text-shadow: " shadow | transition) ";\n"
font ::= "font-" ("family: " family | "weight: " [3-9] "00" | "style: italic") | case | line
family ::= ("'" [A-Z] [A-Za-z ]{2,20} "', "){0,2} ("sans-serif" | "serif" | "monospace" | "cursive")
case ::= "text-transform: " ("uppercase" | "lowercase" | "capitalize" | "none")
line ::= "text-decoration: " ("underline" | "none")
spacing ::= "letter-spacing: " "-"? "0.0" [1-9] "em" | "line-height: 1." [2-9]
edge ::= "  " (border | radius | "box-shadow: " shadow | padding | transition) ";\n"
border ::= "border: " ("none" | [1-4] "px " ("solid " | "dashed " | "dotted " | "double ") colour)
radius ::= "border-radius: " length
padding ::= "padding: " [1-2] [0-9] "px 2" [0-9] "px"
shadow ::= "none" | length " " length " " length " " ("var(--glow)" | "var(--shadow)")
transition ::= "transition: all 0." [1-9] "s ease"
fill ::= "  " ("background: " (faint | gradient) | "backdrop-filter: blur(" length ")") ";\n"
gradient ::= "linear-gradient(" [1-9] [0-9]{0,2} "deg, " faint ", " faint ")"
move ::= "  transform: " ("translateY(" "-"? [1-8] "px)" | "scale(1.0" [1-4] ")") ";\n"
colour ::= faint | "var(--" ("accent" | "glow" | "border" | "shadow") ")"
faint ::= "var(--surface)" | "var(--tint)"
length ::= "0" | [1-2]? [0-9] "px"
"""
