"""Grammars for a page's parts. What they allow is well nested, offline and readable."""

import re
from collections.abc import Sequence

from webide.core.grammar import literal, one_of

_SLOT = re.compile(r"\$(\w+)")
_SLOT_RULES = r"""
word ::= [^<>\n ]* [^<>\n .!?]
label ::= word (" " word){0,6} [!?]?
sentence ::= word (" " word){1,36} [.!?]
text ::= sentence (" " sentence)?
blurb ::= sentence (" " sentence){1,2}
paragraph ::= sentence (" " sentence){3,6}
icon ::= [^\x00-\x7f]{1,4}
value ::= [^"<>\n]{1,60}
code ::= [^<]+
heads ::= ("<th>" label "</th>"){2,6}
cells ::= ("<td>" label "</td>"){2,6}
percent ::= [1-9] [0-9]
type ::= "text" | "number" | "email" | "date" | "time" | "tel" | "search" | "file" | "range"
featured ::= " featured"?
secondary ::= " class=\"secondary\""?
"""


def markup_grammar(shape: str, id: str, anchors: Sequence[str]) -> str:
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
    rules = [
        f"root ::= {' '.join(root)}",
        f"anchor ::= {one_of(anchors)}",
        # Under the section's own id, so that no two sections can choose the same one.
        f"id ::= {literal(id + '-')} [a-z0-9-]{{1,24}}",
    ]
    return "\n".join(rules) + _SLOT_RULES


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
