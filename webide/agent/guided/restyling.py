"""Changes one style rule. The model gives only declarations, as it drops some when it copies."""

import re

from webide.agent import steps
from webide.agent.guided import briefs
from webide.agent.run import Run
from webide.context.passages import text_of
from webide.core.history import Step
from webide.workspace.lines import split_lines

DECLARATIONS_GRAMMAR = r"""
root ::= ("\n" [a-z-]{2,30} ": " value ";"){1,4}
value ::= (plain | "(" value ")" | ["] plain* ["] | ['] plain* [']){1,60}
plain ::= [^\n;{}<>()\[\]"'\\*]
"""
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
# A url or a string may hold a semicolon.
_DECLARATION = re.compile(
    r"""(?<=[{;])\s*(?P<name>[\w-]+)\s*:\s*(?P<value>(?:"[^"]*"|'[^']*'|\([^()]*\)|[^;}])*+)"""
)


def is_one_rule(text: str, span: range) -> bool:
    return bool(
        re.fullmatch(r"[^{}<=]*(\[[^{}]*)?\{[^{}]*\}[^{}<]*", text_of(split_lines(text), span))
    )


def restyle(run: Run, step: Step, old: str, span: range) -> None:
    """Ends a call that rewrites the file, with the file saved or left as it was."""
    lines = split_lines(old)
    rule = "".join(lines[span.start : span.stop])
    # Shown variables, it makes up others like them.
    plain = [
        f"{m['name']}: {m['value']};" for m in _DECLARATION.finditer(rule) if "var(" not in m[0]
    ]
    shown = " ".join([rule.partition("{")[0].strip(), "{", *plain, "}"])
    values = {"rule": shown[: run.budget.window // 2], "guidance": run.guidance}
    task = briefs.background(run)
    answer = briefs.ask(run, "declarations", DECLARATIONS_GRAMMAR, "Set:", task=task, **values)
    for line in answer.splitlines():
        name, _, value = line.removesuffix(";").partition(": ")
        rule = with_declaration(rule, name, value)
    steps.replace_text(run, step, old, "".join([*lines[: span.start], rule, *lines[span.stop :]]))


def with_declaration(rule: str, name: str, value: str) -> str:
    """In the place of the one that sets it now, if that is no shorthand, or else at the end."""
    found = list(_DECLARATION.finditer(_COMMENT.sub(lambda each: " " * len(each[0]), rule)))
    setting = [each for each in found if f"{name}-".startswith(f"{each['name']}-")]
    if setting and setting[-1]["name"] == name:
        start, old = setting[-1].start("value"), setting[-1]["value"].partition("!important")[0]
        return rule[:start] + value + rule[start + len(old.rstrip()) :]
    inside = rule[: rule.rindex("}")].rstrip()
    gap = re.search(r"\n?[ \t]*\Z", rule[: found[-1].start("name")] if found else " ")
    assert gap
    comma = "" if inside.endswith((";", "{", "*/")) else ";"
    return f"{inside}{comma}{gap[0]}{name}: {value};{rule[len(inside) :]}"
