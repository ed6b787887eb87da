"""Grammars for a page's parts. What they allow is well nested, offline and readable."""

from collections.abc import Sequence

from webide.core.grammar import literal, one_of

# Those that page.css styles.
CLASSES = (
    *("actions", "active", "badge", "bar", "button", "card", "chart", "featured", "grid", "icon"),
    *("lead", "links", "logo", "menu", "note", "number", "panel", "scroll", "secondary"),
)
MAX_DEPTH = 4
MAX_CHILDREN = 9


def markup_grammar(tag: str, anchors: Sequence[str], fewest: int, is_top: bool) -> str:
    """The children of an open element, one to a line, and its end tag."""
    headings = ["h1", "h2", "h3"] if is_top else ["h2", "h3"]
    rules = [
        f'root ::= line1{{{fewest},{fewest + MAX_CHILDREN}}} "\\n</{tag}>"',
        *(rule for depth in range(1, MAX_DEPTH + 1) for rule in _level(depth)),
        f"leaf ::= {_elements([*headings, 'p', 'span', 'label'], 'rich')} | link | button | field"
        ' | "<div" attribute{1,3} ">" text? "</div>" | "<pre><code>" [^<]+ "</code></pre>"',
        f"rich ::= (text | {_elements(['strong', 'em', 'code', 'span'], 'text')} | link)+",
        f'link ::= "<a" class? " href=\\"#" {one_of(anchors)} "\\"" class? ">" text "</a>"',
        'button ::= "<button" attribute{0,3} ">" text "</button>"',
        'field ::= "<input" attribute{1,5} ">" | "<textarea" attribute{1,4} "></textarea>"'
        ' | "<progress" attribute{1,4} "></progress>"'
        ' | "<select" attribute{1,3} ">" ("<option>" text "</option>"){2,8} "</select>"',
        'row ::= "<tr>" (("<th>" text "</th>"){2,7} | ("<td>" rich "</td>"){2,7}) "</tr>"',
        r'attribute ::= class | " id=\"" [a-z] [a-zA-Z0-9-]{1,30} "\"" | " required" | " hidden"'
        r' | " style=\"--value: " [1-9] [0-9] "%\"" | " " key "=\"" [^"<>\n]{1,60} "\""',
        'key ::= "type" | "name" | "for" | "placeholder" | "value" | "max" | "aria-label"',
        r'class ::= " class=\"" name (" " name)? "\""',
        f"name ::= {one_of(CLASSES)}",
        r"text ::= [^<>\n]+",
    ]
    return "\n".join(rules)


def _level(depth: int) -> list[str]:
    here, inner, row = (literal("\n" + "  " * (depth + more)) for more in range(3))
    choices = [
        "leaf",
        *(
            f'"<{tag}" class? ">" ({inner} "<li>" rich "</li>"){{2,10}} {here} "</{tag}>"'
            for tag in ("ul", "ol")
        ),
        f'"<table" attribute? ">" {inner} "<thead>" {row} row {inner} "</thead>"'
        f' {inner} "<tbody>" ({row} row){{3,12}} {inner} "</tbody>" {here} "</table>"',
    ]
    if depth < MAX_DEPTH:
        children = f"line{depth + 1}{{1,{MAX_CHILDREN + 3}}} {here}"
        choices.append(_elements(["div", "article", "form", "nav"], children))
    return [f"line{depth} ::= {here} ({' | '.join(choices)})"]


def _elements(tags: Sequence[str], content: str) -> str:
    return " | ".join(f'"<{tag}" attribute{{0,2}} ">" {content} "</{tag}>"' for tag in tags)


def lookups_grammar(selectors: Sequence[str]) -> str:
    """A script's first lines, which can only look up elements that the page has."""
    return "\n".join(
        [
            "root ::= lookup{1,5} " + literal("\n"),
            'lookup ::= "const " [a-z] [a-zA-Z]{1,24} " = document.querySelector" "All"?'
            f""" "('" {one_of(selectors)} "');\\n\"""",
        ]
    )


# Effects only: nothing here can move a box or hide text.
STYLE_GRAMMAR = r"""
root ::= rule{4,10} "</style>"
rule ::= box " {\n" (still | "  background: " fill ";\n"){1,5} "}\n"
  | button " {\n" still{1,4} "}\n" | hovered ":hover {\n" (still | move){1,4} "}\n"
  | ("h1" | "h2" | ".logo" | ".number") " {\n" lettering{1,3} "}\n"
box ::= ".card" | ".panel" | ".featured" | "header" | ".icon"
button ::= ".button" | "input"
hovered ::= ".card" | ".panel" | ".button"
still ::= "  " ("box-shadow: 0 " length " " pixels " " soft | "border: 1px solid " colour
  | "border-radius: " pixels | "backdrop-filter: blur(" pixels ")"
  | "transition: all 0." [1-5] "s ease") ";\n"
move ::= "  transform: " ("translateY(-" [1-8] "px)" | "scale(1.0" [1-4] ")") ";\n"
lettering ::= "  " ("letter-spacing: " "-"? "0.0" [1-3] "em" | "font-weight: " [6-9] "00"
  | "text-shadow: 0 0 " [2-4] "0px var(--glow)") ";\n"
fill ::= "var(--surface)"
  | "linear-gradient(" [1-9] [0-9] [0-9]? "deg, var(--tint), var(--surface))"
soft ::= "var(--glow)" | "var(--shadow)"
colour ::= "var(--accent)" | "var(--border)" | "var(--glow)"
length ::= "0" | pixels
pixels ::= ([1-2] [0-9] | [4-9] | "30") "px"
""".replace("\n  |", " |")
