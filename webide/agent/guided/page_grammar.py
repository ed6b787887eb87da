"""Grammars for a page's parts. What they allow is well nested, offline and readable."""

import re
from collections.abc import Sequence

from webide.core.grammar import literal, one_of

_SLOT = re.compile(r"\$(\w+)")
_SLOT_RULES = r"""
label ::= [^<>\n ] [^<>\n]{0,79}
icon ::= [^\x00-\x7f]{1,4}
text ::= [^<>\n ] [^<>\n]+
sentence ::= [^<>\n ] [^<>\n]{64,}
paragraph ::= [^<>\n ] [^<>\n]{260,}
value ::= [^"<>\n]{1,60}
code ::= [^<]+
id ::= [a-z] [a-zA-Z0-9-]{1,30}
percent ::= [1-9] [0-9]
type ::= "text" | "number" | "email" | "date" | "time" | "tel" | "search" | "file" | "range"
featured ::= " featured"?
secondary ::= " class=\"secondary\""?
"""


def markup_grammar(shape: str, anchors: Sequence[str]) -> str:
    """A shape is markup, line by line, with `$slots` for the model's words.

    Lines between `@2-4` and `@end` occur two to four times. `@or` parts alternatives among them.
    """
    root: list[str] = []
    counts: list[str] = []
    for line in shape.splitlines():
        if line == "@end":
            root.append(f"){{{counts.pop()}}}")
        elif line == "@or":
            root.append("|")
        elif line.startswith("@"):
            counts.append(line[1:].replace("-", ","))
            root.append("(")
        else:
            pieces = _SLOT.split(f"\n{line}")
            root += [piece if number % 2 else literal(piece) for number, piece in enumerate(pieces)]
    cells = 'heads ::= ("<th>" label "</th>"){2,6}\ncells ::= ("<td>" label "</td>"){2,6}'
    return f"root ::= {' '.join(root)}\nanchor ::= {one_of(anchors)}\n{cells}{_SLOT_RULES}"


def lookups_grammar(selectors: Sequence[str]) -> str:
    """A script's first lines, which can only look up elements that the page has."""
    return "\n".join(
        [
            "root ::= lookup{1,3} " + literal("\n"),
            'lookup ::= "const " [a-z] [a-zA-Z]{1,24} " = document.querySelector" "All"?'
            f""" "('" {one_of(selectors)} "');\\n\"""",
        ]
    )


# Effects only: nothing here can move a box or hide text.
STYLE_GRAMMAR = r"""
root ::= cards cards-hover? buttons buttons-hover? headings? "</style>"
cards ::= ".card, .panel {\n" background? radius blur? shadow? transition? "}\n"
cards-hover ::= ".card:hover, .panel:hover {\n" move? shadow? border? "}\n"
buttons ::= ".button, button {\n" radius shadow? transition? "}\n"
buttons-hover ::= ".button:hover, button:hover {\n" move? shadow "}\n"
headings ::= "h1, h2 {\n  letter-spacing: " "-"? "0.0" [1-3] "em;\n" weight? "}\n"
background ::= "  background: " ("var(--surface)" | gradient) ";\n"
gradient ::= "linear-gradient(" [1-9] [0-9] [0-9]? "deg, var(--tint), var(--surface))"
radius ::= "  border-radius: " length ";\n"
blur ::= "  backdrop-filter: blur(" pixels ");\n"
shadow ::= "  box-shadow: 0 " length " " pixels " var(--" ("glow" | "shadow") ");\n"
border ::= "  border-color: var(--accent);\n"
transition ::= "  transition: all 0." [1-5] "s ease;\n"
move ::= "  transform: " ("translateY(-" [1-8] "px)" | "scale(1.0" [1-4] ")") ";\n"
weight ::= "  font-weight: " [6-9] "00;\n"
length ::= "0" | pixels
pixels ::= ([1-2] [0-9] | [4-9] | "30") "px"
"""
