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


# Effects only: nothing here can move a box or hide text.
_STYLE_RULES = r"""
surfaces ::= cards cards-hover? icons? buttons buttons-hover? headings? links? bar?
highlights ::= featured figures? icons-hover? fields? drop? pulse?
featured ::= ".card.featured {\n" background shadow? border? "}\n"
figures ::= ".number, .highlights strong {\n" weight? halo "}\n"
icons-hover ::= ".card:hover .icon, article:hover .icon {\n" move shadow? "}\n"
drop ::= ".panel.active {\n" background? move? shadow border? "}\n"
pulse ::= keyframes ".hero .button:first-child {\n  animation: pulse " [2-5] "s ease infinite;\n}\n"
keyframes ::= "@keyframes pulse {\n  50% {\n  " shadow "  }\n}\n"
cards ::= ".card, .panel {\n" background? radius blur? shadow? transition? "}\n"
cards-hover ::= ".card:hover, .panel:hover {\n" move? shadow? border? "}\n"
icons ::= ".icon, .badge {\n" background? radius shadow? transition? "}\n"
buttons ::= ".button, button {\n" radius shadow? transition? "}\n"
buttons-hover ::= ".button:hover, button:hover {\n" move? shadow "}\n"
headings ::= "h1, h2 {\n  letter-spacing: " "-"? "0.0" [1-3] "em;\n" weight? halo? "}\n"
links ::= ".links a {\n" transition "}\n.links a:hover {\n" halo "}\n"
fields ::= "input:focus, textarea:focus {\n" shadow border? "}\n"
bar ::= "header {\n" blur? shadow "}\n"
background ::= "  background: " ("var(--surface)" | "var(--tint)" | gradient) ";\n"
gradient ::= "linear-gradient(" [1-9] [0-9] [0-9]? "deg, var(--tint), var(--surface))"
radius ::= "  border-radius: " length ";\n"
blur ::= "  backdrop-filter: blur(" pixels ");\n"
shadow ::= "  box-shadow: 0 " length " " pixels " " tone
halo ::= "  text-shadow: 0 0 " pixels " " tone
tone ::= "var(--" ("glow" | "shadow") ");\n"
border ::= "  border-color: var(--accent);\n"
transition ::= "  transition: all 0." [1-5] "s ease;\n"
move ::= "  transform: " ("translateY(-" [1-8] "px)" | "scale(1.0" [1-4] ")") ";\n"
weight ::= "  font-weight: " [6-9] "00;\n"
length ::= "0" | pixels
pixels ::= ([1-2] [0-9] | [4-9] | "30") "px"
"""
# In two passes, because one example and one answer of them all would not fit the smallest window.
STYLE_GRAMMARS = {
    layer: f'root ::= {layer} "</style>"{_STYLE_RULES}' for layer in ("surfaces", "highlights")
}
