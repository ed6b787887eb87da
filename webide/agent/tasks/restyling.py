"""A change of style. The model writes a rule, and its declarations are set in the page's own."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import count
from textwrap import indent

from webide.agent import task_prompt
from webide.agent.run import Run
from webide.agent.tasks import locate, placing, ranking
from webide.agent.tasks.attempts import best_of
from webide.agent.tasks.spreading import completed
from webide.agent.tasks.task import Attempts, Candidate, Place, Source, Task
from webide.agent.tasks.writing import SAMPLING_TEMPERATURE, Brief
from webide.agent.verify.verdict import Level, Verdict, fault
from webide.context.budget import most
from webide.core.errors import WebideError
from webide.core.grammar import one_of
from webide.outlines.pieces import Piece, is_page, language, pieces_of

MOST_OFFERED = 4
RUNNER_UP = 0.5  # Of the best rule's score.
UNNAMED = 0.4
RULE_TOKENS = 120
_STATES = (":hover", ":focus")
_RULES = r"""
root ::= (rule | "@media (max-width: " [1-9] [0-9]{2} "px) {\n" rule "}\n") "```"
rule ::= selector " {\n" declaration{1,5} "}\n"
declaration ::= "  " [a-z-]{2,30} ": " value ";\n"
value ::= (plain | "(" value ")" | ["] plain* ["] | ['] plain* [']){1,60}
plain ::= [^\n;{}<>()\[\]"'\\*#] | known
"""
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
# A url or a string may hold a semicolon.
_DECLARATION = re.compile(
    r"""(?<=[{;])\s*(?P<name>[\w-]+)\s*:\s*(?P<value>(?:"[^"]*"|'[^']*'|\([^()]*\)|[^;}])*+)"""
)
_HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}\b")
_UNSEEN = ("html", "head", "meta", "link", "title", "script", "style")


def restyle(brief: Brief, chosen: Source, hint: str) -> Task | None:
    """None where the project has no styles that the request can be about."""
    if not (offered := _offered(brief, chosen, hint)):
        return None

    def propose(tried: list[Candidate]) -> Attempts:
        for turn in count():
            best = best_of(tried)
            advice = best.verdict.advice if best else ""
            yield _write(brief, offered, SAMPLING_TEMPERATURE * bool(turn), advice)

    return Task(brief.head, brief.words, RULE_TOKENS, propose)


def _offered(brief: Brief, chosen: Source, hint: str) -> dict[str, Place]:
    """By selector. A place without lines is a rule that does not exist yet."""
    run = brief.run
    pointed = [*locate.pointed_at(run), *locate.pointed_at(run, supporting=True)]
    if rules := [each for each in pointed if each.piece.kind == "rule" and _is_one_rule(each)]:
        # A rule for several selectors would change much that was not pointed at.
        return _by_selector([each for each in rules if "," not in each.piece.name] or rules)
    files = _with_their_styles(brief, locate.sources(run, chosen.path, brief.words))
    rules = locate.places(run, files, None, lambda p: p.kind == "rule" and not p.children)
    rules = [each for each in rules if _is_one_rule(each) and not each.piece.name.startswith("@")]
    elements = locate.places(run, files, None, lambda p: bool(p.tag) and p.tag not in _UNSEEN)
    elements = [each for each in pointed if each.piece.tag] or elements
    if not (home := _home(files, rules)):
        return {}
    ruled = {each.piece.name for each in rules}
    bare = {_own_selector(each.piece) for each in elements} - ruled
    rules += [Place(home, Piece(range(0), "rule", name), 0.8) for name in sorted(bare)]
    # A rule for one state or one width is seldom the one that is meant.
    rules = [
        replace(
            each, score=each.score * (0.6 if ":" in each.piece.name or _is_in_group(each) else 1)
        )
        for each in rules
    ]
    names = [_name(each, elements) for each in rules]
    if pointed:
        rules = [each for each in rules if _selected(each, elements)]
        return _by_selector(sorted(rules, key=lambda each: -each.score))
    # The words of a value, such as "dark green", may name a rule by chance. The model's do not.
    meant = ranking.query_of((hint, 1.0)).keys()
    rules = [
        replace(each, score=each.score * (UNNAMED if meant.isdisjoint(ranking.stems(name)) else 1))
        for each, name in zip(rules, names, strict=True)
    ]
    found = ranking.ranked(rules, locate.query(run, brief.words, hint), names)
    likely = [each for each in found if each.score >= RUNNER_UP * found[0].score]
    return _by_selector(likely or [each for each in rules if each.piece.name == "body"])


def _by_selector(rules: list[Place]) -> dict[str, Place]:
    offered: dict[str, Place] = {}
    for rule in rules:
        if len(offered) < MOST_OFFERED:
            offered.setdefault(rule.piece.name, rule)
    return offered


def _with_their_styles(brief: Brief, files: list[Source]) -> list[Source]:
    """A page's stylesheets and a stylesheet's pages, also where only one of them was named."""
    run, found = (
        brief.run,
        {each.path: each for each in files if language(each.path) in ("css", "html")},
    )
    named = list(found.values())
    for path in [each for each in run.paths if language(each) in ("css", "html")][
        : locate.FEW_FILES
    ]:
        name = path.rpartition("/")[2]
        is_linked = language(path) == "css" and any(name in each.text for each in named)
        sheets = (each.path.rpartition("/")[2] for each in named if not is_page(each.path))
        if path not in found and (is_linked or any(each in run.peek(path) for each in sheets)):
            with suppress(WebideError):
                found[path] = locate.source_at(run, path)
    return list(found.values())


def _home(files: list[Source], rules: list[Place]) -> Source | None:
    """Where a new rule goes."""
    sheets = [each for each in files if not is_page(each.path)]
    return next(iter([*sheets, *(each.source for each in rules), *files]), None)


def _is_one_rule(place: Place) -> bool:
    return bool(re.fullmatch(r"[^{}<=]*(\[[^{}]*)?\{[^{}]*\}[^{}<]*", place.text))


def _is_in_group(place: Place) -> bool:
    return any(each.kind == "rule" for each in place.piece.ancestors)


def _own_selector(piece: Piece) -> str:
    marks = re.findall(r"[#.][\w-]+", piece.name)
    return marks[0] if marks else piece.tag


def _selected(rule: Place, elements: list[Place]) -> list[Place]:
    """Roughly: those that have all that the last part of one of its selectors asks for."""
    ends = (
        part.split()[-1].partition(":")[0] for part in rule.piece.name.split(",") if part.strip()
    )
    asked = [set(re.findall(r"[#.]?[\w-]+", end)) for end in ends]
    return [
        each
        for each in elements
        if any(
            marks and marks <= set(re.findall(r"[#.]?[\w-]+", each.piece.name)) for marks in asked
        )
    ]


def _name(rule: Place, elements: list[Place]) -> str:
    """A rule goes by the names of what it styles: `.btn` is "button" if buttons have that class."""
    selected = _selected(rule, elements)
    tags = (ranking.spoken(each.piece.tag) for each in selected)
    labels = [each.piece.label for each in selected] if len(selected) <= 2 else []
    if len(selected) > 1 and all(each.piece.children for each in selected):
        labels += ["card box", *(each.label for each in selected[0].piece.ancestors)]
    elif selected and all(each.piece.tag == "div" for each in selected):
        labels += ["column grid" * ("grid" in rule.text or "flex" in rule.text)]
        labels += [each.label for each in selected[0].piece.ancestors]
    return " ".join([ranking.spoken(rule.piece.name), *dict.fromkeys(tags), *labels])


def _write(brief: Brief, offered: dict[str, Place], temperature: float, advice: str) -> Candidate:
    run, first = brief.run, next(iter(offered.values()))
    shown = [_shown(each) for each in offered.values()]
    fits = run.budget.within(run.budget.window // 5)
    shown = shown[: max(1, most(len(shown), lambda n: fits("\n".join(shown[:n]))))]
    selectors = list(offered)[: len(shown)]
    prompt = brief.prompt(
        "restyle", first.path, {"rules": shown, "advice": advice}, written_in="css"
    )
    selectors += [
        _in_state(each, state) for each in selectors for state in _STATES if ":" not in each
    ]
    grammar = f"selector ::= {one_of(selectors)}{_RULES}"
    # A small model chooses poor hex colours and good names, so it can only repeat the user's.
    said = " ".join([brief.words, *task_prompt.earlier_requests(run), run.guidance])
    grammar += f"known ::= {one_of([' ', *dict.fromkeys(_HEX_COLOUR.findall(said))])}"
    above = "".join(first.source.lines[: first.span.start]) if first.span else first.source.text
    answer = brief.write(
        first.source, prompt, RULE_TOKENS, temperature, above=above, grammar=grammar
    )
    selector, _, block = answer[0].partition(" {\n")
    place = offered.get(selector) or Place(first.source, Piece(range(0), "rule", selector))
    if place.span:
        rule = place.text
        for found in _DECLARATION.finditer("{" + block):
            rule = with_declaration(rule, found["name"], found["value"].strip())
        text = place.source.spliced(place.span, rule + "\n")
    else:
        text = _with_rule(place.source, answer[0])
    candidate = brief.candidate(place.source, text, f"Restyled {place.piece.name}", answer)
    candidate.verdict += _made_up_variables(run, place.path, answer[0], said)
    candidate.place = place if place.span and is_page(place.path) else None
    return completed(brief, candidate)


def _made_up_variables(run: Run, path: str, rule: str, said: str) -> Verdict:
    """A browser takes such a declaration without a word, and it has no effect.

    One that the user or a rule has `said` may be defined where we do not look.
    """
    paths = [path, *(p for p in run.paths if language(p) == "css")][: locate.FEW_FILES]
    known = "".join([*map(run.peek, paths), rule])
    names = re.findall(r"var\(\s*(--[\w-]+)\s*\)", rule)
    names = [name for name in names if name not in re.findall(r"--[\w-]+", said)]
    missing = [name for name in names if not re.search(rf"{name}\s*:", known)][:1]
    advice = (f"There is no variable {name}. Write a plain value." for name in missing)
    return Verdict(faults=tuple(fault(Level.BREAKS, path, "variable", each) for each in advice))


def _in_state(selector: str, state: str) -> str:
    return ", ".join(part.strip() + state for part in selector.split(","))


def _shown(rule: Place) -> str:
    """Shown variables, a small model makes up others like them."""
    found = _DECLARATION.finditer(rule.text)
    plain = [f"{each['name']}: {each['value'].strip()};" for each in found if "var(" not in each[0]]
    return " ".join([rule.piece.name, "{", *plain, "}"])[:600]


def _with_rule(source: Source, rule: str) -> str:
    """The last rule wins the cascade."""
    if not is_page(source.path):
        return placing.appended(source, rule)
    pieces = pieces_of(source.path, source.text)
    if styles := [each for each in pieces if each.tag == "style" and len(each.span) > 1]:
        at = styles[-1].span.stop - 1
        return source.spliced(range(at, at), indent(rule, placing.margin_of(source.lines[at - 1])))
    found = re.search(r"</head|<body|\Z", source.text, re.IGNORECASE)
    assert found
    return f"{source.text[: found.start()]}<style>\n{rule}</style>\n{source.text[found.start() :]}"


def with_declaration(rule: str, name: str, value: str) -> str:
    """In the place of the one that sets it now, if that is no shorthand, or else at the end."""
    found = list(_DECLARATION.finditer(_COMMENT.sub(lambda each: " " * len(each[0]), rule)))
    setting = [each for each in found if f"{name}-".startswith(f"{each['name']}-")]
    if setting and setting[-1]["name"] == name:
        start, old = setting[-1].start("value"), setting[-1]["value"].partition("!important")[0]
        old = setting[-1]["value"] if "!important" in value else old
        return rule[:start] + value + rule[start + len(old.rstrip()) :]
    inside = rule[: rule.rindex("}")].rstrip()
    gap = re.search(r"\n?[ \t]*\Z", rule[: found[-1].start("name")] if found else " ")
    assert gap
    comma = "" if inside.endswith((";", "{", "*/")) else ";"
    return f"{inside}{comma}{gap[0]}{name}: {value};{rule[len(inside) :]}"
